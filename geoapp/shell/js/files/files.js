// Files and links on their way between the user and Python.
import { copyField, selectField } from "geoapp/files/clipboard.js";
import { download } from "geoapp/files/downloads.js";
import { fitted, sizeOf } from "geoapp/files/fitting.js";
import { find, findAll } from "geoapp/page/dom.js";

const MOST_FILES = 9; // One more than Python takes, so that it can say so.

/** @param {HTMLElement} app @param {Scene} scene @param {Store} store @param {LiveBackend} backend */
export function attachFiles(app, scene, store, backend) {
  store.on("download", (bytes) =>
    download(store, store.values.download_name ?? "", bytes, store.values.download_advice),
  );

  const field = find(app, "[data-field=link]", HTMLInputElement);
  /** @param {boolean} [copied] */
  const tellCopied = (copied) => {
    const { frame_title: title, carried } = store.values;
    const [done, todo] = title ? ["HTML copied", "Copy this HTML"] : ["Link copied", "Copy this link"];
    store.apply({ notice: `${copied ? done : todo}. ${carried}`, mood: copied ? "news" : "copy" });
    if (!copied) selectField(field);
  };
  find(app, ".offer.copy").addEventListener("click", () => tellCopied(copyField(field)));
  store.on("copy", async (ending) => {
    const [address, title] = [new URL(ending, location.href).href, store.values.frame_title];
    const link = title ? frameFor(address, title, Boolean(store.values.tour)) : address;
    store.apply({ link });
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    tellCopied(copied);
  });

  app.querySelector("[data-paste]")?.addEventListener("click", () => {
    const text = find(app, "#pasted", HTMLTextAreaElement).value;
    sendFiles(backend, "table", [new File([text], "The pasted text")], scene);
  });

  for (const chooser of findAll(app, "input[type=file]", HTMLInputElement)) {
    // An exercise brings its own button later.
    app.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest(`[data-choose=${chooser.name}]`)) chooser.click();
    });
    chooser.addEventListener("change", () => {
      sendFiles(backend, chooser.name, [...(chooser.files ?? [])], scene);
      chooser.value = "";
    });
  }

  // A file that is dropped on the page is opened. The browser would otherwise leave the page for it.
  app.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  app.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    sendFiles(backend, "open", [...event.dataTransfer.files], scene);
  });
}

/** @param {string} src @param {string} title @param {boolean} isTour */
function frameFor(src, title, isTour) {
  const size = isTour ? { width: "960", height: "560" } : { width: "600", height: "500" };
  // A frame that is in no document loads nothing.
  const frame = Object.assign(document.createElement("iframe"), { src, title, ...size, allow: "fullscreen" });
  frame.setAttribute("loading", "lazy");
  frame.setAttribute("style", "max-width: 100%; border: 0");
  return frame.outerHTML;
}

/** Send the first file, with any others beside it. If they cannot be made to fit, only their size
 * goes, to be refused.
 * @param {LiveBackend} backend @param {string} action @param {File[]} files @param {Scene} scene */
async function sendFiles(backend, action, files, { max_file_bytes: limit, fits_files: fits }) {
  const chosen = files.slice(0, MOST_FILES);
  const { blobs, share } = fits ? await fitted(chosen, limit) : { blobs: chosen, share: 1 };
  const size = sizeOf(blobs);
  const contents = await Promise.all(blobs.map((blob) => (size > limit ? "" : asBase64(blob))));
  // The content comes first, so that equal files make equal pieces whatever their names.
  const [first, ...others] = chosen.map(({ name }, k) => ({ content: contents[k], name, size }));
  if (first) backend.send({ do: action, ...first, others, share }, `Sending ${first.name}`);
}

/** @param {Blob} blob @returns {Promise<string>} */
function asBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.toString().split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
}
