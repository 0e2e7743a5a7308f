// The browser edition's own files. Each is named after its content, so any copy of it will do.

/** Like `fetch`, but it asks the network last, and any failure is an error that names the file.
 * @param {URL} address */
export async function fetchAsset(address) {
  for (const look of [() => caches.match(address), () => fetch(address, { cache: "force-cache" })]) {
    try {
      const copy = await look();
      if (copy?.ok) return copy;
    } catch {} // There is no `caches` over plain http, nor in a sandboxed frame.
  }
  // The browser may have cached a failure.
  const response = await fetch(address, { cache: "reload" }).catch(() => null);
  if (response?.ok) return response;
  const cause = response ? `the host answered ${response.status}` : "the network failed";
  throw new Error(`${String(address).split("/").pop()} did not arrive: ${cause}.`);
}

/** An address from which a script will run, even if its host calls it plain text, as Python's
 * http.server can on Windows.
 * @param {Response} response */
export async function scriptAddress(response) {
  return URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: "text/javascript" }));
}
