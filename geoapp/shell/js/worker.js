// The browser edition's worker: starts Pyodide, and then joins each page to its Python.
// biome-ignore lint/style/noRestrictedImports: a worker has no import map, so its modules are files.
import { fetchAsset } from "./assets.js";

const ENTRY = "geoapp.hosts.site.worker";
const IMPORTS = ["numpy", "param", "geoapp", "jinja2", "markdown_it", ENTRY]; // One by one, to show progress.
// How an uploaded zip file starts, in base64. A long action comes in pieces, with escaped quotes.
const WORKBOOK = /"content\\?":\\?"UEsDB/;

/** @param {Error} error */
const fail = (error) => postMessage({ failure: String(error.message ?? error) });
addEventListener("unhandledrejection", ({ reason }) => fail(reason));

/** @param {string} root @param {PythonFiles} files */
async function startPython(root, files) {
  const steps = 2 + IMPORTS.length;
  const progress = { received: 0, bytes: files.bytes, done: 0, steps };
  /** @param {"received" | "done"} name */
  const advance = (name, amount = 1) =>
    postMessage({ progress: Object.assign(progress, { [name]: progress[name] + amount }) });

  /** @param {Exclude<keyof PythonFiles, "bytes">} name */
  async function download(name) {
    const response = await fetchAsset(new URL(files[name], root));
    const counter = new TransformStream({
      transform(chunk, stream) {
        advance("received", chunk.length);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  }

  const archives = Promise.all([download("libraries"), download("geoapp")]);
  const [{ loadPyodide }, runtime, wasm, stdlib, lock] = await Promise.all([
    import(new URL(files.loader, root).href),
    import(new URL(files.runtime, root).href),
    download("wasm").then(WebAssembly.compile),
    download("stdlib"),
    download("lock"),
  ]);
  // Pyodide takes its WebAssembly only from an address, and hangs if that fails. This worker is
  // Pyodide's alone, so it is simply handed what has been downloaded, counted and compiled above.
  const realFetch = self.fetch;
  self.fetch = async (address) => new Response(String(address).endsWith(".zip") ? stdlib : null);
  WebAssembly.instantiateStreaming = async (_response, imports) => {
    const instance = await WebAssembly.instantiate(wasm, imports).catch(fail);
    return { module: wasm, instance: /** @type {WebAssembly.Instance} */ (instance) };
  };
  const lockFileContents = new TextDecoder().decode(lock);
  const pyodide = await loadPyodide({
    indexURL: root,
    lockFileContents,
    createPyodideModule: runtime.default,
  });
  self.fetch = realFetch;
  advance("done");

  const extractDir = pyodide.pyimport("site").getsitepackages().at(0);
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  advance("done");
  for (const name of IMPORTS) {
    pyodide.pyimport(name);
    advance("done");
  }

  /** Few visitors bring a workbook, so its library waits until one does. */
  async function addWorkbooks() {
    const response = await fetchAsset(new URL(files.workbooks, root));
    pyodide.unpackArchive(await response.arrayBuffer(), "zip", { extractDir });
    pyodide.pyimport("importlib").invalidate_caches();
  }
  return { python: pyodide.pyimport(ENTRY), addWorkbooks };
}

/** What `pn.state.add_periodic_callback` is to the server.
 * @param {PythonObject} lent @param {number} period */
function addPeriodicCallback(lent, period) {
  const tick = lent.copy(); // Pyodide takes an argument back when the call ends.
  const timer = setInterval(() => tick(), period);
  return {
    stop() {
      clearInterval(timer);
      tick.destroy();
    },
  };
}

/** A port carries actions in and frames out, and then null when its page has gone.
 * @param {Awaited<ReturnType<typeof startPython>>} started
 * @param {string} slug @param {MessagePort} port */
function serve({ python, addWorkbooks }, slug, port) {
  /** @param {PythonObject} bytes */
  const send = (bytes) => {
    const { buffer } = bytes.toJs();
    port.postMessage(buffer, [buffer]);
  };
  const page = python.open_page(slug, send, addPeriodicCallback);
  /** @param {string | null} data */
  const receive = (data) => {
    if (data !== null) return page.receive(data);
    page.close();
    page.destroy();
    port.close();
  };
  let turn = Promise.resolve(); // Later actions wait behind a workbook.
  port.onmessage = ({ data }) => {
    // If the library does not arrive, Python says so.
    if (WORKBOOK.test(data)) turn = turn.then(addWorkbooks).catch(console.warn);
    turn = turn.then(() => receive(data)).catch(reportError);
  };
}

self.onmessage = ({ data: { root, files } }) => {
  const python = startPython(root, files);
  self.onmessage = async ({ data: slug, ports: [port] }) => serve(await python, slug, port);
};
