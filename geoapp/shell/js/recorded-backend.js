// Answers a snapshot's actions from recorded frames, and from the recorded answers to its taps.

const FRAME_MS = 90;
const TIMELESS = ["selection", "lit", "tone", "editor"];
/** @type {Record<string, number>} */
const MOVES = { step: 1, back: -1 }; // In frames.

/** @implements {Backend} */
export class RecordedBackend {
  live = false;
  sent = 0;
  handled = 0;
  index = 0;
  #timer = 0;
  /** @type {Frame} */
  #selected = {};
  /** @type {Frame} */
  #tested = {};

  /** @type {Frame[]} */
  frames = [];
  /** @type {Record<string, Frame>} */
  answers = {};
  last = 0;
  /** @type {Record<string, { reel?: string, answer?: number }>} */
  #steps = {}; // How each step of a tour was left.

  /** @param {Store} store @param {Map<string, Reel>} reels */
  constructor(store, reels) {
    this.store = store;
    this.reels = reels;
  }

  /** @param {string} name @param {boolean} [isSeen] If so, it does not play again. */
  load(name, isSeen = false) {
    const { frames, answers, opens, selects } = /** @type {Reel} */ (this.reels.get(name));
    Object.assign(this, { frames, answers, last: frames.length - 1 });
    [this.#selected, this.#tested] = [{}, {}];
    this.store.apply({ has_history: this.last > 0 });
    this.#show(opens === "first" ? 0 : this.last);
    this.#play(opens === "playing" && !isSeen);
    if (selects) this.send({ do: "select", value: selects });
  }

  /** @param {Action} action */
  accepts(action) {
    return (
      ["toggle", "scrub", ...Object.keys(MOVES)].includes(action.do) ||
      `${action.do} ${action.value}` in this.answers
    );
  }

  /** @param {Action} action @returns {boolean} Whether it was one of a tour's. */
  #tours(action) {
    const here = this.store.values.step ?? "";
    if (action.do === "go") {
      const steps = [...this.reels.keys()].filter((name) => !name.includes(" "));
      const turn = { next: 1, back: -1 }[String(action.value)];
      const step = turn ? steps[steps.indexOf(here) + turn] : String(action.value);
      if (step) this.load(this.#steps[step]?.reel ?? step, true);
      return true;
    }
    const reel = `${here} ${action.do}`;
    if (!this.reels.has(reel)) return false;
    const answer = this.#steps[here]?.answer ?? (action.do === "predict" ? Number(action.value) : undefined);
    this.#steps[here] = { reel, answer };
    this.load(reel);
    return true;
  }

  /** @param {Action} action */
  send(action) {
    if (this.#tours(action)) return;
    const answer = this.answers[`${action.do} ${action.value}`];
    if (action.do === "toggle") return this.#play(!this.#timer);
    if (!this.accepts(action)) return;
    if (action.do === "select") this.#selected = answer;
    else if (answer) this.#tested = answer;
    // Answers were recorded on the final network. Only a plain selection holds at any time.
    if (answer && Object.keys(answer).every((key) => TIMELESS.includes(key))) return this.#show(this.index);
    this.#play(false);
    const wanted = answer
      ? this.last
      : action.do in MOVES
        ? this.index + MOVES[action.do]
        : Number(action.value);
    this.#show(Math.max(0, Math.min(wanted, this.last)));
  }

  /** @param {Action} action */
  stream(action) {
    this.send(action);
  }

  release() {}

  /** @param {number} index */
  #show(index) {
    this.index = index;
    const timeless = Object.entries(this.#selected).filter(([key]) => TIMELESS.includes(key));
    const answers =
      index === this.last ? { ...this.#selected, ...this.#tested } : Object.fromEntries(timeless);
    const answer = this.#steps[this.frames[index].step ?? ""]?.answer ?? -1;
    const wanted = Object.entries({ ...this.frames[index], ...answers, predicted: answer, frame: index });
    this.store.apply(Object.fromEntries(wanted.filter(([key, value]) => this.store.values[key] !== value)));
  }

  /** @param {boolean} playing */
  #play(playing) {
    clearInterval(this.#timer);
    this.#timer = 0;
    if (playing && this.last > 0) {
      if (this.index === this.last) this.#show(0);
      this.#timer = setInterval(
        () => (this.index < this.last ? this.#show(this.index + 1) : this.#play(false)),
        FRAME_MS,
      );
    }
    this.store.apply({ playing: Boolean(this.#timer), play: this.#timer ? "Pause" : "Play" });
  }
}
