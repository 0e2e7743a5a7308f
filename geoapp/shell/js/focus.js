// For the keyboard: selecting an entry leads into the editor, and closing that leads back.
import { closest, findAll } from "geoapp/dom.js";

/** @param {HTMLElement} app @param {Store} store */
export function attachEditorFocus(app, store) {
  /** @type {HTMLElement | null} */
  let origin = null; // The entry that was chosen by key.
  const enter = () => findAll(app, ".editor input")[0]?.focus();

  app.addEventListener("click", (event) => {
    const button = closest(event, "[data-do=select]");
    if (!button?.dataset.value) return;
    origin = event.detail === 0 ? button : null; // A click made by a key counts no presses.
    if (origin?.dataset.value === store.values.selection) enter();
  });
  store.on("selection", (selection) => {
    if (origin?.dataset.value === selection) return enter();
    if (!selection) origin?.focus();
    origin = null;
  });
}
