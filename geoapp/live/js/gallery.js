// The gallery is plain HTML, and needs only its theme and what the browser has kept.
import { attachRecent } from "./recent.js";
import { attachTheme } from "./theme.js";

attachTheme(document.querySelector(".app"), true, () => {});
attachRecent(document.querySelector(".app"));
