// A snapshot's entry point: unpacks its recording, and shows the last frame.

import { mount } from "geoapp/app.js";
import { find } from "geoapp/dom.js";
import { unpack } from "geoapp/frames.js";
import { RecordedBackend } from "geoapp/recorded-backend.js";
import { Store } from "geoapp/store.js";

/** @param {HTMLElement} root @param {Scene} scene
 * @param {{ packed: string, sizes: number[], names: string[], chosen: string }} recording */
export async function replay(root, scene, recording) {
  const { packed, sizes, names, chosen } = recording;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const buffer = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
  let offset = 0;
  const messages = sizes.map((size) => unpack(buffer.slice(offset, (offset += size))));
  const changes = messages.splice(0, messages.length - names.length);
  let whole = {};
  const frames = changes.map((frame) => (whole = { ...whole, ...frame }));

  const store = new Store();
  const answers = Object.fromEntries(names.map((name, k) => [name, messages[k]]));
  const backend = new RecordedBackend(store, frames, answers);
  const app = await mount(root, scene, store, backend);
  find(app, "[data-do=scrub]", HTMLInputElement).max = String(backend.last);
  store.apply({ has_history: backend.last > 0 });
  backend.send({ do: "scrub", value: backend.last });
  backend.send({ do: "select", value: chosen });
}
