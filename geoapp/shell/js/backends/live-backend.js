// Sends a page's actions to Python. They are numbered, and each frame says which was the last one handled.

const PIECE = 64_000; // Characters. A longer action goes in pieces: see pieces.py.
const PIECES_UNDER_WAY = 4;
// On a fast line a piece grows to so many times that, since each message costs the server time.
const MOST_GROWTH = 8;
const PIECE_MS = 250;
const MOST_VIA = 50; // As in common.py.

/** @typedef {{ name: string, text: string, at: number, waits: boolean, began: number, done: number,
 * underWay: { number: number, end: number }[] }} Long */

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
  /** @type {Long | null} */
  #long = null;

  /** @param {(action: Action) => void} transmit @param {Store} store */
  constructor(transmit, store) {
    this.transmit = transmit;
    this.store = store;
    // Before the next listener, which would take a wait for the end.
    store.on("turn_in", (seconds) => {
      const long = this.#long;
      if (!long) return;
      long.waits = seconds > 0;
      if (long.waits) setTimeout(() => long === this.#long && this.#ask(long), 1000 * seconds);
      else if (!long.at) long.began = performance.now();
    });
    store.on("handled", (number) => {
      this.handled = number;
      this.#sendQueued();
      this.#sendPieces();
    });
    store.on("task", (task) => {
      // Python has all of it, and says from here on how far it has come.
      const long = this.#long;
      if (long && task?.name === long.name && long.at >= long.text.length) this.#endSending();
    });
    store.on("full", () => this.#endSending());
    store.on("turned_away", () => this.#endSending());
  }

  get newest() {
    return this.sent + (this.#queued ? 1 : 0);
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
    this.#long = {
      name: action.do,
      text: whole,
      at: 0,
      waits,
      began: performance.now(),
      done: 0,
      underWay: [],
    };
    this.store.apply({ sending: { name: action.do, label, share: 0 } });
    if (waits) this.#ask(this.#long);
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

  /** For its turn to be sent or, if it has been, to be opened. @param {Long} long */
  #ask(long) {
    const [at, number] = [Math.min(long.at, long.text.length), ++this.sent];
    long.underWay = [{ number, end: at }];
    long.waits = !at;
    this.transmit({ do: "piece", text: "", at, of: long.text.length, number });
  }

  /** One of many actions of a drag. While Python is behind, only the newest is kept.
   * Each dab of a brush counts, so the newest lists the points that it came by.
   * @param {Action} action */
  stream(action) {
    this.isStreaming = true;
    const waiting = action.handle === "paint" && this.#queued;
    const via = waiting ? [.../** @type {unknown[]} */ (waiting.via ?? []), waiting.to] : undefined;
    this.#queued = { ...action, via, gesture: this.#gesture };
    if (this.sent - this.handled < 2 || via?.length === MOST_VIA) this.#sendQueued();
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
    if (!long || long.waits) return;
    const { text, underWay } = long;
    while (underWay.length && underWay[0].number <= this.handled) long.done = underWay.shift()?.end ?? 0;
    const growth = Math.floor((PIECE_MS * long.done) / (performance.now() - long.began + 1) / PIECE);
    const size = PIECE * Math.min(Math.max(growth, 1), MOST_GROWTH);
    for (; long.at < text.length && underWay.length < PIECES_UNDER_WAY; long.at += size) {
      const [at, end, number] = [long.at, long.at + size, ++this.sent];
      underWay.push({ number, end });
      this.transmit({ do: "piece", text: text.slice(at, end), at, of: text.length, number });
    }
    const { sending } = this.store.values;
    if (sending && underWay.length)
      this.store.apply({ sending: { ...sending, share: long.done / text.length } });
    else this.#endSending();
  }
}
