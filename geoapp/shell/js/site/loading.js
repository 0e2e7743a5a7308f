// The browser edition's card that tells how Python is doing.
import { find } from "geoapp/page/dom.js";

export class LoadingCard {
  card = find(document, "#loading");
  #python = "loading";
  #isOfPage = false;

  constructor() {
    find(this.card, "button").addEventListener("click", () => location.reload());
  }

  /** @param {Progress} progress */
  report({ received, bytes, done, steps }) {
    const downloading = received < bytes;
    find(this.card, "b").textContent = downloading ? "Downloading Python" : "Starting Python";
    find(this.card, "small").textContent = downloading
      ? `${Math.floor((100 * received) / bytes)}%`
      : `${done} of ${steps} steps`;
    find(this.card, "progress", HTMLProgressElement).value = (received / bytes + done / steps) / 2;
    this.#python = done === steps ? "ready" : "loading";
    if (this.card.dataset.is !== "failed") this.card.dataset.is = this.#python;
  }

  /** @param {number} count */
  showWaiting(count) {
    const what = count === 1 ? "What you did is" : `The ${count} things that you did are`;
    find(this.card, ".queued").textContent = count ? `${what} noted, and will happen in a moment.` : "";
  }

  /** Forget a failure that was only of the last page. */
  clear() {
    if (this.#isOfPage) this.card.dataset.is = this.#python;
    this.#isOfPage = false;
  }

  /** @param {string} cause */
  fail(cause, isOfPage = false) {
    this.#isOfPage = isOfPage && (this.#isOfPage || this.card.dataset.is !== "failed");
    this.card.dataset.is = "failed";
    find(this.card, "[role=alert] p").textContent = cause.trim().split("\n").pop() ?? "";
  }
}
