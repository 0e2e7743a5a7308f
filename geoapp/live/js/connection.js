// Notices a lost connection, says so, and reloads once the server answers.

const SILENCE = 6; // Seconds without a message. A sleeping laptop's socket dies without closing.
const TYPING_MS = 3000;

export function watchConnection(app, bokehDocument, store, line) {
  let [silentFor, heard, closed] = [0, 0, false];
  const setLost = (lost) => {
    store.apply({ lost });
    for (const part of app.querySelectorAll("[data-needs-line]")) part.inert = lost;
  };
  bokehDocument.on_event("connection_lost", () => setLost((closed = true)));
  window.addEventListener("offline", () => (silentFor = SILENCE - 1));
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  const listen = () => {
    if (heard === line.heard) return;
    [silentFor, heard] = [0, line.heard];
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
  const script = document.querySelector("script[src*='bokeh']").src;
  setInterval(async () => {
    listen();
    if (document.hidden) return;
    if (!store.values.lost && line.handled && ++silentFor > SILENCE) setLost(true);
    if (!store.values.lost) return silentFor > 1 && line.handled && line.send({ do: "ping" });
    const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000) };
    const answer = await fetch(script, options).catch(() => null);
    // A server that was only busy sends its frame right after this answer.
    if (answer?.ok) setTimeout(reload, closed ? 0 : 500);
  }, 1000);
}
