// Buttons and fields. Each names the action that it sends: data-do="step", or data-do="set" with
// data-name="seed". What the action does, and whether its value is allowed, is up to Python.
import { findAll, focusedIn, isTyped, targetOf } from "geoapp/page/dom.js";

/** @param {HTMLElement} control @returns {Action} */
function message(control) {
  const { do: action = "", name, value } = control.dataset;
  if (!control.matches("input, select, textarea")) return { do: action, name, value };
  const element = /** @type {Control} */ (control);
  const bits = element.parentElement?.closest("[data-bits]");
  if (bits) {
    const checked = findAll(bits, ":checked", HTMLInputElement);
    return { do: action, value: checked.reduce((sum, bit) => sum + Number(bit.value), 0) };
  }
  if (element.type === "checkbox") return { do: action, name, value: element.checked };
  const scaled = "log" in element.dataset ? (10 ** Number(element.value)).toPrecision(2) : element.value;
  return { do: action, name, value: scaled };
}

/** @param {Element} field */
const isNumberBox = (field) => field.matches("[role=spinbutton]");

export class Controls {
  /** @type {WeakMap<Control, number>} */
  #sentAt = new WeakMap();
  /** @type {Control | null} */
  #sliding = null;
  /** @type {Control | null} */
  #arrowed = null; // The field in which an arrow key was pressed last.
  /** @type {Control | null} */
  #typed = null; // The field that holds text which has not been sent.
  /** @type {number | undefined} */
  #committed; // The number of the action that a press sent, by leaving a field.

  /** `restore(field)` is called for a field that should show the lesson's value again.
   * @param {HTMLElement} app @param {Backend} backend @param {Store} store
   * @param {(field: Control) => void} restore */
  constructor(app, backend, store, restore) {
    this.app = app;
    this.backend = backend;
    this.store = store;
    this.restore = restore;
    /** @template {keyof HTMLElementEventMap} K
     * @param {K} type @param {(target: Control, event: HTMLElementEventMap[K]) => void} listener */
    const listen = (type, listener) =>
      app.addEventListener(type, (event) => listener(targetOf(event), event));

    app.addEventListener("pointerdown", (event) => this.#press(targetOf(event)), { capture: true });
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, () => (this.#sliding = null), { signal: store.signal });
    }
    listen("click", (target, event) => {
      const button = target.closest("button");
      const after = event.detail ? this.#committed : undefined;
      const sender = button?.type === "submit" && !button.dataset.do ? button.form : button;
      if (!button || !sender?.dataset.do) return;
      if (!button.form) backend.send({ ...message(button), after });
      else {
        // A sandboxed frame may forbid forms, and then there is no submit event to wait for.
        event.preventDefault();
        const fields = new FormData(button.form);
        const values = { value: fields.get("value"), inputs: fields.getAll("inputs") };
        backend.send({ ...message(sender), ...values, sure: button.name === "sure", after });
      }
    });
    listen("input", (target) => {
      if (!target.dataset.do) return;
      if (target.type === "range") this.#send(target, "stream");
      else if (isTyped(target)) [this.#typed, this.#arrowed] = [target, null];
    });
    listen("change", (target) => {
      // All that the arrow keys do in one field is one gesture, and so one step to undo.
      if (!target.dataset.do || target === this.#arrowed) return;
      if (target.type === "range") backend.release();
      else if (!isTyped(target) || target === this.#typed) this.#send(target, "send");
      // A preset replaces a refused expression, even if the lesson's own does not change.
      if (target.dataset.field === "preset") restore(/** @type {Control} */ (target.previousElementSibling));
    });
    listen("keydown", (target, event) => this.#keyDown(target, event));
    listen("keyup", (target) => target === this.#arrowed && backend.send({ do: "ping" }));
    listen("focusout", (target) => {
      if (target === this.#arrowed) backend.release();
      else if (isTyped(target) && target.dataset.do) backend.send({ do: "ping" });
      this.#arrowed = null;
    });
    // The reason for a refusal hangs under its field, which may be at the foot of the screen.
    const showProblem = () => app.querySelector(".problem")?.scrollIntoView({ block: "nearest" });
    store.on("problem", (problem) => problem && requestAnimationFrame(showProblem));
  }

  /** A frame must not overwrite what is being typed or slid, nor undo a value still on its way.
   * @param {Control} field */
  isHeld(field) {
    const typing = isTyped(field) && field.matches(":focus") && !("keeps" in field.dataset);
    return typing || field === this.#sliding || (this.#sentAt.get(field) ?? 0) > this.backend.handled;
  }

  /** @param {Control} field @param {"send" | "stream"} how */
  #send(field, how) {
    this.backend[how](message(field));
    this.#typed = null;
    this.#sentAt.set(field, this.backend.newest);
    if (field.dataset.field && !("keeps" in field.dataset)) this.restore(field);
  }

  /** Count a box up or down. Any text but a plain decimal goes as it is, for Python to read.
   * @param {Control} box @param {number} by */
  #step(box, by) {
    if (/^(-?\d+(\.\d+)?(e-\d+)?)?$/.test(box.value)) {
      const [low, high] = [box.getAttribute("aria-valuemin"), box.getAttribute("aria-valuemax")];
      const next = Number((Number(box.value) + by).toPrecision(12));
      box.value = String(Math.min(Math.max(next, Number(low ?? next)), Number(high ?? Infinity)));
    }
    if (box.dataset.do) this.#send(box, "stream");
  }

  /** A touch leaves the focus where it was, and a number typed there would be sent after the drag.
   * @param {Control} target */
  #press(target) {
    const focused = focusedIn(this.app);
    const typed = this.#typed;
    if (focused?.dataset.do && isTyped(focused) && focused !== target) focused.blur();
    this.#committed = typed && !this.#typed ? this.#sentAt.get(typed) : undefined;
    this.#sliding = target.type === "range" ? target : null;
    if (this.#arrowed) this.backend.release();
    this.#arrowed = null;
  }

  /** @param {Control} target @param {KeyboardEvent} event */
  #keyDown(target, event) {
    const { key } = event;
    const isStepped = isNumberBox(target) && /^Arrow(Up|Down)/.test(key);
    const isSlid = target.type === "range" && /^(Arrow|Page|Home|End)/.test(key);
    if ((isStepped || isSlid) && target.dataset.do) this.#arrowed = target;
    else if (isTyped(target) && key !== "Tab") this.#arrowed = null;
    if (isStepped) {
      event.preventDefault();
      this.#step(target, key === "ArrowUp" ? 1 : -1);
    }
    // Leaving the field sends it, and gives Space and → back to the training.
    if (key === "Enter" && isNumberBox(target)) target.blur();

    const undoes = (event.ctrlKey || event.metaKey) && /^[zy]$/i.test(key);
    const takesBack = key === "Escape" || (undoes && isNumberBox(target));
    if (!(isTyped(target) && target.dataset.do && takesBack)) return;
    // These take back what was typed. In a box with nothing typed, they are the page's keys.
    if (undoes && target === this.#typed) event.stopPropagation();
    event.preventDefault();
    this.#typed = null;
    this.restore(target);
    if (target.ariaInvalid === "true") {
      this.backend.send({ ...message(target), value: this.store.values[target.dataset.field ?? ""] });
    }
    target.blur();
  }
}
