// What a shopper finds on going Back: the page as the shop now has it, except for its part marked
// data-kept. A list or an outfit there would come out differently, so it is put back as it was
// left, and only its hearts and outfits are brought up to date. The browser's history holds it.

const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward" || history.state?.cameBack;

const part = document.querySelector("[data-kept]");
const isRestored = cameBack && part && history.state?.stamp === part.dataset.kept;

export const kept = isRestored ? { ...history.state, cameBack: false } : {};

export function keep(changes) {
  history.replaceState(Object.assign(kept, changes), "");
}

function keepPart() {
  for (const box of part.querySelectorAll("[type=checkbox]")) box.defaultChecked = box.checked;
  const copy = part.cloneNode(true);
  for (const busy of copy.querySelectorAll(".htmx-request")) busy.classList.remove("htmx-request");
  keep({ stamp: part.dataset.kept, html: copy.innerHTML });
}

async function updateHearts() {
  const response = await fetch(document.querySelector("[data-verdicts]").dataset.verdicts);
  const verdicts = await response.json();
  for (const form of part.querySelectorAll("[data-garment]")) {
    for (const button of form.querySelectorAll("[data-verdict]")) {
      const isPressed = verdicts[form.dataset.garment] === button.dataset.verdict;
      button.ariaPressed = isPressed;
      button.value = isPressed ? "undo" : button.dataset.verdict;
    }
  }
}

function restorePart() {
  part.innerHTML = kept.html;
  htmx.process(part);
  for (const button of part.querySelectorAll("[data-refresh]")) button.click();
  updateHearts();
}

if (isRestored) restorePart();
if (part) {
  keepPart();
  document.addEventListener("htmx:afterSwap", keepPart);
  document.addEventListener("htmx:afterSettle", keepPart);
  part.addEventListener("change", keepPart);
} else {
  keep({});
}

// A browser may also keep the whole page alive, stale hearts and all.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  keep({ cameBack: true });
  location.reload();
});
