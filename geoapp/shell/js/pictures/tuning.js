// Bokeh prepares each frame for features that these pictures do not use: selections, hit tests,
// ranges that follow the data and styles from CSS. That is over half of its work, and is left out
// here. Only our own views are touched, so other plots in a notebook are not.

const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const BEYOND = 100; // Pixels outside the picture, at which no dot can reach into it.
const nothing = () => {};

/** @param {BokehObject} view */
export function spareUnusedWork(view) {
  view._range_manager.update_dataranges = nothing;
  paintPromptly(view);
  Object.defineProperty(view, "base_font_size", { value: null }); // Our sizes are in pixels.
  for (const part of [view, ...view.computed_renderer_views]) {
    // Each style is first looked for in a CSS variable, which makes the browser restyle the page.
    for (const owner of [part, part.glyph]) {
      for (const visual of owner?.visuals ?? []) visual._get_css_value = () => "";
    }
    // Each axis has an empty element, whose stylesheet is rewritten to keep it in place.
    if (part !== view) part.update_position = nothing;
    if (part.glyph) paintPlainly(part);
  }
}

/** @param {BokehObject} view */
function paintPromptly(view) {
  // Bokeh lets a sixtieth of a second pass before it asks for a frame, so it misses every other.
  /** @type {Promise<void> | null} */
  let asked = null;
  const paint = () => {
    asked = null;
    if (!view.is_destroyed) view.repaint();
  };
  const ask = () => (asked ??= new Promise((resolve) => requestAnimationFrame(() => resolve(paint()))));
  view.throttled_paint = Object.assign(ask, { stop: nothing });
  // It would measure the axes' labels before each paint. They change only with the whole picture.
  const measure = view._invalidate_layout_if_needed.bind(view);
  view._invalidate_layout_if_needed = () => (view._needs_layout || view._invalidate_all) && measure();
}

/** One glyph, and not five, with no spatial index.
 * @param {BokehObject} renderer */
function paintPlainly(renderer) {
  const { glyph } = renderer;
  for (const name of UNUSED_GLYPHS) {
    for (const step of ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals"]) {
      renderer[name][step] = nothing;
    }
  }
  glyph.index_data = renderer._update_masked_indices = nothing;
  if (glyph.model.color_mapper) lookUpColours(glyph);
  // New data takes a few microtasks to get its styles, and a change of layout paints at once.
  let refills = 0;
  const setData = renderer.set_data.bind(renderer);
  renderer.set_data = (/** @type {number[]} */ indices) => {
    refills++;
    return setData(indices).finally(() => refills--);
  };
  renderer._paint = (/** @type {CanvasRenderingContext2D} */ canvas) => {
    if (refills || !glyph.data_size) return;
    glyph.map_data();
    const rows = [...Array(glyph.data_size).keys()];
    // Bokeh moves the canvas to each dot and back, which from afar would not be exact.
    const { width, height } = renderer.plot_view.bbox;
    /** @param {number} k */
    const isNear = (k) =>
      Math.max(-glyph.sx[k], -glyph.sy[k], glyph.sx[k] - width, glyph.sy[k] - height) < BEYOND;
    glyph.paint(canvas, glyph.marker ? rows.filter(isNear) : rows);
  };
}

/** An image has a byte for each pixel, so Bokeh need work out only 256 colours, once for each theme.
 * @param {BokehObject} glyph */
function lookUpColours(glyph) {
  const colour = glyph._flat_img_to_buf8.bind(glyph);
  let [palette, table] = [null, new Uint32Array()];
  glyph._flat_img_to_buf8 = (/** @type {Uint8Array} */ levels) => {
    if (palette !== glyph.model.color_mapper.palette) {
      palette = glyph.model.color_mapper.palette;
      table = new Uint32Array(colour(Uint8Array.from(Array(256).keys())).buffer);
    }
    const pixels = new Uint32Array(levels.length);
    for (let k = 0; k < levels.length; k++) pixels[k] = table[levels[k]];
    return new Uint8ClampedArray(pixels.buffer);
  };
}

/** Setting a source's data in the usual way would have its glyph prepared twice.
 * @param {BokehObject} renderer @param {Record<string, unknown[]>} data */
export function refill(renderer, data) {
  const source = renderer.model.data_source;
  const before = source.get_length();
  source.setv({ data }, { check_eq: false, silent: true });
  if (source.get_length() === before) renderer.update_data();
  else renderer.cds_view.compute_indices(); // Which leads to the same update.
}
