// An exercise's hints.
import { findAll, targetOf } from "geoapp/dom.js";

/** @param {HTMLElement} app */
export function attachExercise(app) {
  app.addEventListener("click", (event) => {
    const target = targetOf(event);
    if (!target.matches("[data-hint]")) return;
    const [next, ...later] = findAll(app, ".hints > [hidden]");
    next.hidden = false;
    next.scrollIntoView({ block: "nearest" });
    target.textContent = "Another hint";
    target.hidden = !later.length;
  });
}
