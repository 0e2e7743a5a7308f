// The gallery is plain HTML, and needs only its theme and what the browser has kept.

import { attachRecent } from "geoapp/gallery/recent.js";
import { find } from "geoapp/page/dom.js";
import { attachTheme } from "geoapp/page/theme.js";

const app = find(document, ".app");
attachTheme(app, true, () => {});
attachRecent(app);
