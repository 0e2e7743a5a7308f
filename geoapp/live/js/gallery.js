// The gallery is plain HTML, and needs only its theme and its ticks.
import { showProgress } from "./exercise.js";
import { attachTheme } from "./theme.js";

attachTheme(document.querySelector(".app"), true, () => {});
window.addEventListener("pageshow", () => showProgress(document));
