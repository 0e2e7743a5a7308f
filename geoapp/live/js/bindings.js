// Keeps the page's elements in step with the store. An attribute names the key that an element
// follows: data-text="epoch", or data-number="W1:3" for one entry of an array.
import { formatNumber } from "./store.js";

const setText = (element, text) => {
  if (element.textContent === text) return;
  if (element.firstChild) element.firstChild.data = text;
  else element.textContent = text;
};

const BINDINGS = {
  text: (element, value) => setText(element, String(value)),
  show: (element, value) => element.toggleAttribute("hidden", !value),
  enabled: (element, value) => element.toggleAttribute("disabled", !value),
  lock(element, locked) {
    if (!locked) return;
    element.title = "This exercise locks it.";
    for (const control of [element, ...element.querySelectorAll("*")]) if ("disabled" in control) control.disabled = true;
  },
  state(element, value) {
    if (element.dataset.is !== String(value)) element.dataset.is = value;
  },
  number(element, value) {
    setText(element, formatNumber(value, Number(element.dataset.digits ?? 2)));
    // The stylesheet has a tint for each of a few steps, so most frames restyle nothing.
    if ("tinted" in element.dataset) {
      BINDINGS.state(element, Math.sign(value) * Math.ceil((4 * Math.abs(value)) / (Math.abs(value) + 2.5)));
    }
  },
  field(element, value) {
    if (element.type === "checkbox") element.checked = Boolean(value) && value !== "false";
    else if (element.type === "range") setSlider(element, Number(value));
    else if (typeof value === "number") {
      const digits = Number(element.dataset.digits ?? 4);
      element.value = Number(Math.abs(value) < 0.01 ? value.toPrecision(digits - 2) : value.toFixed(digits));
    } else {
      if (element.options && ![...element.options].some((option) => option.value === value)) {
        element.add(new Option(value, value));
      }
      element.value = value;
    }
  },
};

function setSlider(slider, value) {
  if ("grows" in slider.dataset) {
    slider.max = Math.max(4, 2 ** Math.ceil(Math.log2(Math.abs(value) * 1.1)));
    slider.min = -slider.max;
  }
  slider.value = "log" in slider.dataset ? Math.log10(value) : value;
}

export class Bindings {
  #byKey = new Map();
  #waiting = new Set(); // Fields that the user held while their value changed.
  #lit = [];
  #selection = "";

  /** `isHeld(field)` says whether the user is still busy with a field. */
  constructor(app, store, isHeld) {
    Object.assign(this, { app, store, isHeld });
    this.#scan(app);
    store.watch((frame) => this.#update(frame));
  }

  /** Put the store's value back in a field, as soon as the user has let go of it. */
  restore(field) {
    this.#waiting.add(field);
  }

  /** Find the bindings inside an element, and return them. */
  #scan(root) {
    const found = [...Object.keys(BINDINGS), "html"].flatMap((kind) =>
      Array.from(root.querySelectorAll(`[data-${kind}]`), (element) => {
        const [key, index] = element.dataset[kind].split(":");
        return { element, kind, key, index };
      }),
    );
    for (const [key, bindings] of Map.groupBy(found, ({ key }) => key)) {
      const kept = (this.#byKey.get(key) ?? []).filter(({ element }) => element.isConnected);
      this.#byKey.set(key, [...kept, ...bindings]);
    }
    return found;
  }

  #update(frame) {
    const replaced = this.#replaceRegions(frame);
    for (const region of replaced) for (const binding of this.#scan(region)) this.#apply(binding);
    for (const key in frame) for (const binding of this.#byKey.get(key) ?? []) this.#apply(binding);
    for (const element of [...this.#waiting]) {
      const [key, index] = element.dataset.field.split(":");
      this.#waiting.delete(element);
      if (element.isConnected) this.#apply({ element, kind: "field", key, index });
    }
    if (replaced.length || "lit" in frame) this.#light();
  }

  #apply({ element, kind, key, index }) {
    const value = index === undefined ? this.store.values[key] : this.store.values[key]?.[index];
    if (kind === "html" || value === undefined) return;
    if (kind === "field" && this.isHeld(element)) this.#waiting.add(element);
    else BINDINGS[kind](element, value);
  }

  /** Regions hold markup that Python rendered, with all of the user's text escaped. */
  #replaceRegions(frame) {
    const regions = Object.keys(frame)
      .flatMap((key) => this.#byKey.get(key) ?? [])
      .filter(({ kind }) => kind === "html");
    if (!regions.length) return [];
    const root = this.app.getRootNode();
    const focused = root.activeElement;
    for (const { element, key } of regions) element.innerHTML = frame[key];
    if (focused?.id && !focused.isConnected) root.getElementById(focused.id)?.focus({ preventScroll: true });
    return regions.map(({ element }) => element);
  }

  #light() {
    const { lit = [], selection, tone } = this.store.values;
    for (const element of this.#lit) element.removeAttribute("aria-current");
    const [parts, isNew] = [new Set(lit), selection !== this.#selection];
    this.#selection = selection;
    this.#lit = [...this.app.querySelectorAll("[data-do=select]")].filter((element) => parts.has(element.dataset.value));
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

/** Scroll an element's own box, and never the page, until the element shows. */
function reveal(element) {
  const box = element.closest(".scrolls");
  if (!box) return;
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollBy(
    Math.max(0, inner.right + 8 - outer.right) + Math.min(0, inner.left - outer.left),
    Math.max(0, inner.bottom + 8 - outer.bottom) + Math.min(0, inner.top - outer.top),
  );
}
