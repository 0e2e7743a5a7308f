// What the browser's tabs on one site tell each other, so that none writes over another's work.
import { webStorage } from "geoapp/work/web-storage.js";

export class BrowserTabs {
  /** `hear(message)` gets what other tabs tell: `wrote`, `holds` or `discarded` with an id,
   * `chose` or `forgot`.
   * @param {string} site @param {(message: TabMessage) => void} hear @param {AbortSignal} [signal] */
  constructor(site, hear, signal) {
    this.signal = signal;
    this.own = webStorage("sessionStorage", `works ${site}`); // Each tab has its own.
    try {
      this.channel = new BroadcastChannel(`geoapp ${site}`);
    } catch {
      return; // Firefox refuses while cookies are blocked. It then stores nothing to overwrite, either.
    }
    this.channel.onmessage = ({ data }) => {
      if (data.asks && this.ownWork().includes(data.asks)) this.tell({ holds: data.asks });
      hear(data);
    };
    signal?.addEventListener("abort", () => this.channel?.close());
  }

  /** @param {TabMessage} message */
  tell(message) {
    if (!this.signal?.aborted) this.channel?.postMessage(message);
  }

  /** The ids of the work that this tab has written, the latest first. */
  ownWork() {
    return this.own.get()?.split(" ") ?? [];
  }

  /** @param {string} id */
  claim(id) {
    this.own.set([id, ...this.ownWork().filter((other) => other !== id)].join(" "));
    this.tell({ wrote: id });
  }

  /** @param {string} id */
  release(id) {
    this.own.set(
      this.ownWork()
        .filter((other) => other !== id)
        .join(" "),
    );
  }
}
