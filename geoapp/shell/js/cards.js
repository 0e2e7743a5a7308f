// Shows the cards that are on show. When only some are chosen, it makes them fill the page.
import { find, findAll } from "geoapp/dom.js";

const TALL = 0.8; // The panels go under the pictures in a space that is no wider than this, to its height.

/** @param {HTMLElement} app @param {Store} store */
export function attachCards(app, store) {
  const cards = findAll(app, "[data-card]");
  const stage = find(app, ".chosen");
  const [pictures, panels] = [find(stage, ".pictures"), find(stage, ".panels")];
  // Each card's place in the full page, for it to go back to.
  const homes = new Map(cards.map((card) => [card, document.createComment(card.dataset.card ?? "")]));
  for (const [card, home] of homes) card.before(home);

  function arrange() {
    const { chosen, shown = [], tab } = store.values;
    const place = (/** @type {HTMLElement} */ card) => chosen?.indexOf(card.dataset.card ?? "") ?? -1;
    const staged = cards
      .filter((card) => card.dataset.kind !== "strip" && place(card) >= 0)
      .sort((a, b) => place(a) - place(b));
    for (const [card, home] of homes) {
      card.toggleAttribute("data-away", !shown.includes(card.dataset.card ?? ""));
      if (!staged.includes(card) && home.nextSibling !== card) home.after(card);
    }
    fill(pictures, staged.filter(hasPicture));
    fill(
      panels,
      staged.filter((card) => !hasPicture(card)),
    );
    app.classList.toggle("alone", Boolean(chosen));
    stage.hidden = !staged.length;
    for (const button of findAll(app, ".strip [data-do=tab]")) {
      button.ariaPressed = String(button.dataset.value === tab);
    }
    fit();
  }

  /** As many pictures across as makes each of them largest. */
  function fit() {
    if (stage.hidden) return;
    stage.dataset.is =
      stage.offsetWidth < 480 || stage.offsetWidth < TALL * stage.offsetHeight ? "tall" : "wide";
    const n = findAll(pictures, ":scope > :not([hidden], [data-away])").length;
    const side = (/** @type {number} */ across) =>
      Math.min(pictures.offsetWidth / across, pictures.offsetHeight / Math.ceil(n / across) - 60);
    const counts = Array.from({ length: n }, (_, k) => k + 1);
    pictures.style.setProperty("--across", String(counts.sort((a, b) => side(b) - side(a))[0] ?? 1));
  }

  store.watch((frame) => {
    if ("shown" in frame || "chosen" in frame || "tab" in frame) arrange();
    else if (!stage.hidden && Object.keys(frame).some((key) => key.startsWith("show/"))) fit();
  });
  new ResizeObserver(fit).observe(stage);
}

/** @param {HTMLElement} card */
const hasPicture = (card) => Boolean(card.querySelector("[data-picture]"));

/** Only a card that is out of place is moved, since a move takes its focus and its scrolling.
 * @param {HTMLElement} box @param {HTMLElement[]} cards */
function fill(box, cards) {
  for (const [k, card] of cards.entries())
    if (box.children[k] !== card) box.insertBefore(card, box.children[k]);
}
