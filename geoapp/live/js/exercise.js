// An exercise's hints, and keeping its editor in view.

export function attachExercise(app, store) {
  // The prompt can push the editor off a small screen. Nothing may move under a drag, though.
  store.on("selection", (part) => {
    if (!part || !store.values.exercise || app.querySelector(".picture:active")) return;
    app.querySelector(".editor").scrollIntoView({ block: "nearest" });
  });
  app.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-hint]")) return;
    const [next, ...later] = app.querySelectorAll(".hints > [hidden]");
    next.hidden = false;
    target.textContent = "Another hint";
    target.hidden = !later.length;
  });
}
