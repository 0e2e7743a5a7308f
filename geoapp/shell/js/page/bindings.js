// Keeps the page's elements in step with the store. An attribute names the key that an element
// follows: data-text="epoch", or data-number="W1:3" for one entry of an array.
import { findAll, focusedIn, rootOf } from "geoapp/page/dom.js";
import { formatNumber } from "geoapp/page/numbers.js";
import { Visibility } from "geoapp/page/visibility.js";

/** @typedef {{ element: Control, kind: string, key: string, index?: string, row: Element | null }} Binding */

/** @param {HTMLElement} element @param {string} text */
const setText = (element, text) => {
  if (element.textContent === text) return;
  if (element.firstChild) element.firstChild.nodeValue = text;
  else element.textContent = text;
};

/** @type {Record<string, (element: Control, value: unknown) => void>} */
const BINDINGS = {
  text: (element, value) => setText(element, String(value)),
  show: (element, value) => element.toggleAttribute("hidden", !value),
  enabled: (element, value) => element.toggleAttribute("disabled", !value),
  lock(element, locked) {
    if (!locked && !("usualTitle" in element.dataset)) return;
    element.dataset.usualTitle ??= element.title;
    element.title = locked ? "This exercise locks it." : element.dataset.usualTitle;
    // A control may be disabled for a reason of its own, as a stepper is at its limit.
    for (const control of [element, ...element.querySelectorAll("*")]) {
      if (control.matches(locked ? ":enabled" : "[data-locked]")) {
        for (const name of ["disabled", "data-locked"]) control.toggleAttribute(name, Boolean(locked));
      }
    }
  },
  state(element, value) {
    if (element.dataset.is !== String(value)) element.dataset.is = String(value);
  },
  number(element, given) {
    const value = Number(given);
    setText(element, formatNumber(value, Number(element.dataset.digits ?? 2)));
    // The stylesheet has a tint for each of a few steps, so most frames restyle nothing.
    // It is not a `state`, a change of which makes the browser check rules for the whole board.
    const tint = String(Math.sign(value) * Math.ceil((4 * Math.abs(value)) / (Math.abs(value) + 2.5)));
    if ((element.dataset.tint ?? tint) !== tint) element.dataset.tint = tint;
  },
  field(element, value) {
    if (element.type === "checkbox") element.checked = Boolean(value) && value !== "false";
    else if (element.type === "range") setSlider(element, Number(value));
    else if (typeof value === "number") {
      const digits = Number(element.dataset.digits ?? 4);
      const rounded = Math.abs(value) < 0.01 ? value.toPrecision(digits - 2) : value.toFixed(digits);
      element.value = String(Number(rounded));
    } else {
      const text = String(value ?? "");
      if (
        element instanceof HTMLSelectElement &&
        ![...element.options].some((option) => option.value === value)
      ) {
        element.add(new Option(text, text));
      }
      element.value = text;
    }
  },
};

/** @param {Control} slider @param {number} value */
function setSlider(slider, value) {
  if ("grows" in slider.dataset) {
    const limit = Math.max(4, 2 ** Math.ceil(Math.log2(Math.abs(value) * 1.1)));
    slider.max = String(limit);
    slider.min = String(-limit);
  }
  slider.value = String("log" in slider.dataset ? Math.log10(value) : value);
}

/** An entry of an array, or a name's value, which is empty if the name is not there.
 * @param {unknown} whole @param {string} index */
const entryOf = (whole, index) =>
  /** @type {Record<string, unknown>} */ (whole)[index] ?? (/^\d/.test(index) ? undefined : "");

/** @param {Control} element @param {string} kind @returns {Binding} */
function bindingOf(element, kind) {
  const [key, index] = (element.dataset[kind] ?? "").split(":");
  return { element, kind, key, index, row: kind === "number" ? element.closest("tr") : null };
}

export class Bindings {
  /** @type {Map<string, Binding[]>} */
  #byKey = new Map();
  /** @type {Set<Control>} */
  #waiting = new Set(); // Fields that the user held while their value changed.
  /** @type {Set<Binding>} */
  #unseen = new Set(); // Numbers in rows of a table that are out of sight.
  /** @type {HTMLElement[]} */
  #lit = [];
  #selection = "";
  /** @type {WeakMap<HTMLElement, string>} */
  #markup = new WeakMap(); // Putting the same again would wipe what is being typed in a region.

