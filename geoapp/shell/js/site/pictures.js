// Decodes a user's pictures for Python, which has no pillow in the browser edition.

/** Start on some files. Python looks at the result between its slices, until it is `done`.
 * @param {PythonObject} contents A list of bytes. @param {number} longest The most pixels a side. */
export function decodePictures(contents, longest) {
  const job = { done: false, pictures: /** @type {unknown[]} */ ([]) };
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const files = contents.toJs();
  Promise.all(files.map((bytes) => decode(bytes, longest).catch(() => false))).then((pictures) =>
    Object.assign(job, { done: true, pictures }),
  );
  return job;
}

/** @param {Uint8Array<ArrayBuffer>} bytes @param {number} longest */
async function decode(bytes, longest) {
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const [pixels, scale] = [bitmap.width * bitmap.height, longest / Math.max(bitmap.width, bitmap.height)];
  const [width, height] = [bitmap.width, bitmap.height].map((n) => Math.ceil(n * Math.min(scale, 1) - 0.01));
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!canvas) return false;
  canvas.imageSmoothingQuality = "high";
  canvas.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { rgba: canvas.getImageData(0, 0, width, height).data, width, pixels };
}
