// A live page: the entry point of the Panel component.
import { watchConnection } from "./connection.js";
import { Keeping } from "./keeping.js";
import { Store } from "./store.js";
import { mountLive } from "./wiring.js";

export async function render({ model, el }) {
  const scene = JSON.parse(model.scene);
  const store = new Store();
  const { app, line, receive } = await mountLive(el, scene, store, (text) => model.send_msg(text));

  model.on("msg:custom", receive);
  if (scene.owns_page) {
    watchConnection(app, model.document, store, line);
    new Keeping(app, scene, store, line).start();
  } else {
    // JupyterLab cannot see the fields in a shadow root, and would take typed letters for commands.
    app.addEventListener("keydown", (event) => event.stopPropagation());
    line.send({ do: "hello" });
  }
}
