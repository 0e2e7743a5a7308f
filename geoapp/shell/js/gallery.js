// The gallery is plain HTML, and needs only its theme and what the browser has kept.
import { find } from "geoapp/dom.js";
import { attachRecent } from "geoapp/recent.js";
import { attachTheme } from "geoapp/theme.js";

const app = find(document, ".app");
attachTheme(app, true, () => {});
attachRecent(app);
