// One card on the whole screen, by its button or F. Python need not know.
import { closest, findAll, focusedIn, isTyped } from "geoapp/page/dom.js";

/** @param {HTMLElement} app @param {GlobalEventHandlers} listenOn @param {Store} store */
export function attachEnlarging(app, listenOn, store) {
  const { signal } = store;

  /** How much its words grow. Few browsers can divide one length by another in CSS. */
  function measure() {
    app.style.setProperty(
      "--window-scale",
      String(Math.max(1, Math.min(innerHeight / 450, innerWidth / 640))),
    );
  }
  window.addEventListener("resize", () => store.values.enlarged && measure(), { signal });

  /** @param {string} name Empty, to go back. */
  function enlarge(name) {
    measure();
    store.apply({ enlarged: name });
    // Where the browser refuses, as in most frames, the card still fills the window.
    if (name && document.fullscreenEnabled) app.requestFullscreen().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  /** The card under the mouse, or with the focus, or else the main picture. */
  function meant() {
    const cards = findAll(app, ".card[data-card]:not([data-card=text])").filter((card) => card.offsetWidth);
    const card =
      cards.find((each) => each.matches(":hover")) ??
      cards.find((each) => each.contains(focusedIn(app))) ??
      cards.find((each) => each.dataset.card === (store.values.step_lead || "plane")) ??
      cards[0];
    return card?.dataset.card ?? "";
  }

  app.addEventListener("click", (event) => {
    const name = closest(event, "[data-enlarge]")?.dataset.enlarge;
    if (name !== undefined) enlarge(name);
  });
  /** @param {KeyboardEvent} event */
  function keyDown(event) {
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (isTyped(target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const { enlarged } = store.values;
    if (event.key.toLowerCase() !== "f" && !(enlarged && event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation(); // The selection stays.
    enlarge(enlarged ? "" : meant());
  }
  listenOn.addEventListener("keydown", keyDown, { signal, capture: true });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || enlarge(""), { signal });
  store.watch((frame) => {
    const { enlarged, shown, step_lead, chosen } = store.values;
    if (!enlarged || !("step" in frame || ("shown" in frame && !shown?.includes(enlarged)))) return;
    // A clicker goes on through a tour, and the leading card of each step takes the screen.
    const isCard = (/** @type {unknown} */ name) => app.querySelector(`.card[data-card="${name}"]`);
    const next = [step_lead, ...(chosen ?? [])].find(isCard);
    if (next) store.apply({ enlarged: next });
    else enlarge("");
  });
}
