// Sends a page's actions to Python. They are numbered, and each frame says which was the last one handled.

const PIECE = 64_000; // Characters. A longer action goes in pieces: see pieces.py.
const PIECES_UNDER_WAY = 4;
const ASK_EVERY_MS = 200; // For its turn, on a busy server.

/** @implements {Backend} */
export class LiveBackend {
  live = true;
  sent = 0;
  handled = 0;
  heard = 0; // Messages of any kind.
  #gesture = 1;
  #streaming = false;
  /** @type {Action | null} */
  #queued = null;
  /** @type {{ name: string, text: string, at: number, numbers: number[], waits: boolean } | null} */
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
    store.on("your_turn", (isNow) => {
      const long = this.#long;
      if (!long?.waits) return;
      long.waits = !isNow;
      if (isNow) this.#sendPieces();
      else setTimeout(() => long === this.#long && this.#ask(long.text), ASK_EVERY_MS);
    });
    store.on("task", (task) => {
      // Python has all of it, and says from here on how far it has come.
      const long = this.#long;
      if (long && task?.name === long.name && long.at >= long.text.length) this.#endSending();
    });
    store.on("full", () => this.#endSending());
    store.on("turned_away", () => this.#endSending());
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
    const whole = text.replace(/[\ud800-\udfff]/g, escaped);
    const waits = whole.length > PIECES_UNDER_WAY * PIECE;
    this.#long = { name: action.do, text: whole, at: 0, numbers: [], waits };
    this.store.apply({ sending: { name: action.do, label, share: 0 } });
    if (waits) this.#ask(whole);
    else this.#sendPieces();
  }

  /** Stop an action, whether it is still on its way or Python is at work on it. @param {string} name */
  cancel(name) {
    if (this.#long?.name === name) this.#endSending();
    this.send({ do: "cancel", value: name });
    this.store.apply({ cancelled: name });
  }

  #endSending() {
    this.#long = null;
    this.store.apply({ sending: null });
  }

  /** @param {string} text */
  #ask(text) {
    this.transmit({ do: "piece", text: "", at: 0, of: text.length, number: ++this.sent });
  }

  /** One of many actions of a drag. While Python is behind, only the newest is kept.
   * Each dab of a brush counts, so more of those may be on their way.
   * @param {Action} action */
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

  #sendPieces() {
    const long = this.#long;
    if (!long || long.waits) return;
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
    const [{ sending }, share] = [this.store.values, ((numbers.length - underWay()) * PIECE) / text.length];
    if (sending && underWay()) this.store.apply({ sending: { ...sending, share } });
    else this.#endSending();
  }
}
