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

  /** `restore(field)` is called for a field that should show the lesson's value again. */
  constructor(app, line, restore, signal) {
    this.line = line;
    const note = (field) => {
      this.#sentAt.set(field, line.sent);
      if (field.dataset.field && !("keeps" in field.dataset)) restore(field);
    };

    app.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-do]");
      if (button) line.send(message(button));
    });
    app.addEventListener("submit", (event) => {
      event.preventDefault();
      const fields = new FormData(event.target);
      line.send({ ...message(event.target), value: fields.get("value"), inputs: fields.getAll("inputs") });
    });
    app.addEventListener("pointerdown", ({ target }) => (this.#sliding = target.type === "range" ? target : null));
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, () => (this.#sliding = null), { signal });
    app.addEventListener("input", ({ target }) => {
      if (target.type !== "range" || !target.dataset.do) return;
      line.stream(message(target));
      note(target);
    });
    app.addEventListener("change", ({ target }) => {
      if (!target.dataset.do) return;
      if (target.type === "range") line.release();
      else line.send(message(target));
      note(target);
      // A preset replaces a refused expression, even if the lesson's own does not change.
      if (target.dataset.field === "preset") restore(target.previousElementSibling);
    });
    app.addEventListener("keydown", ({ target, key }) => {
      // Leaving the field sends it, and gives Space and → back to the training.
      if (key === "Enter" && target.matches("input[type=number]")) target.blur();
    });
    app.addEventListener("focusout", ({ target }) => isTyped(target) && line.send({ do: "ping" }));
  }

  /** A frame must not overwrite what is being typed or slid, nor undo a value still on its way. */
  isHeld(field) {
    const typing = isTyped(field) && field.matches(":focus") && !("keeps" in field.dataset);
    return typing || field === this.#sliding || (this.#sentAt.get(field) ?? 0) > this.line.handled;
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
    if (isTyped(target) || event.altKey || target.closest?.("dialog")) return;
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
