// Shows a few values of whichever column staff choose for a field.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".mapping select")) return;
  const samples = JSON.parse(document.getElementById("samples").textContent);
  target.parentElement.querySelector("[data-sample]").textContent = samples[target.value] ?? "";
});
