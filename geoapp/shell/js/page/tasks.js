// Shows how far a long action has come, on its way to Python and then there, and offers to cancel it.
import { find } from "geoapp/page/dom.js";

const QUIET_MS = 300; // What ends sooner is never shown.

/** @param {HTMLElement} app @param {Store} store @param {LiveBackend} backend */
export function attachTasks(app, store, backend) {
  const toast = find(app, ".toast.working");
  const [words, bar] = [find(toast, "p"), find(toast, "progress", HTMLProgressElement)];
  const current = () => (store.values.lost ? null : (store.values.sending ?? store.values.task));
  let showing = 0;

  store.watch((frame) => {
    if (!("sending" in frame || "task" in frame || "lost" in frame)) return;
    const task = current();
    if (!task) {
      clearTimeout(showing);
      [showing, toast.hidden] = [0, true];
      return;
    }
    showing ||= window.setTimeout(() => (toast.hidden = false), QUIET_MS);
    if (words.textContent !== task.label) words.textContent = task.label;
    if (task.share) bar.value = task.share;
    else bar.removeAttribute("value");
    document.querySelector("#waiting")?.classList.add("working");
  });
  find(toast, "button").addEventListener("click", () => {
    const task = current();
    if (task) backend.cancel(task.name);
  });
}
