// Puts a page on screen. `line` is whatever answers its actions: Python, or a recording.
import { Bindings } from "./bindings.js";
import { Controls, attachKeys } from "./controls.js";
import { attachUndelivered, download } from "./downloads.js";
import { attachExercise } from "./exercise.js";
import { Figure } from "./figure.js";
import { attachEditorFocus } from "./focus.js";
import { attachPointer } from "./pointer.js";
import { attachTheme } from "./theme.js";

export async function mount(root, scene, store, line) {
  // A font cannot be declared inside a shadow root, and a canvas does not wait for one.
  for (const [family, data] of Object.entries(scene.fonts)) {
    document.fonts.add(await new FontFace(family, `url(${data})`, { weight: "400 700" }).load());
  }
  root.innerHTML = `<style>${scene.css}</style>${scene.markup}`;
  const app = root.querySelector(".app");

  const controls = new Controls(app, line, store, (field) => bindings.restore(field));
  const bindings = new Bindings(app, store, (field) => controls.isHeld(field));
  const figures = [...app.querySelectorAll("[data-picture]")].map(
    (box) => new Figure(box, scene.pictures[box.dataset.picture], store, scene.themes),
  );
  for (const figure of figures) {
    attachPointer(figure, store, line, app.querySelector("[role=tooltip]"));
    figure.box.closest(".card").querySelector("[data-save-image]").addEventListener("click", async () => {
      download(store, `${scene.lesson}-${figure.name}.png`, await figure.toImage());
    });
  }
  attachKeys(app, scene.owns_page ? document : app, line, store.signal);
  attachTheme(app, scene.owns_page, () => figures.forEach((figure) => figure.recolour()), store.signal);

  attachUndelivered(app, store);
  attachEditorFocus(app, store);
  attachExercise(app, store);
  store.on("tone", (colour) => {
    // Not on the whole page, all of which the browser would then restyle.
    for (const part of app.querySelectorAll(".card h2, .legend, .editor, .prose .unit")) part.style.setProperty("--unit", colour);
  });
  store.on("problem", (problem) => {
    // Beside a refused expression, every preset is a change.
    const presets = app.querySelector("[data-field=preset]");
    if (problem && presets) presets.value = "";
    app.querySelector("[aria-describedby=problem]")?.setAttribute("aria-invalid", Boolean(problem));
  });
  store.on("epoch", () => {
    app.classList.add("ready");
    if (scene.owns_page) document.querySelector("#waiting")?.remove();
  });
  app.addEventListener("click", ({ target }) => {
    const dismissed = target.closest("[data-dismiss]")?.dataset.dismiss;
    if (dismissed) store.apply({ [dismissed]: "", link: "" });
    for (const menu of app.querySelectorAll("details.menu[open]")) if (target.isConnected && !menu.contains(target)) menu.open = false;
  });
  app.addEventListener("keydown", (event) => {
    const menu = event.key === "Escape" && app.querySelector("details.menu[open]");
    if (!menu) return;
    event.stopPropagation(); // The selection stays.
    menu.open = false;
    menu.querySelector("summary").focus();
  });
  return app;
}
