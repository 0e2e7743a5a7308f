// Keeps one whole build of the browser edition, and serves its pages when the host does not.
// assets.js finds the other files in the cache by itself. A visitor's work is elsewhere, in IndexedDB.

const PATIENCE_MS = 2500; // For the host to say whether a page has changed.

const worker = /** @type {ServiceWorkerScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const openCache = () => caches.open(`geoapp ${scope}`); // Other sites may share the origin.

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") event.respondWith(page(request));
});

let turn = Promise.resolve();
worker.addEventListener("message", (event) => {
  const answer = (/** @type {string} */ text) => event.ports[0].postMessage(text);
  turn = turn
    .then(() => keep(event.data))
    .then(
      () => answer("kept"),
      () => answer("failed"), // The last whole build stays, and the next visit tries again.
    );
  event.waitUntil(turn);
});

/** The host is asked first, so that a link to a new exercise never meets an old build.
 * @param {Request} request */
async function page(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/?(index\.html)?$/, "/index.html");
  const kept = await openCache()
    .then((cache) => cache.match(address))
    .catch(() => null);
  if (!kept) return fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).then(
    (response) => (response.status < 500 ? response : kept),
    () => kept,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

/** The pages change only when all that they need is here, and the old files go only after that.
 * The `unused` assets are not fetched, but stay if an earlier visit used them.
 * @param {{ build: string, assets: Record<string, string>, pages: string[], unused?: string[] }} wanted */
async function keep({ build, assets, pages, unused = [] }) {
  const cache = await openCache();
  const at = (/** @type {string} */ name) => new URL(name, scope).href;

  /** @type {Map<string, Response>} */
  const newPages = new Map();
  for (const address of pages.map(at)) {
    if ((await (await cache.match(address))?.text())?.includes(build)) continue;
    const text = await (await fetch(address, { cache: "no-cache" })).text();
    if (!text.includes(build)) throw new Error("The host has another build by now.");
    newPages.set(address, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  }
  const present = (await cache.keys()).map((request) => request.url);
  for (const [name, integrity] of Object.entries(assets)) {
    if (present.includes(at(name)) || unused.includes(name)) continue;
    const add = (/** @type {RequestCache} */ how) =>
      cache.add(new Request(at(name), { integrity, cache: how }));
    await add("force-cache").catch(() => add("reload"));
  }
  for (const [address, response] of newPages) await cache.put(address, response);
  const needed = [...pages, ...Object.keys(assets)].map(at);
  for (const address of present) if (!needed.includes(address)) await cache.delete(address);
}
