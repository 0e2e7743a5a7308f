// A page that Python answers, whether it runs on a server or in a worker.
import { mount } from "./app.js";
import { attachFiles } from "./files.js";
import { unpack } from "./store.js";
import { Wire } from "./wire.js";

/** `send(text)` carries an action to Python. Hand each of its frames to `receive`. */
export async function mountLive(root, scene, store, send) {
  const transmit = (action) => send(JSON.stringify(action));
  const line = new Wire(transmit, store);
  const app = await mount(root, scene, store, line);
  attachFiles(app, scene, store, line);

  function receive(buffer) {
    const frame = unpack(buffer);
    store.apply(frame);
    if (frame.full) return;
    // Bokeh has asked for the same animation frame, and a hidden tab gets none.
    requestAnimationFrame(() => transmit({ do: "painted" }));
  }
  return { app, line, receive };
}
