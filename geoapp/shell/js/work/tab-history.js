// The only module that writes to the tab's history. Safari throws at the 101st write within 10
// seconds, or in older versions 30, and other browsers drop theirs after 200.

const BURST = 20; // Writes that are made at once.
const PAUSE_MS = 500; // Between those that follow. With the burst, that makes 80 in 30 seconds.

/** @typedef {{ work: string | null } | null} PlaceState */

/** @type {{ state: PlaceState, address: string } | null} */
let waiting = null;
let restedAt = 0; // When a whole burst is allowed again.
let timer = 0;

function countWrite() {
  restedAt = Math.max(restedAt, performance.now()) + PAUSE_MS;
}

/** Change this place in the history. Of many changes in a hurry, the last is written a moment later.
 * @param {PlaceState} state @param {string} address */
export function replacePlace(state, address) {
  const isThere =
    history.state?.work === state?.work && new URL(address, location.href).href === location.href;
  waiting = isThere ? null : { state, address };
  const delay = restedAt - performance.now() - BURST * PAUSE_MS;
  clearTimeout(timer);
  if (delay > 0) timer = setTimeout(settlePlace, delay);
  else settlePlace();
}

/** Write a change that is still waiting, before the page leaves this place. */
export function settlePlace() {
  if (!waiting) return;
  const { state, address } = waiting;
  waiting = null;
  countWrite();
  history.replaceState(state, "", address);
}

/** Go on to a new place, with this address or the same one.
 * @param {PlaceState} state @param {string} [address] */
export function pushPlace(state, address) {
  settlePlace();
  countWrite();
  history.pushState(state, "", address);
}

// After Back or Forward, the change would land on another place.
window.addEventListener("popstate", () => (waiting = null));
