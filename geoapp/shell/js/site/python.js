// The page's side of the worker: one Python for all lessons, and for all embeds in a page of notes.
import { fetchAsset, scriptAddress } from "geoapp/site/assets.js";

/** @typedef {{ progress?: Progress, failure?: string, gone?: boolean }} News */

/** The Python of another frame in this tab, if one has the same build of the same site, or a new one.
 * @param {URL} root @param {Plan} plan @returns {Python} */
export function sharedPython(root, plan) {
  const key = Symbol.for(`geoapp ${root} ${plan.build}`);
  for (const frame of framesIn(window.top ?? window)) {
    try {
      if (Reflect.has(frame, key)) return Reflect.get(frame, key);
    } catch {} // It has another origin.
  }
  const python = new Python(root, plan);
  Reflect.set(window, key, python);
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) return;
    Reflect.deleteProperty(window, key);
    python.tell({ gone: true });
  });
  return python;
}

/** @param {Window} frame @returns {Window[]} */
function framesIn(frame) {
  return [frame, ...Array.from({ length: frame.length }, (_, k) => framesIn(frame[k])).flat()];
}

export class Python {
  /** @type {Set<(news: News) => void>} */
  #listeners = new Set();
  /** @type {News} */
  #news = {};
  #worker;

  /** @param {URL} root @param {Plan} plan */
  constructor(root, plan) {
    this.#worker = this.#start(root, plan);
    this.#worker.catch((error) => this.tell({ failure: error.message }));
  }

  /** Let Python answer at the other end of a channel. Actions wait in it until Python is ready.
   * @param {string} slug @param {Bundle} data The lesson's files. @param {MessagePort} port */
  open(slug, data, port) {
    this.#worker.then((worker) => worker.postMessage({ slug, data }, [port]));
  }

  /** Fetch the files that Python started without. */
  complete() {
    this.#worker.then((worker) => worker.postMessage(null));
  }

  /** @param {(news: News) => void} listener */
  watch(listener) {
    this.#listeners.add(listener);
    listener(this.#news);
  }

  /** The first failure is the cause, and those after it only follow from it.
   * @param {News} news */
  tell(news) {
    this.#news = { ...this.#news, ...news, failure: this.#news.failure ?? news.failure };
    for (const listener of this.#listeners) listener(this.#news);
  }

  /** @param {URL} root @param {Plan} plan */
  async #start(root, plan) {
    const script = await scriptAddress(await fetchAsset(new URL(plan.worker, root)));
    const worker = new Worker(script, { type: "module" });
    worker.onerror = ({ message }) => this.tell({ failure: message ?? "Its script did not load." });
    worker.onmessage = ({ data }) => this.tell(data);
    this.watch(({ failure }) => failure && worker.terminate());
    worker.postMessage({ root: root.href, files: plan.python });
    return worker;
  }
}
