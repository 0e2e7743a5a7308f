// Smooth heat maps, and a figure as an image file.

const LONGEST_SIDE = 1600; // Pixels of the file, for the picture without its words.
const NARROWEST = 280; // Pixels of the page, which a title needs.

/** Bokeh turns smoothing off before each image. That would show a heat map's grid as blocks, and
 * would drop lines from a sharp image that has more pixels than its place on the screen.
 * @param {BokehObject} glyph @param {boolean} isSharp */
export function smoothImages(glyph, isSharp) {
  const paint = glyph.paint.bind(glyph);
  glyph.paint = (/** @type {CanvasRenderingContext2D} */ canvas, /** @type {number[]} */ rows) => {
    if (isSharp && glyph.sdw[0] * devicePixelRatio >= glyph.image_width[0]) return paint(canvas, rows);
    canvas.imageSmoothingEnabled = true;
    Object.defineProperty(canvas, "imageSmoothingEnabled", { set() {}, configurable: true });
    paint(canvas, rows);
    Reflect.deleteProperty(canvas, "imageSmoothingEnabled");
  };
}

/** @param {Figure} figure @param {number} scale */
function paintMarks(figure, scale) {
  const ratio = Object.getOwnPropertyDescriptor(window, "devicePixelRatio") ?? {};
  // Bokeh paints an export afresh, at whatever ratio the window reports.
  Object.defineProperty(window, "devicePixelRatio", { value: scale, configurable: true });
  try {
    return figure.view.export("png").canvas;
  } finally {
    Object.defineProperty(window, "devicePixelRatio", ratio);
  }
}

/** Copies of a picture's title, axis names and legend, around an empty slot for its marks.
 * @param {Figure} figure */
function sheetFor(figure) {
  const { width, height } = figure.view.bbox;
  const card = figure.box.closest(".card") ?? figure.box;
  /** @param {string} selector */
  const copies = (selector) => [...card.querySelectorAll(selector)].map((each) => each.cloneNode(true));
  const [sheet, slot] = ["saved-picture", "slot"].map((className) =>
    Object.assign(document.createElement("div"), { className }),
  );
  sheet.style.width = `${Math.max(width, NARROWEST)}px`;
  slot.style.cssText = `width: ${width}px; height: ${height}px`;
  slot.append(...copies(".axis"));
  sheet.append(...copies("h2"), slot, ...copies(".legend"));
  return { sheet, slot };
}

/** A canvas can draw markup, with its maths, only as part of an SVG image that holds all it needs.
 * @param {HTMLElement} app @param {HTMLElement} sheet @param {DOMRect} size @param {Scene} scene */
async function asImage(app, sheet, { width, height }, scene) {
  const faces = Object.entries(scene.fonts).map(
    ([family, data]) => `@font-face { font-family: "${family}"; font-weight: 400 700; src: url(${data}) }`,
  );
  const page = /** @type {HTMLElement} */ (app.cloneNode());
  page.append(
    Object.assign(document.createElement("style"), { textContent: faces.join("") + scene.css }),
    sheet,
  );
  page.style.background = "none";
  const markup = new XMLSerializer().serializeToString(page);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
      <foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`,
  )}`;
  await image.decode();
  return image;
}

/** The picture with its words as a PNG on its card's colour, sharp enough for a slide.
 * @param {Figure} figure @param {HTMLElement} app @param {Scene} scene @returns {Promise<Blob>} */
export async function toImage(figure, app, scene) {
  const { sheet, slot } = sheetFor(figure);
  app.append(sheet); // Only to be measured. It is gone again before the page is painted.
  const [whole, inner] = [sheet, slot].map((each) => each.getBoundingClientRect());
  sheet.remove();
  const scale = LONGEST_SIDE / Math.max(inner.width, inner.height);
  const marks = paintMarks(figure, scale);
  const words = await asImage(app, sheet, whole, scene);

  const [width, height] = [whole.width, whole.height].map((side) => Math.round(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = getComputedStyle(figure.box).getPropertyValue("--card");
  context.fillRect(0, 0, width, height);
  context.drawImage(marks, Math.round((inner.x - whole.x) * scale), Math.round((inner.y - whole.y) * scale));
  context.drawImage(words, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob())));
}
