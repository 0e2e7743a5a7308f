// The browser edition's own files.

/** Like `fetch`, but any failure is an error that names the file.
 * @param {URL} address */
export async function fetchAsset(address) {
  const response = await fetch(address).catch(() => null);
  if (response?.ok) return response;
  const cause = response ? `the host answered ${response.status}` : "the network failed";
  throw new Error(`${String(address).split("/").pop()} did not arrive: ${cause}.`);
}
