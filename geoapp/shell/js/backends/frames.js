// Frames as they come from Python: unpacked, put together, shown and acknowledged.

const ANSWER_MS = 120;
/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => Numbers>} */
const ARRAY_TYPES = { B: Uint8Array, f: Float32Array, d: Float64Array };

/** The inverse of `pack` in frames.py.
 * @param {ArrayBuffer} buffer @returns {Frame} */
export function unpack(buffer) {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  /** @type {[Frame, Record<string, [type: string, offset: number, shape: number[]]>]} */
  const [frame, arrays] = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4)));
  for (const [key, [type, offset, shape]] of Object.entries(arrays)) {
    const length = shape.reduce((a, b) => a * b, 1);
    frame[key] = Object.assign(new ARRAY_TYPES[type](buffer, start + offset, length), { shape });
  }
  return frame;
}

/** Returns the function that takes each message from Python.
 * @param {HTMLElement} app @param {Store} store @param {LiveBackend} backend */
export function frameReceiver(app, store, backend) {
  /** @type {Frame | null} */
  let held = null; // Frames that came while a tap was on its way, as one.
  let tappedAt = -Infinity;
  for (const type of ["pointerup", "click"]) app.addEventListener(type, () => (tappedAt = performance.now()));
  /** Painting a frame that an answer is about to replace would only make that answer late.
   * A drag always has an answer on its way, so its own frames never wait.
   * @param {Frame} frame */
  const canWait = (frame) =>
    (frame.handled ?? backend.handled) < backend.sent &&
    (backend.isStreaming ? !frame.handled : performance.now() - tappedAt < ANSWER_MS);

  /** @param {Frame} frame */
  function show(frame) {
    [frame, held] = [{ ...held, ...frame }, null];
    store.apply(frame);
  }

  let whole = new Uint8Array(); // A long frame that is arriving in pieces.
  /** @param {ArrayBuffer} buffer @returns {void} */
  function receive(buffer) {
    backend.heard++;
    const { keep, ...frame } = unpack(buffer);
    const { piece, at = 0, of = 0 } = frame;
    if (piece) {
      if (!at) whole = new Uint8Array(of);
      whole.set(piece, at);
      if (at + piece.length === of) receive(whole.buffer);
      return;
    }
    if (keep) store.apply({ keep }); // Each note counts, so none is held or merged.
    const acknowledge = () => frame.full || frame.needs_no_answer || backend.transmit({ do: "painted" });
    if (canWait(frame)) {
      held = { ...held, ...frame };
      setTimeout(() => held && show({}), ANSWER_MS);
      acknowledge();
      return;
    }
    show(frame);
    // Bokeh has asked for the same animation frame, and a hidden tab gets none.
    requestAnimationFrame(acknowledge);
  }
  return receive;
}
