// Files and links on their way between the user and Python.
import { download } from "./downloads.js";

export function attachFiles(app, scene, store, line) {
  store.on("download", (bytes) => download(store, store.values.download_name, bytes, store.values.download_advice));

  store.on("copy", async (ending) => {
    const link = new URL(ending, location.href).href;
    store.apply({ link });
    // Only https and localhost have a clipboard. Elsewhere the link is there to be copied by hand.
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    store.apply({ notice: `${copied ? "Link copied" : "Copy this link"}. ${store.values.carried}`, mood: "news" });
    if (!copied) app.querySelector("[data-field=link]").select();
  });

  store.on("sent_share", (share) => {
    app.querySelector(".sending progress").value = share;
    const waiting = document.querySelector("#waiting progress");
    if (waiting) Object.assign(waiting, { value: share, hidden: false });
  });
  app.querySelector("[data-cancel-sending]").addEventListener("click", () => line.abandon());

  app.querySelector("[data-paste]")?.addEventListener("click", () => {
    const text = app.querySelector("#pasted").value;
    sendFile(line, "table", new File([text], "The pasted text"), scene.max_file_bytes);
  });

  for (const chooser of app.querySelectorAll("input[type=file]")) {
    app.querySelector(`[data-choose=${chooser.name}]`).addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      const [file] = chooser.files;
      if (file) sendFile(line, chooser.name, file, scene.max_file_bytes);
      chooser.value = "";
    });
  }
}

/** A file that is too large is not read: only its size goes, to be refused. */
function sendFile(line, action, file, limit) {
  const send = (content) => line.send({ do: action, name: file.name, size: file.size, content }, `Sending ${file.name}`);
  if (file.size > limit) return send("");
  const reader = new FileReader();
  reader.onloadend = () => send(reader.result?.split(",")[1] ?? "");
  reader.readAsDataURL(file);
}
