// Files and links on their way between the user and Python.
import { copyField, selectField } from "geoapp/files/clipboard.js";
import { download } from "geoapp/files/downloads.js";
import { find, findAll } from "geoapp/page/dom.js";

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
    sendFile(backend, "table", new File([text], "The pasted text"), scene.max_file_bytes);
  });

  for (const chooser of findAll(app, "input[type=file]", HTMLInputElement)) {
    find(app, `[data-choose=${chooser.name}]`).addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      const file = chooser.files?.[0];
      if (file) sendFile(backend, chooser.name, file, scene.max_file_bytes);
      chooser.value = "";
    });
  }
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

/** A file that is too large is not read: only its size goes, to be refused.
 * @param {LiveBackend} backend @param {string} action @param {File} file @param {number} limit */
function sendFile(backend, action, file, limit) {
  /** @param {string} content */
  const send = (content) =>
    // The content comes first, so that equal files make equal pieces whatever their names.
    backend.send({ do: action, content, name: file.name, size: file.size }, `Sending ${file.name}`);
  if (file.size > limit) return send("");
  const reader = new FileReader();
  reader.onloadend = () => send(reader.result?.toString().split(",")[1] ?? "");
  reader.readAsDataURL(file);
}
