// An exercise's hints, and the replies to its questions.
import { findAll, targetOf } from "geoapp/dom.js";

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
  let isUnfinished = false;
  /** @param {Event} event @param {boolean} typing */
  function send(event, typing) {
    const { dataset, value } = targetOf(event);
    if (!dataset.reply || !(typing || isUnfinished)) return;
    isUnfinished = typing;
    backend.send({ do: "reply", name: dataset.reply, value, typing });
  }
  app.addEventListener("input", (event) => send(event, true));
  app.addEventListener("focusout", (event) => send(event, false));
  app.addEventListener("keydown", (event) => event.key === "Enter" && send(event, false));

  store.watch((frame) => {
    if (!["reply_states", "replies", "exercise", "step_text"].some((key) => key in frame)) return;
    const { replies = {}, reply_states: states = {} } = store.values;
    for (const choice of findAll(app, "[data-do=reply]"))
      choice.ariaPressed = String(replies[choice.dataset.name ?? ""] === choice.dataset.value);
    for (const field of findAll(app, "[data-reply]"))
      field.ariaInvalid = String(states[field.dataset.reply ?? ""] === "faulty");
  });
}
