// An exercise's hints, and the replies to its questions.

import { attachGrids, replyOf } from "geoapp/coursework/grids.js";
import { findAll, focusedIn, targetOf } from "geoapp/page/dom.js";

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
  attachGrids(app, store, backend);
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
    const box = targetOf(event);
    if (!box.dataset.reply) return;
    unfinished = { do: "reply", name: box.dataset.reply, value: replyOf(box) };
    backend.send({ ...unfinished, typing: true });
  });
  // A move from one box of a grid to another does not finish its reply.
  app.addEventListener("focusout", ({ relatedTarget: next }) => {
    if (!(next instanceof HTMLElement && next.dataset.reply === unfinished?.name)) finish();
  });
  app.addEventListener("keydown", (event) => event.key === "Enter" && !event.defaultPrevented && finish());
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
