// A gallery with several assignments has a tile for each, and spreads out one at a time.
// An address that ends in #week3 opens that one. Any other opens the one last worked on.
import { find, findAll } from "geoapp/page/dom.js";
import { replacePlace } from "geoapp/work/tab-history.js";

export class Term {
  #hasChosen = false; // After that, work in another tab does not change what this one shows.

  /** @param {HTMLElement} app @param {AbortSignal} [signal] */
  constructor(app, signal) {
    const sections = findAll(app, ".assignment");
    this.assignments = findAll(app, "[data-choose]").map((tile, k) => {
      const hash = new URL(`#${tile.dataset.choose}`, location.href).hash;
      tile.addEventListener("click", () => {
        replacePlace(history.state, hash);
        this.#choose(tile);
        sections[k].scrollIntoView({ block: "nearest" });
      });
      return { tile, hash, section: sections[k], links: findAll(sections[k], "[data-assigned]") };
    });
    window.addEventListener("hashchange", () => this.#followAddress(), { signal });
    this.#followAddress();
  }

  /** Sum up each assignment on its tile, once its own section is up to date.
   * @param {StoredRecord[]} records The latest first. */
  show(records) {
    for (const { tile, links } of this.assignments) {
      const ready = links.filter((link) => link.classList.contains("passed")).length;
      const isBegun = records.some((record) => isAmong(record, links));
      const note = find(tile, "span");
      note.dataset.worth ??= note.textContent ?? "";
      note.textContent = isBegun ? `${ready} of ${links.length} ready` : note.dataset.worth;
      find(tile, "progress", HTMLProgressElement).value = ready / links.length;
      tile.classList.toggle("passed", ready === links.length);
    }
    const [latest = this.assignments[0]] = records.flatMap((record) =>
      this.assignments.filter(({ links }) => isAmong(record, links)),
    );
    if (latest && !this.#hasChosen) this.#choose(latest.tile);
  }

  #followAddress() {
    const named = this.assignments.find(({ hash }) => hash === location.hash);
    if (named) this.#choose(named.tile);
  }

  /** @param {HTMLElement} chosen */
  #choose(chosen) {
    this.#hasChosen = true;
    for (const { tile, section } of this.assignments) {
      tile.ariaExpanded = String(tile === chosen);
      section.hidden = tile !== chosen;
    }
  }
}

/** @param {StoredRecord} record @param {HTMLElement[]} links */
const isAmong = (record, links) => links.some((link) => link.dataset.assigned === record.exercise);
