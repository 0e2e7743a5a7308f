// Answers a snapshot's actions from recorded frames, and from the recorded answers to its taps.
// hosts/snapshot/answers.py says how the answers are named.

const FRAME_MS = 90;
/** @type {Record<string, number>} */
const MOVES = { step: 1, back: -1 }; // In frames.

/** @implements {Backend} */
export class RecordedBackend {
  live = false;
  sent = 0;
  newest = 0;
  handled = 0;
  index = 0;
  #timer = 0;
  /** The choices in force, such as "test 2", by their actions. @type {Map<string, string>} */
  #choices = new Map();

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
    this.#choices.clear();
    this.store.apply({ has_history: this.last > 0 });
    this.#show(opens === "first" ? 0 : this.last);
    this.#play(opens === "playing" && !isSeen);
    if (selects) this.send({ do: "select", value: selects });
  }

  /** @param {Action} action */
  accepts(action) {
    const choice = `${action.do} ${action.value}`;
    return (
      ["toggle", "scrub", ...Object.keys(MOVES)].includes(action.do) ||
      choice in this.answers ||
      `${this.last} ${choice}` in this.answers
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
    if (this.store.values.notice) this.store.apply({ notice: "" });
    if (this.#tours(action) || !this.accepts(action)) return;
    if (action.do === "toggle") return this.#play(!this.#timer);
    if (action.do !== "scrub" && !(action.do in MOVES)) return this.#choose(action);
    this.#play(false);
    const wanted = action.do in MOVES ? this.index + MOVES[action.do] : Number(action.value);
    this.#moveTo(Math.max(0, Math.min(wanted, this.last)));
  }

  /** @param {Action} action */
  stream(action) {
    this.send(action);
  }

  release() {}

  /** The name of the choices in force whose answer differs from frame to frame. */
  get #state() {
    const timed = [...this.#choices.values()].filter((choice) => !(choice in this.answers));
    return timed.sort().join("|");
  }

  /** The frames at which the choices in force can be shown, in order. */
  #answered() {
    const state = this.#state;
    return [...this.frames.keys()].filter((index) => !state || `${index} ${state}` in this.answers);
  }

  /** Stays at this frame if the answer was recorded for it, and otherwise says where it went.
   * @param {Action} action */
  #choose(action) {
    const choice = `${action.do} ${action.value}`;
    this.#choices.set(action.do, choice);
    if (!this.#answered().length) this.#choices = new Map([[action.do, choice]]);
    const from = this.index;
    const [nearest] = this.#answered().sort((a, b) => Math.abs(a - from) - Math.abs(b - from));
    this.#show(nearest);
    if (nearest === from) return;
    const notice = `Moved to epoch ${this.frames[nearest].epoch}, the nearest at which this file can show that.`;
    this.store.apply({ notice, mood: "news" });
  }

  /** Goes at least as far as this frame, to one that has an answer for the choices in force.
   * If there is none, they are dropped. @param {number} wanted */
  #moveTo(wanted) {
    const answered = this.#answered();
    const index =
      wanted < this.index ? answered.filter((k) => k <= wanted).pop() : answered.find((k) => k >= wanted);
    if (index === undefined) this.#choices.clear();
    this.#show(index ?? wanted);
  }

  /** @param {number} index */
  #show(index) {
    this.index = index;
    const names = [`${index} ${this.#state}`, ...this.#choices.values()];
    const answers = Object.assign({}, ...names.map((name) => this.answers[name]));
    const answer = this.#steps[this.frames[index].step ?? ""]?.answer ?? -1;
    const wanted = Object.entries({ ...this.frames[index], ...answers, predicted: answer, frame: index });
    this.store.apply(Object.fromEntries(wanted.filter(([key, value]) => this.store.values[key] !== value)));
  }

  /** @param {boolean} playing */
  #play(playing) {
    clearInterval(this.#timer);
    this.#timer = 0;
    if (playing && this.last > 0) {
      if (this.index === this.last) this.#moveTo(0);
      this.#timer = setInterval(
        () => (this.index < this.last ? this.#moveTo(this.index + 1) : this.#play(false)),
        FRAME_MS,
      );
    }
    this.store.apply({ playing: Boolean(this.#timer), play: this.#timer ? "Pause" : "Play" });
  }
}
