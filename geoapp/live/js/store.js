// The latest value of everything that frames have carried, and who wants to hear of changes.

const ARRAY_TYPES = { B: Uint8Array, f: Float32Array, d: Float64Array };

/** The inverse of `pack` in frames.py. */
export function unpack(buffer) {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const [frame, arrays] = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4)));
  for (const [key, [type, offset, shape]] of Object.entries(arrays)) {
    frame[key] = new ARRAY_TYPES[type](buffer, start + offset, shape.reduce((a, b) => a * b, 1));
    frame[key].shape = shape;
  }
  return frame;
}

export class Store {
  values = {};
  #listeners = [];
  #life = new AbortController();
  /** Give this to each listener outside the page's own elements, so that it goes with the page. */
  signal = this.#life.signal;

  /** Call `listener(frame)` with each frame, once the store holds its values. */
  watch(listener) {
    this.#listeners.push(listener);
  }

  on(key, listener) {
    this.watch((frame) => key in frame && listener(frame[key]));
  }

  apply(frame) {
    Object.assign(this.values, frame);
    for (const listener of this.#listeners) listener(frame);
  }

  /** The page is leaving a document that stays. */
  close() {
    this.#listeners = [];
    this.#life.abort();
  }
}

/** A number with a true minus sign, in a form that stays short. */
export function formatNumber(value, digits = 2) {
  const text = Math.abs(value) < 1000 || !digits ? value.toFixed(digits) : value.toExponential(0);
  return (Number(text) === 0 ? text.replace("-", "") : text).replace("-", "−").replace("+", "");
}
