// Choosing, pasting, dropping and cropping a photo. Without this, the form sends the whole file.

const LONGEST_SIDE = 1400;
const SMALLEST_CROP = 5;

const form = document.querySelector("[data-photo-form]");
if (form) enhance(form);

function enhance(form) {
  const cropper = form.querySelector("[data-cropper]");
  const send = form.querySelector("[data-send]");
  const canvas = cropper.querySelector("canvas");
  const { photo, left, top, right, bottom } = form.elements;
  const edges = [left, top, right, bottom];
  const isSearch = form.hasAttribute("hx-post");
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
    if (isSearch && photo.files.length) form.requestSubmit();
  }

  // A phone's photo is shrunk before it is sent. One that the browser cannot read goes as it is.
  async function take(file) {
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
      const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
      file = new File([jpeg], "photo.jpg", { type: "image/jpeg" });
    }
    const files = new DataTransfer();
    files.items.add(file);
    photo.files = files.files;
    cropper.hidden = !picture;
    form.querySelector("[data-remove]").hidden = false;
    send.hidden = isSearch;
    setBox([0, 0, 100, 100]);
    searchAgain();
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
  document.getElementById("words")?.addEventListener("submit", (event) => {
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
