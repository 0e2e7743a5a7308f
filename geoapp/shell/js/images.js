// Smooth heat maps, and a figure as an image file.

// Bokeh turns smoothing off before each image, which would show a heat map's grid as blocks.
const ALWAYS_SMOOTH = { get: () => true, set() {}, configurable: true };

/** @param {CanvasRenderingContext2D} context */
export function smoothImages(context) {
  context.imageSmoothingEnabled = true;
  Object.defineProperty(context, "imageSmoothingEnabled", ALWAYS_SMOOTH);
}

/** @param {() => HTMLCanvasElement} paint */
function withSmoothImages(paint) {
  const contexts = CanvasRenderingContext2D.prototype;
  const original = Object.getOwnPropertyDescriptor(contexts, "imageSmoothingEnabled") ?? {};
  Object.defineProperty(contexts, "imageSmoothingEnabled", ALWAYS_SMOOTH);
  try {
    return paint();
  } finally {
    Object.defineProperty(contexts, "imageSmoothingEnabled", original);
  }
}

/** The picture as a PNG on its card's colour, sharp enough for a slide.
 * @param {Figure} figure @returns {Promise<Blob>} */
export function toImage(figure) {
  const { width, height } = figure.view.bbox;
  const ratio = Object.getOwnPropertyDescriptor(window, "devicePixelRatio") ?? {};
  // Bokeh paints an export afresh, at whatever ratio the window reports.
  Object.defineProperty(window, "devicePixelRatio", {
    value: 1600 / Math.max(width, height),
    configurable: true,
  });
  /** @type {HTMLCanvasElement} */
  let canvas;
  try {
    canvas = withSmoothImages(() => figure.view.export("png").canvas);
  } finally {
    Object.defineProperty(window, "devicePixelRatio", ratio);
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = getComputedStyle(figure.box).getPropertyValue("--card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob())));
}
