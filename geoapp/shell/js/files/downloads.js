// Handing a file to the user. A frame may forbid downloads, and then drops them in silence.
import { copyField } from "geoapp/files/clipboard.js";
import { find } from "geoapp/page/dom.js";

/** Whether the download was allowed: true, false, or null where the browser does not say.
 * @param {HTMLAnchorElement} link */
function click(link) {
  let announced = false;
  const hear = () => (announced = true);
  window.navigation?.addEventListener("navigate", hear);
  link.click();
  window.navigation?.removeEventListener("navigate", hear);
  if (window === window.top) return true;
  const frame = /** @type {HTMLIFrameElement | null} */ (window.frameElement);
  if (frame?.hasAttribute("sandbox")) return frame.sandbox.contains("allow-downloads");
  return announced ? true : window.navigation?.currentEntry ? false : null;
}

/** @param {Pick<Store, "apply">} store @param {string} wanted @param {BlobPart} content */
export function download(store, wanted, content, advice = "") {
  const name = wanted.replaceAll("/", "-"); // An exercise may have a name such as week3/xor.
  const file = new File([content], name);
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(file),
  });
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const allowed = click(link);
  if (allowed) {
    return advice && store.apply({ notice: `${name} is downloaded. ${advice}`, mood: "news", link: "" });
  }
  const cause =
    allowed === null
      ? `If ${name} did not arrive, the page around this one forbids downloads.`
      : `The page around this one forbids downloads, so ${name} was not saved.`;
  const way = name.endsWith(".png")
    ? "Save the picture from its own menu instead."
    : `Copy its text instead, paste that into a text editor, and save it as ${name}.`;
  store.apply({ undelivered: `${cause} ${way} ${advice}`.trim(), undelivered_file: file });
}

/** The other way: the file's text for the clipboard, or its picture for the browser's own menu.
 * @param {HTMLElement} app @param {Store} store */
export function attachUndelivered(app, store) {
  const toast = find(app, ".undelivered");
  const image = find(toast, "img", HTMLImageElement);
  const box = find(toast, "textarea", HTMLTextAreaElement);
  const copy = find(toast, "[data-copy]");
  let text = "";
  store.on("undelivered_file", async (file) => {
    const isImage = file.name.endsWith(".png");
    text = isImage ? "" : await file.text();
    if (isImage) image.src = URL.createObjectURL(file);
    box.value = text.slice(0, 20_000); // A box is slow with megabytes. A copy takes all of it.
    copy.textContent = "Copy the text";
    image.hidden = !isImage;
    box.hidden = copy.hidden = isImage;
  });
  box.addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    copy.textContent = "Copied";
  });
  copy.addEventListener("click", () => {
    if (!copyField(box)) copy.textContent = "Copy it from the box";
  });
}
