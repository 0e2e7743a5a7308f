// Where the keyboard's focus goes when the page changes under it.
import { closest, findAll, focusedIn, targetOf } from "geoapp/page/dom.js";

/** @param {HTMLElement} app @param {Store} store */
export function attachFocus(app, store) {
  followEditor(app, store);
  stayInStep(app, store);
}

/** On a tour, the focus goes to the step's first words when it opens, and whenever the control
 * that had the focus is taken away. The buttons that turn the pages keep it.
 * @param {HTMLElement} app @param {Store} store */
function stayInStep(app, store) {
  /** @type {HTMLElement | null} */
  let last = null; // A browser forgets which element had the focus as soon as that is hidden.
  let step = store.values.step;
  const isUsable = (/** @type {HTMLElement} */ element) =>
    element.getClientRects().length > 0 && !element.matches(":disabled");

  app.addEventListener("focusin", (event) => {
    last = targetOf(event);
  });
  store.watch((frame) => {
    if (!["step", "step_changed", "predicted", "reveal", "selection"].some((key) => key in frame)) return;
    const hasTurned = step !== undefined && step !== store.values.step;
    step = store.values.step;
    if (!store.values.tour || !document.hasFocus()) return;
    const isLost = last && !isUsable(last);
    if (hasTurned ? !isLost && focusedIn(app)?.matches("[data-do=go]") : !isLost) return;
    findAll(app, '.said [tabindex="-1"]').find(isUsable)?.focus({ preventScroll: true });
  });
}

/** Selecting an entry by key leads into the editor, and closing that leads back.
 * @param {HTMLElement} app @param {Store} store */
function followEditor(app, store) {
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
