// The page's side of the worker: one Python for all lessons, and the card that tells how it is doing.

export class Python {
  #worker = null;
  #failed = false;

  constructor(root, plan, card) {
    Object.assign(this, { root, plan, card });
    card.querySelector("button").addEventListener("click", () => location.reload());
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(new URL(this.plan.worker, this.root), { type: "module" });
    this.#worker.onerror = ({ message }) => this.fail(message ?? "Its script did not load.");
    this.#worker.onmessage = ({ data }) => (data.progress ? this.#report(data.progress) : this.fail(data.failure));
    this.#worker.postMessage({ root: this.root.href, files: this.plan.python });
  }

  /** Let Python answer at the other end of a channel. Actions wait in it until Python is ready. */
  open(slug, port) {
    this.start();
    this.#worker.postMessage(slug, [port]);
  }

  /** The first failure is the cause, and those after it only follow from it. */
  fail(cause) {
    if (this.#failed) return;
    this.#failed = true;
    this.#worker?.terminate();
    this.card.dataset.is = "failed";
    this.card.querySelector("[role=alert] p").textContent = cause.trim().split("\n").pop();
  }

  #report({ received, bytes, done, steps }) {
    const downloading = received < bytes;
    this.card.querySelector("b").textContent = downloading ? "Downloading Python" : "Starting Python";
    this.card.querySelector("small").textContent = downloading ? `${Math.floor((100 * received) / bytes)}%` : `${done} of ${steps} steps`;
    this.card.querySelector("progress").value = (received / bytes + done / steps) / 2;
    if (done === steps && !this.#failed) this.card.dataset.is = "ready";
  }
}