  /** `isHeld(field)` says whether the user is still busy with a field.
   * @param {HTMLElement} app @param {Store} store @param {(field: Control) => boolean} isHeld */
  constructor(app, store, isHeld) {
    this.app = app;
    this.store = store;
    this.isHeld = isHeld;
    this.visibility = new Visibility(store, () => {
      const late = [...this.#unseen];
      this.#unseen.clear();
      for (const binding of late) if (binding.element.isConnected) this.#apply(binding);
    });
    this.#scan(app);
    store.watch((frame) => this.#update(frame));
  }

  /** Put the store's value back in a field, as soon as the user has let go of it.
   * @param {Control} field */
  restore(field) {
    this.#waiting.add(field);
  }

  /** Find the bindings inside an element, and return them.
   * @param {HTMLElement} root */
  #scan(root) {
    const found = [...Object.keys(BINDINGS), "html"].flatMap((kind) =>
      Array.from(root.querySelectorAll(`[data-${kind}]`), (element) =>
        bindingOf(/** @type {Control} */ (element), kind),
      ),
    );
    for (const key of new Set(found.map(({ key }) => key))) {
      const kept = (this.#byKey.get(key) ?? []).filter(({ element }) => element.isConnected);
      this.#byKey.set(key, kept);
    }
    for (const binding of found) {
      this.#byKey.get(binding.key)?.push(binding);
      if (binding.row) this.visibility.follow(binding.row);
    }
    return found;
  }

  /** @param {Frame} frame */
  #update(frame) {
    const replaced = this.#replaceRegions(frame);
    for (const region of replaced) for (const binding of this.#scan(region)) this.#apply(binding);
    for (const key in frame) for (const binding of this.#byKey.get(key) ?? []) this.#apply(binding);
    for (const element of [...this.#waiting]) {
      this.#waiting.delete(element);
      if (element.isConnected) this.#apply(bindingOf(element, "field"));
    }
    if (replaced.length || "lit" in frame) this.#light();
  }

  /** @param {Binding} binding */
  #apply(binding) {
    const { element, kind, key, index, row } = binding;
    if (row && this.visibility.canWait(row)) return void this.#unseen.add(binding);
    const whole = this.store.values[key];
    const value = index === undefined || whole === undefined ? whole : entryOf(whole, index);
    if (kind === "html" || value === undefined) return;
    if (kind === "field" && this.isHeld(element)) this.#waiting.add(element);
    else BINDINGS[kind](element, value);
  }

  /** Regions hold markup that Python rendered, with all of the user's text escaped.
   * @param {Frame} frame */
  #replaceRegions(frame) {
    const regions = Object.keys(frame)
      .flatMap((key) => this.#byKey.get(key) ?? [])
      .filter(({ kind, element, key }) => kind === "html" && this.#markup.get(element) !== frame[key]);
    if (!regions.length) return [];
    const focused = focusedIn(this.app);
    // A box with an id stays scrolled to where it was, as a control with one keeps the focus.
    const boxes = regions.flatMap(({ element }) => findAll(element, ".scrolls[id]"));
    const scrolled = boxes.map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
    for (const { element, key } of regions)
      this.#markup.set(element, (element.innerHTML = String(frame[key])));
    for (const { id, scrollLeft, scrollTop } of scrolled) {
      rootOf(this.app).getElementById(id)?.scrollTo(scrollLeft, scrollTop);
    }
    if (focused?.id && !focused.isConnected) {
      rootOf(this.app).getElementById(focused.id)?.focus({ preventScroll: true });
    }
    return regions.map(({ element }) => element);
  }

  #light() {
    const { lit = [], selection = "", tone = "" } = this.store.values;
    for (const element of this.#lit) element.removeAttribute("aria-current");
    const [parts, isNew] = [new Set(lit), selection !== this.#selection];
    this.#selection = selection;
    this.#lit = findAll(this.app, "[data-do=select]").filter((element) =>
      parts.has(element.dataset.value ?? ""),
    );
    for (const element of this.#lit) {
      const chosen = element.dataset.value === selection;
      element.style.setProperty("--unit", tone);
      element.setAttribute("aria-current", chosen ? "true" : "location");
    }
    // Later, since measuring now would lay the page out twice for this frame.
    const first = this.#lit.find((element) => element.dataset.value === selection);
    if (first && isNew) setTimeout(reveal, 60, first);
  }
}

/** Scroll an element's own box, and never the page, until the element shows.
 * @param {HTMLElement} element */
function reveal(element) {
  const box = element.closest(".scrolls");
  if (!box) return;
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollBy(
    Math.max(0, inner.right + 8 - outer.right) + Math.min(0, inner.left - outer.left),
    Math.max(0, inner.bottom + 8 - outer.bottom) + Math.min(0, inner.top - outer.top),
  );
}
