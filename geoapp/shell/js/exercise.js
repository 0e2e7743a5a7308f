// An exercise's hints, and the replies to its questions.
import { findAll, focusedIn, targetOf } from "geoapp/dom.js";

/** @param {HTMLElement} app @param {Store} store @param {Backend} backend */
export function attachExercise(app, store, backend) {
  app.addEventListener("click", (event) => {
    const target = targetOf(event);
    if (!target.matches("[data-hint]")) return;
    const [next, ...later] = findAll(app, ".hints > [hidden]");
    next.hidden = false;
    next.scrollIntoView({ block: "nearest" });
    target.textContent = "Another hint";
    target.hidden = !later.length;
  });
  attachQuestions(app, store, backend);
}

/** @param {HTMLElement} app @param {Store} store @param {Backend} backend */
function attachQuestions(app, store, backend) {
  /** @type {Action | null} */
  let unfinished = null;
  let isPressed = false; // A response takes room, and must not move what is being clicked.
  function finish() {
    if (!unfinished || isPressed) return;
    backend.send(unfinished);
    unfinished = null;
  }
  app.addEventListener("input", (event) => {
    const { dataset, value } = targetOf(event);
    if (!dataset.reply) return;
    unfinished = { do: "reply", name: dataset.reply, value };
    backend.send({ ...unfinished, typing: true });
  });
  app.addEventListener("focusout", finish);
  app.addEventListener("keydown", (event) => event.key === "Enter" && finish());
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    const notePress = () => {
      isPressed = type === "pointerdown";
      if (focusedIn(app)?.dataset.reply !== unfinished?.name) finish();
    };
    window.addEventListener(type, notePress, { capture: true, signal: store.signal });
  }

  store.watch((frame) => {
    if (!["reply_states", "replies", "exercise", "step_text"].some((key) => key in frame)) return;
    const { replies = {}, reply_states: states = {} } = store.values;
    for (const choice of findAll(app, "[data-do=reply]"))
      choice.ariaPressed = String(replies[choice.dataset.name ?? ""] === choice.dataset.value);
    for (const field of findAll(app, "[data-reply]"))
      field.ariaInvalid = String(states[field.dataset.reply ?? ""] === "faulty");
  });
}
