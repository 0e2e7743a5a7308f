// Has the browser keep the whole site, so that the next visit needs no network.

/** There is no service worker over plain http or in a sandboxed frame, and the site works without.
 * @param {URL} root @param {Plan} plan @param {Set<string>} data The lessons' files that are in use. */
export async function keepOffline(root, plan, data) {
  try {
    const script = new URL(plan.service_worker, root).href;
    const present = await navigator.serviceWorker.getRegistration(root);
    const isHere = present?.scope === root.href && present.active;
    if (isHere && present.active?.scriptURL !== script) return; // The host has one of its own.
    const { active, waiting, installing } = isHere ? present : await navigator.serviceWorker.register(script);
    const pages = Object.keys(plan.pages).map((slug) => (slug ? `${slug}/index.html` : "index.html"));
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => (document.documentElement.dataset.offline = data);
    const unused = Object.entries(plan.python.data).flatMap(([name, file]) => (data.has(name) ? [] : file));
    const wanted = { build: plan.build, assets: plan.assets, pages, unused };
    delete document.documentElement.dataset.offline;
    (active ?? waiting ?? installing)?.postMessage(wanted, [port2]);
  } catch {}
}
