// The gallery is plain HTML, and needs only its theme.
import { attachTheme } from "./theme.js";

attachTheme(document.querySelector(".app"), true, () => {});
