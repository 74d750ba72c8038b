// The upload form's drop zone and progress, and the review grid's unsaved cells.

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A folder's entries come a hundred at a time.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files;
    files.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

function checkLimits(input) {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  let refusal = "";
  if (input.files.length > input.dataset.maxFiles) refusal = "That is too many files to send one by one. Upload them as a ZIP.";
  if (bytes > input.dataset.maxBytes) refusal = "The upload is larger than 2 GB. Split it into parts.";
  input.setCustomValidity(refusal);
  input.reportValidity();
}

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const zone = event.target.closest?.(".dropzone");
    if (!zone) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
  });
}

document.addEventListener("drop", async (event) => {
  const input = event.target.closest?.(".dropzone")?.querySelector("input");
  if (!input) return;
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry() ? filesUnder(item.webkitGetAsEntry()) : [item.getAsFile()]));
  const chosen = new DataTransfer();
  for (const file of (await Promise.all(found)).flat()) chosen.items.add(file);
  input.files = chosen.files;
  checkLimits(input);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".dropzone input")) checkLimits(target);
});

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector(".dropzone progress");
  if (!bar || !detail.total) return;
  bar.hidden = false;
  bar.value = Math.max(bar.value, detail.loaded / detail.total);
});

// A cell whose save failed keeps what was typed, and stays marked until a save gets through.
for (const type of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(type, ({ detail: { elt, xhr } }) => {
    const cell = elt.closest(".review .cell");
    if (!cell) return;
    elt.setAttribute("aria-invalid", "true");
    cell.querySelector(".errorlist")?.remove();
    const note = Object.assign(document.createElement("p"), { className: "errorlist", role: "alert" });
    const retry = Object.assign(document.createElement("button"), { type: "button", className: "secondary small", textContent: "Try again" });
    retry.addEventListener("click", () => elt.dispatchEvent(new Event("change")));
    note.append(...(xhr.status === 409 ? [xhr.responseText] : ["Not saved. ", retry]));
    cell.append(note);
  });
}

// Publishing waits for a correction that is still on its way, and asks about any that failed.
document.getElementById("publish")?.addEventListener("submit", (event) => {
  const unsaved = document.querySelector(".review .errorlist");
  if (document.querySelector(".review .htmx-request")) {
    event.preventDefault();
    setTimeout(() => event.target.requestSubmit(event.submitter), 100);
  } else if (unsaved && !confirm("A correction was not saved. Publish without it?")) {
    event.preventDefault();
    unsaved.closest(".cell").querySelector("input, select").focus();
  }
});
