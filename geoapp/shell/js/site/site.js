// The browser edition's entry point. Pages take turns in one document, so Python starts only once.

import { unpack } from "geoapp/backends/frames.js";
import { mountLive } from "geoapp/backends/live-app.js";
import { PatientBackend } from "geoapp/backends/patient-backend.js";
import { attachRecent } from "geoapp/gallery/recent.js";
import { closest, find } from "geoapp/page/dom.js";
import { Store } from "geoapp/page/store.js";
import { attachTheme } from "geoapp/page/theme.js";
import { fetchAsset, scriptAddress } from "geoapp/site/assets.js";
import { LoadingCard } from "geoapp/site/loading.js";
import { keepOffline } from "geoapp/site/offline.js";
import { sharedPython } from "geoapp/site/python.js";
import { standIn } from "geoapp/site/stand-in.js";
import { Autosave } from "geoapp/work/autosave.js";
import { pushPlace, replacePlace } from "geoapp/work/tab-history.js";

class Site {
  /** @type {string | null} */
  #slug = null; // The gallery's is empty.
  /** @type {string | null} */
  #query = null; // As it was when the page opened. A lesson then keeps its settings there.
  /** @type {Store | null} */
  #store = null;
  /** @type {Promise<unknown> | null} */
  #bokeh = null;
  /** @type {Promise<import("geoapp/site/python.js").Python> | null} */
  #python = null;
  #hasFonts = false;
  /** @type {Set<string> | null} */
  #keptData = null;
  #reconnect = () => {}; // Gives the lesson on show to a new Python.
  card = new LoadingCard();

  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.root = new URL(plan.root, location.href);
    find(document, ".notices a", HTMLAnchorElement).href = new URL(plan.notices, this.root).href;
    document.addEventListener("click", (event) => this.#follow(event));
    window.addEventListener("popstate", () => this.#isShown(location) || this.#swap());
  }

  /** Show the page that the address names, in place of any other. */
  async show() {
    this.#store?.close();
    const store = (this.#store = new Store());
    this.card.clear();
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
    this.#startPython();
  }

  /** @param {HTMLElement} box @param {SitePage} page @param {Store} store @param {string} slug */
  async #showLesson(box, page, store, slug) {
    const tour = new URLSearchParams(location.search).get("exercise") ?? "";
    const frame = Object.hasOwn(page.tours, tour) ? page.tours[tour] : page.frame;
    const [scene, first, bokeh] = await Promise.all([
      this.#fetch(page.scene).then((response) => response.json()),
      this.#fetch(frame).then((response) => response.arrayBuffer()),
      this.#bokeh ? "" : this.#fetch(this.plan.bokeh).then(scriptAddress),
    ]);
    this.#startPython(); // Not sooner, since it takes all of the network.
    await (this.#bokeh ??= loadScript(bokeh));
    if (store.signal.aborted) return;
    if (this.#hasFonts) scene.fonts = {};
    let channel = new MessageChannel();
    const send = (/** @type {string} */ text) => channel.port1.postMessage(text);
    const { app, backend, receive } = await mountLive(box, scene, store, send, PatientBackend);
    this.#hasFonts = true;
    if (store.signal.aborted) return;

    const patient = /** @type {PatientBackend} */ (backend);
    standIn(app, store, patient, unpack(first), this.card);
    store.signal.addEventListener("abort", () => channel.port1.postMessage(null));
    const autosave = new Autosave(app, scene, store, backend, (address) => this.go(address));
    const data = Promise.all(page.data.map((name) => this.#dataFile(name)));
    const connect = () => {
      const { port1, port2 } = channel;
      port1.onmessage = ({ data }) => receive(data);
      autosave.start();
      Promise.all([this.#startPython(), data]).then(
        ([python, files]) => python.open(slug, files, port2),
        (error) => store.signal.aborted || this.card.fail(error.message, true),
      );
    };
    connect();
    this.#reconnect = () => {
      if (store.signal.aborted) return;
      channel = new MessageChannel();
      patient.holdAgain();
      connect();
    };
    store.on("keep", () => this.#keepFiles(page.data));
  }

  /** @param {string} name @returns {Promise<Bundle[number]>} */
  async #dataFile(name) {
    return [name, new Uint8Array(await (await this.#fetch(this.plan.python.data[name])).arrayBuffer())];
  }

  /** An embed that nobody has scrolled to starts nothing. */
  #startPython() {
    return (this.#python ??= seen().then(() => {
      const python = sharedPython(this.root, this.plan);
      python.watch(({ progress, failure, gone }) => {
        if (progress) this.card.report(progress);
        if (progress && progress.done === progress.steps && !this.#slug) this.#keepFiles();
        if (failure) this.card.fail(failure);
        // It left with another embed. If this one is leaving too, the timer never fires.
        if (gone) setTimeout(() => this.#replacePython());
      });
      return python;
    }));
  }

  #replacePython() {
    this.#python = null;
    this.#reconnect();
  }

  /** Only once the page is live, so that it has the machine to itself until then.
   * @param {string[]} data The files of data that it uses, which are kept only for those who do. */
  async #keepFiles(data = []) {
    if (this.#keptData && data.every((name) => this.#keptData?.has(name))) return;
    this.#keptData = new Set([...(this.#keptData ?? []), ...data]);
    (await this.#python)?.complete();
    keepOffline(this.root, this.plan, this.#keptData);
  }
}

/** @returns {Promise<void>} */
function seen() {
  return new Promise((resolve) => {
    if (window === parent) return resolve();
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body);
  });
}

/** @param {string} src */
function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error("Bokeh's script did not load."));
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
    site.card.fail(
      "A browser will not run it from a disk. Put this folder on a web host, or run python -m http.server in it.",
    );
  } else site.show().catch((error) => site.card.fail(error.message));
}
