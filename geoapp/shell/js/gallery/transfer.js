// Moves work from a course page's frame to the site's own tab.
// Browsers give a frame on another site a storage of its own, so the two windows pass the work by message.

import { find } from "geoapp/page/dom.js";
import { chosenAt } from "geoapp/work/current-work.js";
import { forgetfulness, isFramed, newsForGallery } from "geoapp/work/storage.js";
import { replacePlace } from "geoapp/work/tab-history.js";

const FROM_FRAME = "#from-frame";
const BY_FILE = "Download your work there, and open the file in the site’s own tab.";

/** @typedef {{ works: [StoredRecord, Parts][], facts: Record<string, unknown> }} Parcel All that a site keeps. */

/** `changed()` is called when work has arrived.
 * @param {HTMLElement} app @param {Database} database @param {() => void} changed @param {AbortSignal} [signal] */
export async function attachTransfer(app, database, changed, signal) {
  const box = find(app, ".storage");
  const tell = (/** @type {string} */ text) => (find(box, "[data-news]").textContent = text);
  const news = newsForGallery(database.site);
  tell(news.get() ?? "");
  news.remove();

  find(box, "[data-framed]").hidden = !isFramed;
  find(box, "[data-framed] button").addEventListener("click", () => sendToTab(database, tell, signal));
  if (location.hash === FROM_FRAME) {
    replacePlace(null, location.pathname);
    receiveFromFrame(database, tell, signal).then(changed);
  }

  const warning = await forgetfulness();
  find(box, "[data-forgetful] span").textContent = warning;
  find(box, "[data-forgetful]").hidden = !warning;
}

/** The next message from that window, if it shows this site's origin.
 * @param {Window} other @param {AbortSignal} [signal] @returns {Promise<unknown>} */
function messageFrom(other, signal) {
  return new Promise((resolve) => {
    const hear = (/** @type {MessageEvent} */ { source, origin, data }) => {
      if (source === other && origin === location.origin && data?.geoapp) resolve(data.geoapp);
    };
    window.addEventListener("message", hear, { signal });
  });
}

/** @param {Database} database @param {(text: string) => void} tell @param {AbortSignal} [signal] */
async function sendToTab(database, tell, signal) {
  const tab = window.open(new URL(database.site + FROM_FRAME, location.href));
  if (!tab)
    return tell("The page around this one forbids new tabs. Download your work, and open the file in one.");
  await messageFrom(tab, signal);
  const [records, facts] = await Promise.all([database.works(), database.facts()]);
  const works = await Promise.all(records.map(async (each) => [each, await database.parts(each.id)]));
  tab.postMessage({ geoapp: { works, facts } }, location.origin);
  tell("A copy of your work has gone to the new tab. Go on there: what you do here stays here.");
}

/** @param {Database} database @param {(text: string) => void} tell @param {AbortSignal} [signal] */
async function receiveFromFrame(database, tell, signal) {
  tell(`Your work has not arrived from the course page. ${BY_FILE}`);
  if (!window.opener) return;
  window.opener.postMessage({ geoapp: "ready" }, location.origin);
  const parcel = /** @type {Parcel} */ (await messageFrom(window.opener, signal));
  await merge(database, parcel).then(
    () => tell("Your work from the course page is here. Go on in this tab."),
    () => tell(`This tab could not store the work from the course page. ${BY_FILE}`),
  );
}

/** Add what is new, and write over no work. Of two pieces, the one chosen later goes on counting.
 * @param {Database} database @param {Parcel} parcel */
async function merge(database, { works, facts }) {
  const known = new Set((await database.works()).map(({ id }) => id));
  for (const [record, parts] of works) {
    const id = `${record.id}_${record.time.toString(36)}`; // The same each time that it is brought unchanged.
    // A frame on the same site shares this storage, so that its own ids are known here.
    if (!known.has(id) && !known.has(record.id))
      await database.put({ ...record, id, chosen: chosenAt(record) }, parts);
  }
  for (const [name, value] of Object.entries(facts)) await database.note(name, value);
}
