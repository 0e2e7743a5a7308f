// Notices a lost connection, says so, and reloads once the server answers. The tab has the run.

const SILENCE = 6; // Seconds without a frame. A sleeping laptop's socket dies without closing.

export function watchConnection(app, bokehDocument, store, line) {
  let silentFor = 0;
  let lost = false;
  const setLost = (value) => {
    lost = value;
    store.apply({ lost });
    for (const part of app.querySelectorAll("[data-needs-line]")) part.inert = lost;
  };
  let closed = false;
  bokehDocument.on_event("connection_lost", () => setLost((closed = true)));
  window.addEventListener("offline", () => (silentFor = SILENCE - 1));
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  store.watch((frame) => {
    if ("lost" in frame) return;
    silentFor = 0;
    if (lost && !closed) setLost(false);
  });

  // A page would start a session each time that it was asked for, so ask for a script instead.
  const script = document.querySelector("script[src*='bokeh']").src;
  let reloadedAt = -Infinity;
  const reload = () => {
    // A second reload would cancel the first, which a server that the whole class rejoins answers slowly.
    if (!lost || performance.now() - reloadedAt < 30_000) return;
    reloadedAt = performance.now();
    location.reload();
  };
  setInterval(async () => {
    if (document.hidden) return;
    if (!lost && line.handled && ++silentFor > SILENCE) setLost(true);
    if (!lost) return silentFor > 1 && line.handled && line.send({ do: "ping" });
    const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000) };
    const answer = await fetch(script, options).catch(() => null);
    // A server that was only busy sends its frame right after this answer.
    if (answer?.ok) setTimeout(reload, closed ? 0 : 500);
  }, 1000);
}
