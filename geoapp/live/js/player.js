// A snapshot: recorded frames, and the recorded answers to the taps that it offers.
import { mount } from "./app.js";
import { Store, unpack } from "./store.js";

const FRAME_MS = 90;

class Recording {
  live = false;
  sent = 0;
  handled = 0;
  #timer = null;
  #chosen = {};

  constructor(store, frames, answers) {
    Object.assign(this, { store, frames, answers, last: frames.length - 1 });
  }

  accepts(action) {
    return ["toggle", "step", "scrub"].includes(action.do) || `${action.do} ${action.value}` in this.answers;
  }

  send(action) {
    const answer = this.answers[`${action.do} ${action.value}`];
    if (action.do === "toggle") this.#play(!this.#timer);
    else if (action.do === "select" && answer) this.#show(this.index, {}, (this.#chosen = answer));
    else if (answer || this.accepts(action)) {
      this.#play(false);
      // Other answers were recorded on the final network.
      if (answer) this.#show(this.last, answer);
      else this.#show(action.do === "step" ? Math.min(this.index + 1, this.last) : Number(action.value));
    }
  }

  stream(action) {
    this.send(action);
  }

  release() {}

  #show(index, answer = null) {
    const moved = index !== this.index || !answer || Object.keys(answer).length;
    this.index = index;
    const wanted = { ...(moved ? this.frames[index] : {}), ...answer, ...this.#chosen, frame: index };
    this.store.apply(Object.fromEntries(Object.entries(wanted).filter(([key, value]) => this.store.values[key] !== value)));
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
