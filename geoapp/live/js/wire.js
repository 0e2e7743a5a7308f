// The line to Python. Actions are numbered, and each frame says which was the last one handled.

export class Wire {
  live = true;
  sent = 0;
  handled = 0;
  #gesture = 1;
  #streaming = false;
  #queued = null;

  constructor(transmit, store) {
    this.transmit = transmit;
    store.on("handled", (number) => {
      this.handled = number;
      this.#sendQueued();
    });
  }

  accepts() {
    return true;
  }

  send(action) {
    this.#sendQueued();
    this.transmit({ ...action, number: ++this.sent });
  }

  /** One of many actions of a drag. While Python is behind, only the newest is kept.
   * Each dab of a brush counts, so more of those may be on their way. */
  stream(action) {
    this.#streaming = true;
    this.#queued = { ...action, gesture: this.#gesture };
    if (this.sent - this.handled < (action.handle === "paint" ? 30 : 2)) this.#sendQueued();
  }

  release() {
    if (!this.#streaming) return;
    this.send({ do: "ping" });
    this.#streaming = false;
    this.#gesture++;
  }

  #sendQueued() {
    if (this.#queued) this.transmit({ ...this.#queued, number: ++this.sent });
    this.#queued = null;
  }
}
