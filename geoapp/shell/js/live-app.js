// A page that Python answers, whether it runs on a server or in a worker.
import { mount } from "geoapp/app.js";
import { attachFiles } from "geoapp/files.js";
import { frameReceiver } from "geoapp/frames.js";
import { LiveBackend } from "geoapp/live-backend.js";

/** `send(text)` carries an action to Python. Hand each of its frames to `receive`.
 * @param {HTMLElement} root @param {Scene} scene @param {Store} store @param {(text: string) => void} send */
export async function mountLive(root, scene, store, send, Backend = LiveBackend) {
  const backend = new Backend((action) => send(JSON.stringify(action)), store);
  const app = await mount(root, scene, store, backend);
  attachFiles(app, scene, store, backend);

  return { app, backend, receive: frameReceiver(app, store, backend) };
}
