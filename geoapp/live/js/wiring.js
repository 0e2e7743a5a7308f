// A page that Python answers, whether it runs on a server or in a worker.
import { mount } from "./app.js";
import { attachFiles } from "./files.js";
import { unpack } from "./store.js";
import { Wire } from "./wire.js";

const ANSWER_MS = 120;

/** `send(text)` carries an action to Python. Hand each of its frames to `receive`. */
export async function mountLive(root, scene, store, send) {
  const transmit = (action) => send(JSON.stringify(action));
  const line = new Wire(transmit, store);
  const app = await mount(root, scene, store, line);
  attachFiles(app, scene, store, line);

  let held = null; // Frames that came while a tap was on its way, as one.
  let tappedAt = -Infinity;
  for (const type of ["pointerup", "click"]) app.addEventListener(type, () => (tappedAt = performance.now()));

  function show(frame) {
    [frame, held] = [{ ...held, ...frame }, null];
    store.apply(frame);
  }

  let whole = null; // A long frame that is arriving in pieces.
  function receive(buffer) {
    line.heard++;
    const { keep, ...frame } = unpack(buffer);
    if (frame.piece) {
      if (!frame.at) whole = new Uint8Array(frame.of);
      whole.set(frame.piece, frame.at);
      return frame.at + frame.piece.length === frame.of && receive(whole.buffer);
    }
    if (keep) store.apply({ keep }); // Each note counts, so none is held or merged.
    const acknowledge = () => frame.full || frame.needs_no_answer || transmit({ do: "painted" });
    // Painting a frame that the answer is about to replace would only make that answer late.
    if ((frame.handled ?? line.handled) < line.sent && performance.now() - tappedAt < ANSWER_MS) {
      held = { ...held, ...frame };
      setTimeout(() => held && show({}), ANSWER_MS);
      return acknowledge();
    }
    show(frame);
    // Bokeh has asked for the same animation frame, and a hidden tab gets none.
    requestAnimationFrame(acknowledge);
  }
  return { app, line, receive };
}
