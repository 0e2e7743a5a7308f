// Puts a page on screen. `backend` is whatever answers its actions: Python, or a recording.

import { attachExercise } from "geoapp/coursework/exercise.js";
import { attachTour } from "geoapp/coursework/tour.js";
import { attachUndelivered, download } from "geoapp/files/downloads.js";
import { Bindings } from "geoapp/page/bindings.js";
import { attachCards } from "geoapp/page/cards.js";
import { Controls } from "geoapp/page/controls.js";
import { closest, find, findAll, targetOf } from "geoapp/page/dom.js";
import { attachEnlarging } from "geoapp/page/enlarge.js";
import { attachFocus } from "geoapp/page/focus.js";
import { attachKeys } from "geoapp/page/keys.js";
import { attachTheme } from "geoapp/page/theme.js";
import { Figure } from "geoapp/pictures/figure.js";
import { toImage } from "geoapp/pictures/images.js";
import { attachPointer } from "geoapp/pictures/pointer.js";

/** @param {HTMLElement} root @param {Scene} scene @param {Store} store @param {Backend} backend */
export async function mount(root, scene, store, backend) {
  // A font cannot be declared inside a shadow root, and a canvas does not wait for one.
  for (const [family, data] of Object.entries(scene.fonts)) {
    document.fonts.add(await new FontFace(family, `url(${data})`, { weight: "400 700" }).load());
  }
  root.innerHTML = `<style>${scene.css}</style>${scene.markup}`;
  const app = find(root, ".app");

  /** @type {Controls} */
  const controls = new Controls(app, backend, store, (field) => bindings.restore(field));
  const bindings = new Bindings(app, store, (field) => controls.isHeld(field));
  const figures = findAll(app, "[data-picture]").map(
    (box) => new Figure(box, scene.pictures[box.dataset.picture ?? ""], store, scene.themes),
  );
  for (const figure of figures) {
    attachPointer(figure, store, backend, find(app, "[role=tooltip]"));
    figure.box
      .closest(".card")
      ?.querySelector("[data-save-image]")
      ?.addEventListener("click", async () => {
        download(store, `${scene.lesson}-${figure.name}.png`, await toImage(figure, app, scene));
      });
  }
  attachKeys(app, scene.owns_page ? document : app, backend, store);
  const recolour = () => {
    for (const figure of figures) figure.recolour();
  };
  attachTheme(app, scene.owns_page, recolour, store.signal);

  attachCards(app, store);
  attachEnlarging(app, scene.owns_page ? document : app, store);
  attachTour(app, store, figures);
  attachUndelivered(app, store);
  attachFocus(app, store);
  attachExercise(app, store, backend);
  store.on("tone", (colour) => {
    // Not on the whole page, all of which the browser would then restyle.
    for (const part of findAll(app, ".card h2, .legend, [data-card=editor], .prose .unit")) {
      part.style.setProperty("--unit", colour);
    }
  });
  store.on("problem", (problem) => {
    // Beside a refused expression, every preset is a change.
    const presets = app.querySelector("[data-field=preset]");
    if (problem && presets instanceof HTMLSelectElement) presets.value = "";
    app.querySelector("[aria-describedby=problem]")?.setAttribute("aria-invalid", String(Boolean(problem)));
  });
  store.on("epoch", () => {
    app.classList.add("ready");
    if (scene.owns_page) document.querySelector("#waiting")?.remove();
  });
  const openMenus = () => findAll(app, "details.menu[open]", HTMLDetailsElement);
  app.addEventListener("click", (event) => {
    const target = targetOf(event);
    const dismissed = closest(event, "[data-dismiss]")?.dataset.dismiss;
    if (dismissed) store.apply({ [dismissed]: "", link: "" });
    for (const menu of openMenus()) if (target.isConnected && !menu.contains(target)) menu.open = false;
    const finished = closest(event, "[data-close-menu]")?.closest("details");
    if (finished) closeMenu(finished);
  });
  app.addEventListener("keydown", (event) => {
    const menu = event.key === "Escape" && openMenus()[0];
    if (!menu) return;
    event.stopPropagation(); // The selection stays.
    closeMenu(menu);
  });
  return app;
}

/** @param {HTMLDetailsElement} menu */
function closeMenu(menu) {
  menu.open = false;
  find(menu, "summary").focus();
}
