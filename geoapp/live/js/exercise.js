// What the browser remembers of exercises: which were passed, and what the student has typed.
import { shelf } from "./shelf.js";

export function attachExercise(app, store) {
  const shelfOf = (field) => shelf(field.name === "value" ? "localStorage" : "sessionStorage");
  store.on("passed", (name) => name && shelf("localStorage").set(`passed/${name}`, "yes"));
  store.on("exercise", () => {
    for (const field of app.querySelectorAll("[data-remember]")) field.value = shelfOf(field).get(field.dataset.remember) ?? "";
  });
  // The prompt can push the editor off a small screen. Nothing may move under a drag, though.
  store.on("selection", (part) => {
    if (!part || !store.values.exercise || app.querySelector(".picture:active")) return;
    app.querySelector(".editor").scrollIntoView({ block: "nearest" });
  });
  app.addEventListener("input", ({ target }) => target.dataset.remember && shelfOf(target).set(target.dataset.remember, target.value));
  app.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-hint]")) return;
    const [next, ...later] = app.querySelectorAll(".hints > [hidden]");
    next.hidden = false;
    target.textContent = "Another hint";
    target.hidden = !later.length;
  });
}

/** Tick off the gallery's exercises. */
export function showProgress(root) {
  const links = [...root.querySelectorAll("[data-exercise]")];
  const passed = links.filter((link) => link.classList.toggle("passed", Boolean(shelf("localStorage").get(`passed/${link.dataset.exercise}`))));
  if (links.length) root.querySelector("[data-progress]").textContent = `${passed.length} of ${links.length} done`;
}
