// Bokeh prepares each frame for features that these pictures do not use: selections, hit tests and
// ranges that follow the data. That work is left out here. Only our own views are touched, so other
// plots in a notebook are not.

const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const BEYOND = 100; // Pixels outside the picture, at which no dot can reach into it.
const nothing = () => {};

/** @param {BokehObject} view */
export function spareUnusedWork(view) {
  view._range_manager.update_dataranges = nothing;
  for (const part of view.computed_renderer_views) {
    // Each axis has an empty element, whose stylesheet is rewritten to keep it in place.
    part.update_position = nothing;
    if (part.glyph) paintPlainly(part);
  }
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
