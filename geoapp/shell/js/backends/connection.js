// Notices a lost connection, says so, and reloads once the server answers.
import { find, findAll } from "geoapp/page/dom.js";

const SILENCE = 6; // Seconds without a message. A sleeping laptop's socket dies without closing.
const TYPING_MS = 3000;

/** @param {HTMLElement} app @param {BokehObject} bokehDocument @param {Store} store
 * @param {LiveBackend} backend */
export function watchConnection(app, bokehDocument, store, backend) {
  let [silentFor, heard, closed] = [0, 0, false];
  /** @param {boolean} lost */
  const setLost = (lost) => {
    store.apply({ lost });
    for (const part of findAll(app, "[data-needs-python]")) part.inert = lost;
  };
  bokehDocument.on_event("connection_lost", () => setLost((closed = true)));
  window.addEventListener("offline", () => (silentFor = SILENCE - 1));
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  const listen = () => {
    if (heard === backend.heard) return;
    [silentFor, heard] = [0, backend.heard];
    if (store.values.lost && !closed) setLost(false);
  };
  store.watch(listen);

  let notBefore = 0;
  app.addEventListener("input", () => (notBefore = Math.max(notBefore, performance.now() + TYPING_MS)));
  const reload = () => {
    // Work that the browser could not keep would be gone, so then the user reloads, after saving.
    if (!store.values.lost || store.values.unkept || performance.now() < notBefore) return;
    // A second reload would cancel the first, which a server that the whole class rejoins answers slowly.
    notBefore = performance.now() + 30_000;
    location.reload();
  };

  // A page would start a session each time that it was asked for, so ask for a script instead.
  const script = find(document, "script[src*='bokeh']", HTMLScriptElement).src;
  setInterval(async () => {
    listen();
    if (document.hidden) return;
    if (!store.values.lost && backend.handled && ++silentFor > SILENCE) setLost(true);
    if (!store.values.lost) return silentFor > 1 && backend.handled && backend.send({ do: "ping" });
    /** @type {RequestInit} */
    const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000) };
    const answer = await fetch(script, options).catch(() => null);
    // A server that was only busy sends its frame right after this answer.
    if (answer?.ok) setTimeout(reload, closed ? 0 : 500);
  }, 1000);
}
