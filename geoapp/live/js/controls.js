// Buttons and fields. Each names the action that it sends: data-do="step", or data-do="set" with
// data-name="seed". What the action does, and whether its value is allowed, is up to Python.

const isTyped = (element) => element.matches?.("input[type=text], input[type=number], textarea");

function message(element) {
  const { do: action, name, value } = element.dataset;
  if (!element.matches("input, select, textarea")) return { do: action, name, value };
  if (element.matches("[data-bits] *")) {
    const checked = element.closest("[data-bits]").querySelectorAll(":checked");
    return { do: action, value: [...checked].reduce((sum, bit) => sum + Number(bit.value), 0) };
  }
  if (element.type === "checkbox") return { do: action, name, value: element.checked };
  const scaled = "log" in element.dataset ? (10 ** element.value).toPrecision(2) : element.value;
  return { do: action, name, value: scaled };
}

export class Controls {
  #sentAt = new WeakMap();
  #sliding = null;
  #arrowed = null; // The field in which an arrow key was pressed last.
  #typed = null; // The field that holds text which has not been sent.
  #committed; // The number of the action that a press sent, by leaving a field.

  /** `restore(field)` is called for a field that should show the lesson's value again. */
  constructor(app, line, store, restore) {
    Object.assign(this, { app, line, store, restore });
    const listen = (type, listener) => app.addEventListener(type, listener);

    app.addEventListener("pointerdown", ({ target }) => this.#press(target), { capture: true });
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, () => (this.#sliding = null), { signal: store.signal });
    listen("click", ({ target, detail }) => {
      const button = target.closest("button[data-do]");
      if (button) line.send({ ...message(button), after: detail ? this.#committed : undefined });
    });
    listen("submit", (event) => {
      event.preventDefault();
      const fields = new FormData(event.target);
      const sure = event.submitter?.name === "sure";
      line.send({ ...message(event.target), value: fields.get("value"), inputs: fields.getAll("inputs"), sure });
    });
    listen("input", ({ target }) => {
      if (!target.dataset.do) return;
      if (target.type === "range" || target === this.#arrowed) this.#send(target, "stream");
      else if (isTyped(target)) this.#typed = target;
    });
    listen("change", ({ target }) => {
      // All that the arrow keys do in one field is one gesture, and so one step to undo.
      if (!target.dataset.do || target === this.#arrowed) return;
      if (target.type === "range") line.release();
      else if (!isTyped(target) || target === this.#typed) this.#send(target, "send");
      // A preset replaces a refused expression, even if the lesson's own does not change.
      if (target.dataset.field === "preset") restore(target.previousElementSibling);
    });
    listen("keydown", (event) => this.#keyDown(event));
    listen("keyup", ({ target }) => target === this.#arrowed && line.send({ do: "ping" }));
    listen("focusout", ({ target }) => {
      if (target === this.#arrowed) line.release();
      else if (isTyped(target) && target.dataset.do) line.send({ do: "ping" });
      this.#arrowed = null;
    });
  }

  /** A frame must not overwrite what is being typed or slid, nor undo a value still on its way. */
  isHeld(field) {
    const typing = isTyped(field) && field.matches(":focus") && !("keeps" in field.dataset);
    return typing || field === this.#sliding || (this.#sentAt.get(field) ?? 0) > this.line.handled;
  }

  #send(field, how) {
    this.line[how](message(field));
    this.#typed = null;
    this.#sentAt.set(field, this.line.sent);
    if (field.dataset.field && !("keeps" in field.dataset)) this.restore(field);
  }

  /** A touch leaves the focus where it was, and a number typed there would be sent after the drag. */
  #press(target) {
    const focused = this.app.getRootNode().activeElement;
    const typed = this.#typed;
    if (focused?.dataset.do && isTyped(focused) && focused !== target) focused.blur();
    this.#committed = typed && !this.#typed ? this.#sentAt.get(typed) : undefined;
    this.#sliding = target.type === "range" ? target : null;
    if (this.#arrowed) this.line.release();
    this.#arrowed = null;
  }

  #keyDown(event) {
    const { target, key } = event;
    const steps = target.type === "range" ? /^(Arrow|Page|Home|End)/ : target.type === "number" ? /^Arrow(Up|Down)/ : null;
    if (steps?.test(key) && target.dataset.do) this.#arrowed = target;
    else if (isTyped(target) && key !== "Tab") this.#arrowed = null;
    // Leaving the field sends it, and gives Space and → back to the training.
    if (key === "Enter" && target.type === "number") target.blur();

    const undoes = (event.ctrlKey || event.metaKey) && /^[zy]$/i.test(key);
    if (!(isTyped(target) && target.dataset.do) || !(key === "Escape" || (undoes && target.type === "number"))) return;
    // These take back what was typed. In a box with nothing typed, they are the page's keys.
    if (undoes && target === this.#typed) event.stopPropagation();
    event.preventDefault();
    this.#typed = null;
    this.restore(target);
    if (target.ariaInvalid === "true") this.line.send({ ...message(target), value: this.store.values[target.dataset.field] });
    target.blur();
  }
}

/** Space trains and pauses, → steps, ← rewinds, Escape deselects, and Ctrl+Z undoes. */
export function attachKeys(app, listenOn, line, signal) {
  let clicked = null;
  app.addEventListener("pointerdown", ({ target }) => {
    clicked = target.closest("button, summary, select, input") ?? target.closest("label")?.control;
  });

  listenOn.addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    if (event.key === "Tab") clicked = null;
    if ((isTyped(target) && target.matches(":focus")) || event.altKey || target.closest?.("dialog")) return;
    // A control reached with Tab keeps its own keys. One that was only clicked does not.
    const ownsKeys = (selector) => target.matches?.(selector) && target !== clicked;
    const key = event.key.toLowerCase();
    let action = null;
    if (event.ctrlKey || event.metaKey) action = key === "y" ? "redo" : key !== "z" ? null : event.shiftKey ? "redo" : "undo";
    else if (key === " " && !ownsKeys("button, summary, select, [type=checkbox]")) action = "toggle";
    else if (key === "arrowright" && !target.matches?.("[type=range]") && !ownsKeys("select, .scrolls")) action = "step";
    else if (key === "arrowleft" && !target.matches?.("[type=range]") && !ownsKeys("select, .scrolls")) action = "back";
    else if (key === "escape") action = "select";
    if (!action || !line.accepts({ do: action, value: "" })) return;
    event.preventDefault();
    if (!(event.repeat && action === "toggle")) line.send({ do: action, value: "" });
  }, { signal });
  // Some browsers press a focused button when Space comes up, whatever happened when it went down.
  listenOn.addEventListener("keyup", (event) => {
    const [target] = event.composedPath();
    if (event.key === " " && target === clicked && !isTyped(target)) event.preventDefault();
  }, { signal });
}
