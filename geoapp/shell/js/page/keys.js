// The page's keyboard shortcuts.

import { turnPage } from "geoapp/coursework/tour.js";
import { isTyped, targetOf } from "geoapp/page/dom.js";

/** Space trains and pauses, → steps, ← rewinds, Escape deselects, and Ctrl+Z undoes. On a tour,
 * Page Down and Page Up, which a clicker sends, move between the steps.
 * @param {HTMLElement} app @param {GlobalEventHandlers} listenOn @param {Backend} backend
 * @param {Store} store */
export function attachKeys(app, listenOn, backend, store) {
  const { signal } = store;
  /** @type {Element | null | undefined} */
  let clicked = null;
  app.addEventListener("pointerdown", (event) => {
    const target = targetOf(event);
    clicked = target.closest("button, summary, select, input") ?? target.closest("label")?.control;
    // A menu that closes hands the focus to its own button, which then counts as clicked.
    clicked = target.closest("[data-close-menu]")?.closest("details")?.querySelector("summary") ?? clicked;
  });

  /** @param {KeyboardEvent} event */
  function keyDown(event) {
    const target = /** @type {Control} */ (event.composedPath()[0]);
    if (event.key === "Tab") clicked = null;
    const turn = { PageDown: "next", PageUp: "back" }[event.key];
    if (turn && store.values.tour && !(event.ctrlKey || event.metaKey || target.matches?.("textarea"))) {
      event.preventDefault();
      return turnPage(app, backend, turn);
    }
    if ((isTyped(target) && target.matches(":focus")) || event.altKey || target.closest?.("dialog")) return;
    /** A control reached with Tab keeps its own keys. One that was only clicked does not.
     * @param {string} selector */
    const ownsKeys = (selector) => target.matches?.(selector) && target !== clicked;
    const key = event.key.toLowerCase();
    let action = null;
    if (event.ctrlKey || event.metaKey) {
      action = key === "y" ? "redo" : key !== "z" ? null : event.shiftKey ? "redo" : "undo";
    } else if (key === " " && !ownsKeys("button, summary, select, [type=checkbox]")) action = "toggle";
    else if (key === "arrowright" && !target.matches?.("[type=range]") && !ownsKeys("select, .scrolls")) {
      action = "step";
    } else if (key === "arrowleft" && !target.matches?.("[type=range]") && !ownsKeys("select, .scrolls")) {
      action = "back";
    } else if (key === "escape") action = "select";
    // Cards with no bar do not train, and leave those keys to the page around them.
    const trains = ["toggle", "step", "back"].includes(action ?? "");
    if (trains && !store.values.shown?.includes("bar")) return;
    if (!action || !backend.accepts({ do: action, value: "" })) return;
    event.preventDefault();
    if (!(event.repeat && action === "toggle")) backend.send({ do: action, value: "" });
  }

  /** Some browsers press a focused button when Space comes up, whatever happened when it went down.
   * @param {KeyboardEvent} event */
  function keyUp(event) {
    const target = /** @type {Control} */ (event.composedPath()[0]);
    if (event.key === " " && target === clicked && !isTyped(target)) event.preventDefault();
  }

  listenOn.addEventListener("keydown", keyDown, { signal });
  listenOn.addEventListener("keyup", keyUp, { signal });
}
