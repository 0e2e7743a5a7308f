// The page's side of the worker: one Python for all lessons, and the card that tells how it is doing.
import { find } from "geoapp/dom.js";

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  #failed = false;

  /** @param {URL} root @param {Plan} plan @param {HTMLElement} card */
  constructor(root, plan, card) {
    this.root = root;
    this.plan = plan;
    this.card = card;
    find(card, "button").addEventListener("click", () => location.reload());
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(new URL(this.plan.worker, this.root), { type: "module" });
    this.#worker.onerror = ({ message }) => this.fail(message ?? "Its script did not load.");
    this.#worker.onmessage = ({ data }) =>
      data.progress ? this.#report(data.progress) : this.fail(data.failure);
    this.#worker.postMessage({ root: this.root.href, files: this.plan.python });
  }

  /** Let Python answer at the other end of a channel. Actions wait in it until Python is ready.
   * @param {string} slug @param {MessagePort} port */
  open(slug, port) {
    this.start();
    this.#worker?.postMessage(slug, [port]);
  }

  /** The first failure is the cause, and those after it only follow from it.
   * @param {string} cause */
  fail(cause) {
    if (this.#failed) return;
    this.#failed = true;
    this.#worker?.terminate();
    this.card.dataset.is = "failed";
    find(this.card, "[role=alert] p").textContent = cause.trim().split("\n").pop() ?? "";
  }

  /** @param {Progress} progress */
  #report(progress) {
    const { received, bytes, done, steps } = progress;
    const downloading = received < bytes;
    find(this.card, "b").textContent = downloading ? "Downloading Python" : "Starting Python";
    find(this.card, "small").textContent = downloading
      ? `${Math.floor((100 * received) / bytes)}%`
      : `${done} of ${steps} steps`;
    find(this.card, "progress", HTMLProgressElement).value = (received / bytes + done / steps) / 2;
    if (done === steps && !this.#failed) this.card.dataset.is = "ready";
  }
}
