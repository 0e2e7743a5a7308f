// A live page: the entry point of the Panel component.
import { mount } from "./app.js";
import { watchConnection } from "./connection.js";
import { attachFiles } from "./files.js";
import { attachKeeper } from "./keeper.js";
import { Store, unpack } from "./store.js";
import { Wire } from "./wire.js";

export async function render({ model, el }) {
  const scene = JSON.parse(model.scene);
  const store = new Store();
  const transmit = (action) => model.send_msg(JSON.stringify(action));
  const line = new Wire(transmit, store);
  const app = await mount(el, scene, store, line);

  model.on("msg:custom", (buffer) => {
    store.apply(unpack(buffer));
    // Bokeh has asked for the same animation frame, and a hidden tab gets none.
    requestAnimationFrame(() => transmit({ do: "painted" }));
  });
  attachFiles(app, scene, store, line);
  if (scene.owns_page) {
    watchConnection(app, model.document, store, line);
    attachKeeper(scene, store, line);
  } else {
    line.send({ do: "hello" });
  }
}
