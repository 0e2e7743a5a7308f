// Where the chosen cards leave the editor out, a tap on a picture of weights or on a matrix opens it.
import { closest } from "geoapp/page/dom.js";

const INVITING =
  ".alone :is([data-picture=network], [data-edits] [data-picture], [data-card=matrices] [data-do=select])";

/** Calls `show` whenever such a tap opens the editor, and whenever it closes again.
 * @param {HTMLElement} app @param {Store} store @param {(isOpen: boolean) => void} show */
export function watchEditorTaps(app, store, show) {
  let [isAskedFor, isOpen] = [false, false];
  function update() {
    const wasOpen = isOpen;
    isOpen = isAskedFor && Boolean(store.values.selection);
    if (isOpen !== wasOpen) show(isOpen);
  }
  /** @param {Event} event */
  function ask(event) {
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    isAskedFor ||= Boolean(closest(event, INVITING));
    update();
  }
  for (const type of ["click", "keydown"]) app.addEventListener(type, ask, { capture: true });
  store.watch((frame) => {
    if (["step", "predicted", "enlarged"].some((key) => key in frame)) isAskedFor = false;
    update();
  });
}
