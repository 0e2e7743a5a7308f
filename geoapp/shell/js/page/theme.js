// Light or dark: the visitor's choice if they made one, and otherwise their system's.
import { webStorage } from "geoapp/work/web-storage.js";

/** @param {HTMLElement} app @param {boolean} ownsPage @param {() => void} changed
 * @param {AbortSignal} [signal] */
export function attachTheme(app, ownsPage, changed, signal) {
  const chosen = webStorage("localStorage", "theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {string} theme */
  const apply = (theme) => {
    app.dataset.theme = theme;
    if (ownsPage) document.documentElement.dataset.theme = theme;
    changed();
  };
  const follow = () => apply(chosen.get() ?? (system.matches ? "dark" : "light"));
  system.addEventListener("change", follow, { signal });
  app.querySelector("[data-switch-theme]")?.addEventListener("click", () => {
    const other = app.dataset.theme === "dark" ? "light" : "dark";
    apply(other);
    chosen.set(other);
  });
  follow();
}
