// Small conveniences for every page. Each page also works without them.

const toast = document.querySelector(".toast");

function complain(message) {
  toast.textContent = message;
  setTimeout(() => (toast.textContent = ""), 6000);
}

document.addEventListener("htmx:sendError", () => complain("We could not reach the shop. Check your connection and try again."));
const CAUSES = { 413: "That is too large to send.", 507: "The server’s disk is full, so this could not be finished." };
document.addEventListener("htmx:responseError", ({ detail }) => complain(CAUSES[detail.xhr.status] ?? "That did not work. Reload the page and try again."));

// <button data-key="ArrowLeft"> is pressed by that key.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest("input, select, textarea")) return;
  const button = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// <button data-confirm="Sure?"> asks first.
document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, { capture: true });

// <form data-autosubmit> is sent whenever one of its fields changes.
document.addEventListener("change", (event) => {
  event.target.closest("form[data-autosubmit]")?.requestSubmit();
});

// <button data-copy="id"> copies that element's text, and selects it in case the browser refuses.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  const refusal = await navigator.clipboard?.writeText(source.textContent).then(() => null, (error) => error);
  button.textContent = refusal === null ? "Copied" : "Selected: now copy it";
});
