// A snapshot: recorded frames, and the recorded answers to the taps that it offers.
import { mount } from "./app.js";
import { Store, unpack } from "./store.js";

const FRAME_MS = 90;
const TIMELESS = ["selection", "lit", "tone", "editor"];
const MOVES = { step: 1, back: -1 }; // In frames.

class Recording {
  live = false;
  sent = 0;
  handled = 0;
  #timer = null;
  #selected = {};
  #tested = {};

  constructor(store, frames, answers) {
    Object.assign(this, { store, frames, answers, last: frames.length - 1 });
  }

  accepts(action) {
    return ["toggle", "scrub", ...Object.keys(MOVES)].includes(action.do) || `${action.do} ${action.value}` in this.answers;
  }

  send(action) {
    const answer = this.answers[`${action.do} ${action.value}`];
    if (action.do === "toggle") return this.#play(!this.#timer);
    if (!this.accepts(action)) return;
    if (action.do === "select") this.#selected = answer;
    else if (answer) this.#tested = answer;
    // Answers were recorded on the final network. Only a plain selection holds at any time.
    if (answer && Object.keys(answer).every((key) => TIMELESS.includes(key))) return this.#show(this.index);
    this.#play(false);
    const wanted = answer ? this.last : action.do in MOVES ? this.index + MOVES[action.do] : Number(action.value);
    this.#show(Math.max(0, Math.min(wanted, this.last)));
  }

  stream(action) {
    this.send(action);
  }

  release() {}

  #show(index) {
    this.index = index;
    const timeless = Object.entries(this.#selected).filter(([key]) => TIMELESS.includes(key));
    const answers = index === this.last ? { ...this.#selected, ...this.#tested } : Object.fromEntries(timeless);
    const wanted = Object.entries({ ...this.frames[index], ...answers, frame: index });
    this.store.apply(Object.fromEntries(wanted.filter(([key, value]) => this.store.values[key] !== value)));
  }

  #play(playing) {
    clearInterval(this.#timer);
    this.#timer = null;
    if (playing && this.last > 0) {
      if (this.index === this.last) this.#show(0);
      this.#timer = setInterval(() => (this.index < this.last ? this.#show(this.index + 1) : this.#play(false)), FRAME_MS);
    }
    this.store.apply({ playing: Boolean(this.#timer), play: this.#timer ? "Pause" : "Play" });
  }
}

export async function replay(root, scene, { packed, sizes, names, chosen }) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const buffer = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  let offset = 0;
  const messages = sizes.map((size) => unpack(buffer.slice(offset, (offset += size))));
  const changes = messages.splice(0, messages.length - names.length);
  let whole = {};
  const frames = changes.map((frame) => (whole = { ...whole, ...frame }));

  const store = new Store();
  const recording = new Recording(store, frames, Object.fromEntries(names.map((name, k) => [name, messages[k]])));
  const app = await mount(root, scene, store, recording);
  app.querySelector("[data-do=scrub]").max = recording.last;
  store.apply({ has_history: recording.last > 0 });
  recording.send({ do: "scrub", value: recording.last });
  recording.send({ do: "select", value: chosen });
}
