// While a lesson trains, what has scrolled out of sight is not drawn.

export class Visibility {
  /** `catchUp` is called when something comes back into sight, and when training stops.
   * @param {Store} store @param {() => void} catchUp */
  constructor(store, catchUp) {
    this.store = store;
    this.observer = new IntersectionObserver((entries) => {
      for (const each of entries) each.target.toggleAttribute("data-unseen", !each.isIntersecting);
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
    return Boolean(this.store.values.running) && element.hasAttribute("data-unseen");
  }
}
