// The entry point of the Panel component, on a served page or in a notebook.
import { watchConnection } from "geoapp/backends/connection.js";
import { mountLive } from "geoapp/backends/live-app.js";
import { Store } from "geoapp/page/store.js";
import { Autosave } from "geoapp/work/autosave.js";

/** @param {{ model: PanelModel, el: HTMLElement }} component */
export async function render({ model, el }) {
  const scene = JSON.parse(model.scene);
  const store = new Store();
  // Frames that came before the socket closed are still painted, and must not be acknowledged.
  let connected = true;
  model.document.on_event("connection_lost", () => (connected = false));
  model.document.on_event("client_reconnected", () => (connected = true));
  /** @param {string} text */
  const send = (text) => connected && model.send_msg(text);
  const { app, backend, receive } = await mountLive(el, scene, store, send);

  model.on("msg:custom", receive);
  if (scene.owns_page) {
    takeFramesOffSocket(receive);
    watchConnection(app, model.document, store, backend);
    new Autosave(app, scene, store, backend).start();
  } else {
    // JupyterLab cannot see the fields in a shadow root, and would take typed letters for commands.
    app.addEventListener("keydown", (event) => event.stopPropagation());
    backend.send({ do: "hello" });
    takeRelayedFrames(model, receive);
  }
}

/** While a cell keeps the kernel from hearing hello, frames come by `Relay` in hosts/notebook.py.
 * @param {PanelModel} model @param {(frame: ArrayBuffer) => void} receive */
function takeRelayedFrames(model, receive) {
  const { relay } = model;
  const take = () => {
    const text = Reflect.get(window, relay);
    if (text) receive(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
  };
  const stop = () => {
    removeEventListener(relay, take);
    Reflect.deleteProperty(window, relay);
  };
  addEventListener(relay, take);
  model.on("msg:custom", stop);
  take();
}

/** On a page of its own, every binary message is a frame: see `send_straight` in hosts/serving/session.py.
 * @param {(frame: ArrayBuffer) => void} receive */
function takeFramesOffSocket(receive) {
  const { prototype } = Bokeh.require("client/connection").ClientConnection;
  const others = prototype._on_message;
  /** @param {MessageEvent} event */
  prototype._on_message = function (event) {
    if (event.data instanceof ArrayBuffer) receive(event.data);
    else others.call(this, event);
  };
}
