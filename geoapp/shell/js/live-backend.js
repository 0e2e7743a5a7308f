// Sends a page's actions to Python. They are numbered, and each frame says which was the last one handled.

const PIECE = 64_000; // Characters. A longer action goes in pieces: see pieces.py.
const PIECES_UNDER_WAY = 4;

/** @implements {Backend} */
export class LiveBackend {
  live = true;
  sent = 0;
  handled = 0;
  heard = 0; // Messages of any kind.
  #gesture = 1;
  isStreaming = false;
  /** @type {Action | null} */
  #queued = null;
  /** @type {{ text: string, at: number, numbers: number[] } | null} */
  #long = null;

  /** @param {(action: Action) => void} transmit @param {Store} store */
  constructor(transmit, store) {
    this.transmit = transmit;
    this.store = store;
    store.on("handled", (number) => {
      this.handled = number;
      this.#sendQueued();
      this.#sendPieces();
    });
    store.on("full", () => this.abandon());
    store.on("turned_away", () => this.abandon());
  }

  accepts() {
    return true;
  }

  /** `label` is what the user reads while a long action is on its way. Others may overtake it.
   * @param {Action} action */
  send(action, label = "Sending") {
    this.#sendQueued();
    if (action.do !== "ping") this.#gesture++;
    const text = JSON.stringify(action);
    if (text.length <= PIECE) return this.transmit({ ...action, number: ++this.sent });
    // Escaped, since a cut between two surrogates would leave Python with two broken characters.
    /** @param {string} unit */
    const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16)}`;
    this.#long = { text: text.replace(/[\ud800-\udfff]/g, escaped), at: 0, numbers: [] };
    this.store.apply({ sending: label });
    this.#sendPieces();
  }

  abandon() {
    this.#long = null;
    this.store.apply({ sending: "" });
  }

  /** One of many actions of a drag. While Python is behind, only the newest is kept.
   * Each dab of a brush counts, so more of those may be on their way.
   * @param {Action} action */
  stream(action) {
    this.isStreaming = true;
    this.#queued = { ...action, gesture: this.#gesture };
    if (this.sent - this.handled < (action.handle === "paint" ? 30 : 2)) this.#sendQueued();
  }

  release() {
    if (!this.isStreaming) return;
    this.send({ do: "ping" });
    this.isStreaming = false;
    this.#gesture++;
  }

  #sendQueued() {
    if (this.#queued) this.transmit({ ...this.#queued, number: ++this.sent });
    this.#queued = null;
  }

  #sendPieces() {
    const long = this.#long;
    if (!long) return;
    const { text, numbers } = long;
    const underWay = () => numbers.filter((number) => number > this.handled).length;
    for (; long.at < text.length && underWay() < PIECES_UNDER_WAY; long.at += PIECE) {
      numbers.push(++this.sent);
      this.transmit({
        do: "piece",
        text: text.slice(long.at, long.at + PIECE),
        at: long.at,
        of: text.length,
        number: this.sent,
      });
    }
    if (underWay()) this.store.apply({ sent_share: ((numbers.length - underWay()) * PIECE) / text.length });
    else this.abandon();
  }
}
