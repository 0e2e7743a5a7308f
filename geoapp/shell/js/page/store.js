// The latest value of everything that frames have carried, and who wants to hear of changes.

export class Store {
  /** @type {Frame} */
  values = {};
  /** @type {((frame: Frame) => void)[]} */
  #listeners = [];
  #life = new AbortController();
  /** Give this to each listener outside the page's own elements, so that it goes with the page. */
  signal = this.#life.signal;

  /** Call `listener(frame)` with each frame, once the store holds its values.
   * @param {(frame: Frame) => void} listener */
  watch(listener) {
    this.#listeners.push(listener);
  }

  /** @template {keyof Values} K @param {K} key @param {(value: Values[K]) => void} listener */
  on(key, listener) {
    this.watch((frame) => key in frame && listener(/** @type {Values[K]} */ (frame[key])));
  }

  /** @param {Frame} frame */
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
