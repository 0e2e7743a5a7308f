// The browser edition's worker: starts Pyodide, and then joins each page to its Python.
import { fetchAsset, scriptAddress } from "geoapp/site/assets.js";
import { decodePictures } from "geoapp/site/pictures.js";

const ENTRY = "geoapp.hosts.site.worker";
const IMPORTS = ["numpy", "param", "geoapp", ENTRY]; // One by one, to show progress.
// The files that Python starts without, and the actions that need them. A workbook is a zip file,
// in base64. A long action comes in pieces, with escaped quotes.
const LATER = { workbooks: /"content\\?":\\?"UEsDB/, snapshots: /^\{"do":"export"/ };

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

  /** @param {Exclude<keyof PythonFiles, "bytes" | "data">} name */
  async function download(name) {
    const response = await fetchAsset(new URL(files[name], root));
    const counter = new TransformStream({
      transform(chunk, stream) {
        advance("received", chunk.length);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter), {
      headers: { "Content-Type": "application/wasm" },
    });
  }

  /** @param {"loader" | "runtime"} name */
  const load = async (name) => import(await scriptAddress(await download(name)));

  const core = Promise.all([
    load("loader"),
    load("runtime"),
    WebAssembly.compileStreaming(download("wasm")),
    download("stdlib").then(readBundle),
    download("lock").then((response) => response.text()),
  ]);
  const bundles = Promise.all([download("libraries").then(readBundle), download("geoapp").then(readBundle)]);
  const [{ loadPyodide }, runtime, wasm, [[, stdlib]], lockFileContents] = await core;
  // Pyodide takes its WebAssembly only from an address, and hangs if that fails. This worker is
  // Pyodide's alone, so it is simply handed what has been downloaded, counted and compiled above.
  const realFetch = self.fetch;
  self.fetch = async (address) => new Response(String(address).endsWith(".zip") ? stdlib : null);
  WebAssembly.instantiateStreaming = async (_response, imports) => {
    const instance = await WebAssembly.instantiate(wasm, imports).catch(fail);
    return { module: wasm, instance: /** @type {WebAssembly.Instance} */ (instance) };
  };
  const pyodide = await loadPyodide({
    indexURL: root,
    lockFileContents,
    createPyodideModule: runtime.default,
  });
  self.fetch = realFetch;
  advance("done");

  const packages = pyodide.pyimport("site").getsitepackages().at(0);
  /** @param {Bundle} bundle */
  function install(bundle) {
    const folders = new Set(bundle.map(([name]) => name.replace(/[^/]*$/, "")));
    for (const folder of folders) pyodide.FS.mkdirTree(`${packages}/${folder}`);
    for (const [name, bytes] of bundle) pyodide.FS.writeFile(`${packages}/${name}`, bytes, { canOwn: true });
    pyodide.pyimport("importlib").invalidate_caches();
  }
  install((await bundles).flat());
  advance("done");
  for (const name of IMPORTS) {
    pyodide.pyimport(name);
    advance("done");
  }

  /** @type {Record<string, Promise<void> | undefined>} */
  const added = {};
  /** If a file does not arrive, Python says what it lacks, and the next need tries again.
   * @param {string} name */
  const add = (name) =>
    (added[name] ??= fetchAsset(new URL(files[/** @type {keyof typeof LATER} */ (name)], root))
      .then(readBundle)
      .then(install, () => (added[name] = undefined)));

  /** Python cannot wait for a promise, so this holds it up until the file is here.
   * @param {string} name */
  function fetchNow(name) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    try {
      request.open("GET", new URL(files.data[name], root), false);
      request.send();
    } catch {} // Its status says so.
    if (request.status === 200) install([[name, new Uint8Array(request.response)]]);
    return request.status === 200;
  }
  const python = pyodide.pyimport(ENTRY);
  python.fetch_data_with(fetchNow);
  python.decode_pictures_with(decodePictures);
  return { python, add, install };
}

/** The inverse of `write_bundle` in archives.py.
 * @param {Response} response @returns {Promise<Bundle>} */
async function readBundle(response) {
  const inflated = new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await inflated.arrayBuffer());
  let at = bytes.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return sizes.map(([name, size]) => [name, bytes.subarray(at, (at += size))]);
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
function serve({ python, add }, slug, port) {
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
  let turn = Promise.resolve(); // Later actions wait behind one that needs a file.
  port.onmessage = ({ data }) => {
    for (const [name, needs] of Object.entries(LATER))
      if (needs.test(data)) turn = turn.then(() => add(name));
    turn = turn.then(() => receive(data)).catch(reportError);
  };
}

self.onmessage = ({ data: { root, files } }) => {
  const starting = startPython(root, files);
  self.onmessage = async ({ data: lesson, ports: [port] }) => {
    const started = await starting;
    if (port && lesson.data.length) started.install(lesson.data);
    if (port) serve(started, lesson.slug, port);
    // A page is live. A newer build may remove these files before anyone needs them.
    else for (const name of Object.keys(LATER)) started.add(name);
  };
};
