// Choosing, pasting, dropping and cropping a photo. Without this, the form sends the whole file.

import { keep, kept } from "./back.js";

const LONGEST_SIDE = 1400;
const SMALLEST_CROP = 5;

const form = document.querySelector("[data-photo-form]");
if (form) enhance(form);

// Not by autofocus, which would take a shopper who came Back away from their place in the results.
const field = document.getElementById("q");
if (field && !field.value && !kept.search) field.focus();

function asFile(jpeg) {
  return new File([jpeg], "photo.jpg", { type: "image/jpeg" });
}

function enhance(form) {
  const cropper = form.querySelector("[data-cropper]");
  const send = form.querySelector("[data-send]");
  const canvas = cropper.querySelector("canvas");
  const { photo, left, top, right, bottom } = form.elements;
  const edges = [left, top, right, bottom];
  const isSearch = form.hasAttribute("hx-post");
  const words = document.getElementById("words");
  let jpeg = null; // The shrunk photo as bytes, since the history cannot hold a file.
  let dragStart = null;

  function setBox(box) {
    edges.forEach((edge, index) => (edge.value = box[index]));
    drawBox();
  }

  function drawBox() {
    const hole = `M${left.value} ${top.value}H${right.value}V${bottom.value}H${left.value}z`;
    cropper.querySelector("path").setAttribute("d", `M0 0H100V100H0z${hole}`);
  }

  // A search runs again at each change; adding a photo waits for its button.
  function searchAgain() {
    if (!isSearch || !photo.files.length) return;
    const { q, everything } = words.elements;
    keep({ search: { jpeg, box: edges.map((edge) => edge.value), text: q.value, everything: everything.checked } });
    form.requestSubmit();
  }

  // A phone's photo is shrunk before it is sent. One that the browser cannot read goes as it is.
  async function show(file) {
    const picture = await createImageBitmap(file).catch(() => null);
    if (picture) {
      const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
      canvas.width = Math.ceil(picture.width * scale);
      canvas.height = Math.ceil(picture.height * scale);
      const context = canvas.getContext("2d");
      context.fillStyle = "#fff";
      context.imageSmoothingQuality = "high";
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.drawImage(picture, 0, 0, canvas.width, canvas.height);
      file = asFile(await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9)));
    }
    jpeg = picture && (await file.arrayBuffer());
    const files = new DataTransfer();
    files.items.add(file);
    photo.files = files.files;
    cropper.hidden = !picture;
    form.querySelector("[data-remove]").hidden = false;
    send.hidden = isSearch;
  }

  async function take(file) {
    await show(file);
    setBox([0, 0, 100, 100]);
    searchAgain();
  }

  // After Back the results are there already, so only the question is put back.
  async function resume({ jpeg, box, text, everything }) {
    words.elements.q.value = text;
    words.elements.everything.checked = everything;
    if (!jpeg) return;
    await show(asFile(jpeg));
    setBox(box);
  }

  function takeFrom(event, files) {
    const file = [...files].find((file) => file.type.startsWith("image/"));
    if (!file) return;
    event.preventDefault();
    take(file);
  }

  function place(event) {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map((share) => share * 100);
  }

  function dragTo(event) {
    const [[x0, y0], [x1, y1]] = [dragStart, place(event)];
    setBox([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  }

  send.hidden = true;
  if (kept.search) resume(kept.search);
  words?.addEventListener("submit", (event) => {
    if (!photo.files.length) return;
    event.preventDefault();
    searchAgain();
  });
  photo.addEventListener("change", () => photo.files.length && take(photo.files[0]));
  document.addEventListener("paste", (event) => takeFrom(event, event.clipboardData.files));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => takeFrom(event, event.dataTransfer.files));
  cropper.addEventListener("input", drawBox);
  cropper.addEventListener("change", searchAgain);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragStart = place(event);
  });
  canvas.addEventListener("pointermove", (event) => dragStart && dragTo(event));
  canvas.addEventListener("lostpointercapture", () => {
    dragStart = null;
    if (Math.min(right.value - left.value, bottom.value - top.value) < SMALLEST_CROP) setBox([0, 0, 100, 100]);
    searchAgain();
  });
}
