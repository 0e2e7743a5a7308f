// How long the browser will keep work: asking it to keep it for good, and saying when it will not.
import { webStorage } from "geoapp/work/web-storage.js";

export const isFramed = window !== window.top;

/** A text that one page leaves for the next in this tab. @param {"news" | "file"} name @param {string} site */
export const forNextPage = (name, site) => webStorage("sessionStorage", `locker/${name} ${site}`);

/** Ask the browser not to clear this site's storage. Firefox asks its user, so a tab asks only once. */
export async function askToPersist() {
  const asked = webStorage("sessionStorage", "locker/asked to persist");
  if (asked.get()) return;
  asked.set("yes");
  await navigator.storage?.persist?.().catch(() => {});
}

/** What to tell a user whose browser forgets work by itself, or else nothing. Every browser on an
 * iPhone or iPad has Safari's engine, and names Apple as its vendor. */
export async function forgetfulness() {
  if (!navigator.vendor.startsWith("Apple")) return "";
  if (isFramed)
    return "Inside another site’s page, this browser may forget your work as soon as you quit it.";
  const isKept = await navigator.storage?.persisted?.().catch(() => false);
  return isKept ? "" : "This browser forgets your work if you stay away from this site for seven days.";
}

/** The file that the gallery left for this page to open, if any. It is given out only once.
 * @param {Database} database */
export async function takeLeftFile(database) {
  const left = forNextPage("file", database.site);
  const name = left.get();
  if (!name) return null;
  left.remove();
  const { file } = await database.facts();
  await database.note("file", null);
  return file ? new File([file], name) : null;
}
