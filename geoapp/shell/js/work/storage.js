// How long the browser will keep work: asking it to keep it for good, and saying when it will not.
import { webStorage } from "geoapp/work/web-storage.js";

export const isFramed = window !== window.top;

/** A text that a lesson's page leaves for the gallery in this tab. @param {string} site */
export const newsForGallery = (site) => webStorage("sessionStorage", `locker/news ${site}`);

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
