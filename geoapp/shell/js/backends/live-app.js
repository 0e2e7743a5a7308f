// A page that Python answers, whether it runs on a server or in a worker.

import { frameReceiver } from "geoapp/backends/frames.js";
import { LiveBackend } from "geoapp/backends/live-backend.js";
import { attachFiles } from "geoapp/files/files.js";
import { mount } from "geoapp/page/app.js";
import { attachTasks } from "geoapp/page/tasks.js";

/** `send(text)` carries an action to Python. Hand each of its frames to `receive`.
 * @param {HTMLElement} root @param {Scene} scene @param {Store} store @param {(text: string) => void} send */
export async function mountLive(root, scene, store, send, Backend = LiveBackend) {
  const backend = new Backend((action) => send(JSON.stringify(action)), store);
  const app = await mount(root, scene, store, backend);
  attachFiles(app, scene, store, backend);
  attachTasks(app, store, backend);

  return { app, backend, receive: frameReceiver(app, store, backend) };
}
