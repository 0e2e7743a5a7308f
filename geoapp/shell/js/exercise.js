// An exercise's hints, and keeping its editor in view.
import { find, findAll, targetOf } from "geoapp/dom.js";

/** @param {HTMLElement} app @param {Store} store */
export function attachExercise(app, store) {
  // The prompt can push the editor off a small screen. Nothing may move under a drag, though.
  store.on("selection", (part) => {
    if (!part || !store.values.exercise || app.querySelector(".picture:active")) return;
    find(app, ".editor").scrollIntoView({ block: "nearest" });
  });
  app.addEventListener("click", (event) => {
    const target = targetOf(event);
    if (!target.matches("[data-hint]")) return;
    const [next, ...later] = findAll(app, ".hints > [hidden]");
    next.hidden = false;
    target.textContent = "Another hint";
    target.hidden = !later.length;
  });
}
