// The browser edition's entry point. Pages take turns in one document, so Python starts only once.

import { fetchAsset } from "geoapp/assets.js";
import { closest, find, findAll } from "geoapp/dom.js";
import { unpack } from "geoapp/frames.js";
import { Keeping } from "geoapp/keeping.js";
import { mountLive } from "geoapp/live-app.js";
import { pushPlace, replacePlace } from "geoapp/places.js";
import { Python } from "geoapp/python.js";
import { attachRecent } from "geoapp/recent.js";
import { Store } from "geoapp/store.js";
import { attachTheme } from "geoapp/theme.js";

class Site {
  /** @type {string | null} */
  #slug = null; // The gallery's is empty.
  /** @type {string | null} */
  #query = null; // As it was when the page opened. A lesson then keeps its settings there.
  /** @type {Store | null} */
  #store = null;
  /** @type {Promise<unknown> | null} */
  #bokeh = null;
  #hasFonts = false;

  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.root = new URL(plan.root, location.href);
    this.python = new Python(this.root, plan, find(document, "#loading"));
    find(document, ".notices a", HTMLAnchorElement).href = new URL(plan.notices, this.root).href;
    document.addEventListener("click", (event) => this.#follow(event));
    window.addEventListener("popstate", () => this.#isShown(location) || this.#swap());
  }

  /** Show the page that the address names, in place of any other. */
  async show() {
    this.#store?.close();
    const store = (this.#store = new Store());
    const slug = (this.#slug = this.#slugOf(location));
    this.#query = location.search;
    const page = this.plan.pages[slug ?? ""];
    const pages = find(document, "#pages");
    const box = pages.appendChild(document.createElement("div"));
    await (slug ? this.#showLesson(box, page, store, slug) : this.#showGallery(box, page, store));
    if (store.signal.aborted) return box.remove();
    while (box.previousSibling) box.previousSibling.remove();
    document.title = page.title;
    document.getElementById("waiting")?.remove();
  }

  /** @param {string} address */
  go(address) {
    pushPlace(null, address);
    this.#swap();
  }

  /** If the page's files have gone, a newer build has replaced them, and a reload gets that. */
  #swap() {
    this.show().then(
      () => scrollTo(0, 0),
      () => location.reload(),
    );
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    const link = closest(event, "a[href]");
    if (
      !(link instanceof HTMLAnchorElement) ||
      link.target ||
      link.download ||
      event.ctrlKey ||
      event.metaKey ||
      event.shiftKey ||
      event.altKey
    )
      return;
    if (this.#slugOf(link) === null || (link.hash && this.#isShown(link))) return;
    event.preventDefault();
    this.go(link.href);
  }

  /** Whether an address differs from that of the page on show only in what follows the #.
   * @param {Location | HTMLAnchorElement} address */
  #isShown(address) {
    return (
      this.#slugOf(address) === this.#slug && address.search === (this.#store?.values.address ?? this.#query)
    );
  }

  /** @param {Location | HTMLAnchorElement} address */
  #slugOf(address) {
    const { origin, pathname } = address;
    const inside = origin === this.root.origin && pathname.startsWith(this.root.pathname);
    const slug = pathname.slice(this.root.pathname.length).replace(/\/?(index\.html)?$/, "");
    return inside && Object.hasOwn(this.plan.pages, slug) ? slug : null;
  }

  /** @param {string} address */
  #fetch(address) {
    return fetchAsset(new URL(address, this.root));
  }

  /** @param {HTMLElement} box @param {SitePage} page @param {Store} store */
  async #showGallery(box, page, store) {
    const text = await (await this.#fetch(page.gallery)).text();
    if (store.signal.aborted) return;
    box.append(...new DOMParser().parseFromString(text, "text/html").querySelectorAll("head > style, .app"));
    attachTheme(find(box, ".app"), true, () => {}, store.signal);
    attachRecent(find(box, ".app"), store.signal);
    this.python.start();
  }

  /** @param {HTMLElement} box @param {SitePage} page @param {Store} store @param {string} slug */
  async #showLesson(box, page, store, slug) {
    const [scene, first] = await Promise.all([
      this.#fetch(page.scene).then((response) => response.json()),
      this.#fetch(page.frame).then((response) => response.arrayBuffer()),
      (this.#bokeh ??= loadScript(new URL(this.plan.bokeh, this.root))),
    ]);
    if (store.signal.aborted) return;
    if (this.#hasFonts) scene.fonts = {};
    const { port1: port, port2: pythonsPort } = new MessageChannel();
    const { app, backend, receive } = await mountLive(box, scene, store, (text) => port.postMessage(text));
    this.#hasFonts = true;
    if (store.signal.aborted) return;

    // Until Python answers, an embed shows its own cards of the first frame.
    const cards = new URLSearchParams(location.search).get("cards")?.split(",");
    store.apply({ ...unpack(first), ...(cards && { chosen: cards, shown: cards }) });
    holdUntilAnswered(app, store);
    port.onmessage = ({ data }) => receive(data);
    store.signal.addEventListener("abort", () => port.postMessage(null));
    new Keeping(app, scene, store, backend, (address) => this.go(address)).start();
    whenIdle(() => this.python.open(slug, pythonsPort));
  }
}

/** The first frame was drawn when the site was built. Nothing answers a control yet.
 * @param {HTMLElement} app @param {Store} store */
function holdUntilAnswered(app, store) {
  /** @param {boolean} held */
  const hold = (held) => {
    app.ariaBusy = String(held);
    for (const part of findAll(app, "[data-needs-python]")) {
      part.inert = held;
      part.ariaDisabled = String(held);
    }
  };
  hold(true);
  app.classList.toggle("stand-in", Boolean(location.search || location.hash)); // The address asks for another run.
  store.on("keep", () => app.ariaBusy === "true" && hold(false));
}

/** Starting Python takes a whole core and all of the network, so the pictures go first.
 * @param {() => void} start */
function whenIdle(start) {
  if ("requestIdleCallback" in window) requestIdleCallback(start, { timeout: 500 });
  else start();
}

/** @param {URL} src */
function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error("Bokeh's script did not arrive."));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

/** @param {Plan} plan */
export function openSite(plan) {
  // Some hosts serve rows/index.html as /rows, from where relative links would go astray.
  if (!/\/(index\.html)?$/.test(location.pathname)) {
    replacePlace(null, `${location.pathname}/${location.search}${location.hash}`);
  }
  const site = new Site(plan);
  if (location.protocol === "file:") {
    site.python.fail(
      "A browser will not run it from a disk. Put this folder on a web host, or run python -m http.server in it.",
    );
  } else site.show().catch((error) => site.python.fail(error.message));
}
