// A snapshot's entry point: unpacks its recording, and shows its first reel.

import { unpack } from "geoapp/backends/frames.js";
import { RecordedBackend } from "geoapp/backends/recorded-backend.js";
import { mount } from "geoapp/page/app.js";
import { find } from "geoapp/page/dom.js";
import { Store } from "geoapp/page/store.js";

/** @param {HTMLElement} root @param {Scene} scene @param {Recording} recording */
export async function replay(root, scene, recording) {
  const bytes = Uint8Array.from(atob(recording.packed), (character) => character.charCodeAt(0));
  const buffer = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
  let offset = 0;
  /** @type {Map<string, Reel>} */
  const reels = new Map();
  for (const [name, { sizes, names, opens, selects }] of recording.reels) {
    const messages = sizes.map((size) => unpack(buffer.slice(offset, (offset += size))));
    const changes = messages.splice(0, messages.length - names.length);
    let whole = {};
    const frames = changes.map((frame) => (whole = { ...whole, ...frame }));
    const answers = Object.fromEntries(names.map((name, k) => [name, messages[k]]));
    reels.set(name, { frames, answers, opens, selects });
  }

  const store = new Store();
  const backend = new RecordedBackend(store, reels);
  const app = await mount(root, scene, store, backend);
  store.on("has_history", () => (find(app, "[data-do=scrub]", HTMLInputElement).max = String(backend.last)));
  backend.load(recording.reels[0][0]);
}
