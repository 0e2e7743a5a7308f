// Holds what the user does until Python has opened their work, and then sends it, in order.
import { LiveBackend } from "geoapp/backends/live-backend.js";

const NEVER_HELD = ["hello", "identify", "cancel"];

/** @typedef {[how: "send" | "stream" | "release", action?: Action, label?: string]} Call */

export class PatientBackend extends LiveBackend {
  /** @type {Call[]} */
  #calls = [];
  #isOpen = false;
  #isSending = false;
  #awaited = 0; // The number of the last held action that was sent.

  /** @param {(action: Action) => void} transmit @param {Store} store */
  constructor(transmit, store) {
    super(transmit, store);
    store.watch((frame) => {
      this.#isOpen ||= "keep" in frame;
      if (this.#isOpen && this.#calls.length) queueMicrotask(() => this.#sendHeld());
    });
  }

  /** Take up the calls that an earlier visit left waiting.
   * @param {Call[]} calls */
  resume(calls) {
    for (const call of calls) this.#hold(call);
  }

  holdAgain() {
    this.#isOpen = false;
  }

  /** @param {Action} action @param {string} [label] */
  send(action, label) {
    if (action.do === "hello" && action.kept) this.store.apply({ has_kept_work: true });
    if (this.#holds() && !NEVER_HELD.includes(action.do)) this.#hold(["send", action, label]);
    else super.send(action, label);
  }

  /** @param {Action} action */
  stream(action) {
    if (this.#holds()) this.#hold(["stream", action]);
    else super.stream(action);
  }

  release() {
    if (this.#holds()) this.#hold(["release"]);
    else super.release();
  }

  #holds() {
    return !this.#isSending && (!this.#isOpen || this.#calls.length > 0);
  }

  /** @param {Call} call */
  #hold(call) {
    const [how, action] = call;
    const [lastHow, last] = this.#calls.at(-1) ?? [];
    const isSameDrag = how === "stream" && lastHow === how && last?.name === action?.name;
    if (isSameDrag && action?.handle !== "paint") this.#calls.pop();
    this.#calls.push(call);
    if (this.#isOpen) return;
    // The tour still shows the same step: a second Next means no more than the first, and all else
    // is meant for that step.
    const moves = this.#calls.filter(([, each]) => each?.do === "go");
    this.#calls = [...this.#calls.filter((each) => !moves.includes(each)), ...moves.slice(-1)];
    // Or else the user would press Train again, and so pause.
    if (action?.do === "toggle") {
      const running = !this.store.values.running;
      this.store.apply({ running, train: running ? "Pause" : "Train" });
    }
    this.store.apply({ held: this.#calls });
  }

  /** A long action, such as opening a file, would be overtaken, so each waits for the one before. */
  #sendHeld() {
    const { values } = this.store;
    this.#isSending = true;
    while (this.#calls.length && this.handled >= this.#awaited && !values.sending && !values.task) {
      const [how, action, label] = /** @type {Call} */ (this.#calls.shift());
      if (!action) super.release();
      else if (how === "stream") super.stream(action);
      else {
        super.send(action, label ?? undefined); // JSON has made it null.
        this.#awaited = this.sent;
      }
    }
    this.#isSending = false;
  }
}
