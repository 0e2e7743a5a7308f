// Puts a page on screen. `line` is whatever answers its actions: Python, or a recording.
import { Bindings } from "./bindings.js";
import { Controls, attachKeys } from "./controls.js";
import { attachExercise } from "./exercise.js";
import { Figure } from "./figure.js";
import { attachEditorFocus } from "./focus.js";
import { attachPointer } from "./pointer.js";
import { attachTheme } from "./theme.js";

export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([content])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function mount(root, scene, store, line) {
  // A font cannot be declared inside a shadow root, and a canvas does not wait for one.
  for (const [family, data] of Object.entries(scene.fonts)) {
    document.fonts.add(await new FontFace(family, `url(${data})`, { weight: "400 700" }).load());
  }
  root.innerHTML = `<style>${scene.css}</style>${scene.markup}`;
  const app = root.querySelector(".app");

  const controls = new Controls(app, line, (field) => bindings.restore(field), store.signal);
  const bindings = new Bindings(app, store, (field) => controls.isHeld(field));
  const figures = [...app.querySelectorAll("[data-picture]")].map(
    (box) => new Figure(box, scene.pictures[box.dataset.picture], store, scene.themes),
  );
  for (const figure of figures) {
    attachPointer(figure, store, line, app.querySelector("[role=tooltip]"));
    figure.box.closest(".card").querySelector("[data-save-image]").addEventListener("click", async () => {
      download(`${scene.lesson}-${figure.name}.png`, await figure.toImage());
    });
  }
  attachKeys(app, scene.owns_page ? document : app, line, store.signal);
  attachTheme(app, scene.owns_page, () => figures.forEach((figure) => figure.recolour()), store.signal);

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
  });
  store.on("epoch", () => {
    app.classList.add("ready");
    if (scene.owns_page) document.querySelector("#waiting")?.remove();
  });
  app.addEventListener("click", ({ target }) => {
    if (target.closest("[data-dismiss]")) store.apply({ notice: "", link: "" });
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
