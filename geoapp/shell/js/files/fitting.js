// Makes a user's large files of data small enough to send.

const MOST_SHRINKING = 10; // Digits in a CSV file shrink by 8 in gzip.
const [LINES, BYTES] = [/\.[ct]sv$/i, /ubyte$|\.idx\d?$/i];
const STRETCHES = 100;
const NEWLINE = 10;

/** @param {Blob[]} blobs */
export const sizeOf = (blobs) => blobs.reduce((sum, blob) => sum + blob.size, 0);

/** The files as they are, or else in gzip, or else a share of a lone CSV file's lines.
 * @param {File[]} files @param {number} limit @returns {Promise<{ blobs: Blob[], share: number }>} */
export async function fitted(files, limit) {
  const size = sizeOf(files);
  const shrinks = size > limit && size < MOST_SHRINKING * limit;
  const blobs = await Promise.all(
    files.map((file) => (shrinks && (LINES.test(file.name) || BYTES.test(file.name)) ? gzipped(file) : file)),
  );
  if (sizeOf(blobs) <= limit || files.length > 1 || !LINES.test(files[0].name)) return { blobs, share: 1 };
  return { blobs: [await gzipped(await thinned(files[0], limit / size))], share: limit / size };
}

/** @param {Blob} blob */
function gzipped(blob) {
  return new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** The whole lines in evenly spread stretches of a file, since it may be sorted by class.
 * @param {Blob} file @param {number} share */
async function thinned(file, share) {
  const stride = Math.floor(file.size / STRETCHES);
  const parts = [];
  for (let k = 0; k < STRETCHES; k++) {
    const stretch = file.slice(k * stride, Math.floor((k + share) * stride));
    const bytes = new Uint8Array(await stretch.arrayBuffer());
    parts.push(bytes.subarray(k && bytes.indexOf(NEWLINE) + 1, bytes.lastIndexOf(NEWLINE) + 1));
  }
  return new Blob(parts);
}
