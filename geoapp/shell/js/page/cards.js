// Shows the cards that are on show. When some are chosen or one is enlarged, they fill the page.
import { fill, find, findAll, Homes } from "geoapp/page/dom.js";
import { watchEditorTaps } from "geoapp/page/editor.js";

const TALL = 0.8; // The panels go under the pictures in a space that is no wider than this, to its height.
const MOST_SPARE_TABS = 2;
const GLIDE = { duration: 420, easing: "cubic-bezier(0.3, 0, 0.1, 1)" };

/** @param {HTMLElement} app @param {Store} store */
export function attachCards(app, store) {
  const cards = findAll(app, "[data-card]");
  const stage = find(app, ".chosen");
  const [pictures, panels, beside] = [".chosen .pictures", ".chosen .panels", ".beside"].map((box) =>
    find(app, box),
  );
  const homes = new Homes(cards);
  let isEditing = false; // Whether a tap has opened the editor.
  app.classList.toggle("framed", window.parent !== window);

  function arrange() {
    const { shown: all = [], tab, enlarged, tour } = store.values;
    const chosen = enlarged ? [enlarged] : store.values.chosen;
    const isOnStep = Boolean(tour) && tour !== "over";
    const hasEditor = !chosen || isEditing || (isOnStep ? store.values.chosen : chosen)?.includes("editor");
    const shown = all.filter((name) =>
      name === "editor"
        ? hasEditor || name === enlarged
        : !enlarged || [enlarged, "bar", "remarks"].includes(name),
    );
    const order = [...(chosen ?? []), ...shown];
    const staged = cards
      .filter((card) => chosen && !isStrip(card) && shown.includes(nameOf(card)))
      .sort((a, b) => order.indexOf(nameOf(a)) - order.indexOf(nameOf(b)));
    for (const card of cards) card.toggleAttribute("data-away", !shown.includes(nameOf(card)));
    homes.sendBackAllBut(staged);
    // On a tour, the editor is one of the step's controls.
    const editorBox = isOnStep && enlarged !== "editor" ? beside : panels;
    const boxOf = (/** @type {HTMLElement} */ card) =>
      hasPicture(card) ? pictures : nameOf(card) === "editor" ? editorBox : panels;
    for (const box of [pictures, panels, beside])
      fill(
        box,
        staged.filter((card) => boxOf(card) === box),
      );
    app.classList.toggle("alone", Boolean(chosen));
    app.classList.toggle("enlarged", Boolean(enlarged));
    app.classList.toggle("touring", isOnStep);
    app.classList.toggle("toured", tour === "over");
    stage.hidden = !staged.length;
    for (const button of findAll(app, ".strip [data-do=tab]")) {
      button.ariaPressed = String(button.dataset.value === tab);
    }
    keepSpareTab(findAll(app, ".strip .spare").find((button) => button.dataset.value === tab));
    fit();
  }

  /** @type {HTMLElement[]} */
  const opened = [];
  /** A tab that was opened under Cards stays in the strip, until newer ones need its room.
   * @param {HTMLElement | undefined} button */
  function keepSpareTab(button) {
    if (!button) return;
    button.classList.remove("spare");
    if (opened.push(button) > MOST_SPARE_TABS) opened.shift()?.classList.add("spare");
  }

  /** As many pictures across as makes each of them largest. In one line, a card's --room widens it. */
  function fit() {
    if (stage.hidden) return;
    stage.dataset.is = stage.offsetWidth < TALL * stage.offsetHeight ? "tall" : "wide";
    const shown = findAll(pictures, ":scope > :not([hidden], [data-away])");
    const n = shown.length;
    const side = (/** @type {number} */ across) =>
      Math.min(pictures.offsetWidth / across, pictures.offsetHeight / Math.ceil(n / across) - 60);
    const counts = Array.from({ length: n }, (_, k) => k + 1);
    const across = counts.sort((a, b) => side(b) - side(a))[0] ?? 1;
    const rooms = shown.map(
      (card) => `minmax(0, ${getComputedStyle(card).getPropertyValue("--room") || 1}fr)`,
    );
    pictures.style.gridTemplateColumns = across === n ? rooms.join(" ") : "";
    pictures.style.setProperty("--across", String(across));
    pictures.style.setProperty("--down", String(Math.ceil(n / across) || 1));
  }

  watchEditorTaps(app, store, (isOpen) => {
    isEditing = isOpen;
    arrange();
    if (isOpen && beside.firstChild) beside.scrollIntoView({ block: "nearest" });
  });
  store.watch((frame) => {
    const moves = ["chosen", "enlarged", "step"].some((key) => key in frame);
    if (moves && app.classList.contains("ready")) glide(cards, arrange);
    else if (moves || "shown" in frame || "tab" in frame) arrange();
    else if (!stage.hidden && Object.keys(frame).some((key) => key.startsWith("show/"))) fit();
  });
  new ResizeObserver(fit).observe(stage);
  attachPicker(app, store);
}

/** @param {HTMLElement} card */
const nameOf = (card) => card.dataset.card ?? "";
/** @param {HTMLElement} card */
const isStrip = (card) => card.dataset.kind === "strip";
/** @param {HTMLElement} card */
const hasPicture = (card) => Boolean(card.querySelector("[data-picture]"));

/** Cards slide from where they were, and new ones fade in. Scaling would blur and mislead Bokeh.
 * @param {HTMLElement[]} cards @param {() => void} rearrange */
function glide(cards, rearrange) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return rearrange();
  const before = cards.map((card) => card.getBoundingClientRect());
  for (const card of cards) for (const animation of card.getAnimations()) animation.cancel();
  rearrange();
  for (const [k, card] of cards.entries()) {
    const [was, is] = [before[k], card.getBoundingClientRect()];
    const [dx, dy] = [
      was.x + was.width / 2 - is.x - is.width / 2,
      was.y + was.height / 2 - is.y - is.height / 2,
    ];
    if (!is.width) continue;
    if (!was.width) card.animate({ opacity: [0, 1] }, GLIDE);
    else if (Math.hypot(dx, dy) > 1) card.animate({ translate: [`${dx}px ${dy}px`, "0 0"] }, GLIDE);
  }
}

/** The menu of cards has those ticked that are chosen, and lists no picture that is not drawn.
 * @param {HTMLElement} app @param {Store} store */
function attachPicker(app, store) {
  const boxes = findAll(app, ".picker [type=checkbox]", HTMLInputElement);
  store.watch((frame) => {
    for (const box of boxes) {
      if (frame.chosen) box.checked = frame.chosen.includes(box.value);
      const isDrawn = frame[`show/${box.value}`];
      // A panel has more to show than its picture.
      const isPicture = () => app.querySelector(`[data-card="${box.value}"][data-kind=picture]`);
      if (isDrawn !== undefined && isPicture()) box.parentElement?.toggleAttribute("hidden", !isDrawn);
    }
  });
  store.on("drafted", () => {
    for (const words of findAll(app, "#step-words", HTMLTextAreaElement)) words.value = "";
  });
  for (const button of findAll(app, ".spare-tabs button")) {
    // On a phone the tabs are far below. The menu must close first, since that moves the focus.
    const showTabs = () => find(app, ".card.tabs").scrollIntoView({ block: "nearest" });
    button.addEventListener("click", () => requestAnimationFrame(showTabs));
  }
  app.querySelector("[data-to-text]")?.addEventListener("click", () => {
    const text = find(app, "[data-card=text]");
    text.scrollIntoView({ behavior: matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth" });
  });
}
