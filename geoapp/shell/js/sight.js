// While a lesson trains, what has scrolled out of sight is not drawn.

export class Sight {
  #away = new WeakSet();

  /** `catchUp` is called when something comes back into sight, and when training stops.
   * @param {Store} store @param {() => void} catchUp */
  constructor(store, catchUp) {
    this.store = store;
    this.observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.#away[isIntersecting ? "delete" : "add"](target);
      catchUp();
    });
    store.on("running", (running) => running || catchUp());
    store.signal.addEventListener("abort", () => this.observer.disconnect());
  }

  /** @param {Element} element */
  follow(element) {
    this.observer.observe(element);
  }

  /** @param {Element} element */
  canWait(element) {
    return Boolean(this.store.values.running) && this.#away.has(element);
  }
}
