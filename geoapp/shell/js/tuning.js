// Work that Bokeh does on every frame for features that these pictures do not use. Together it
// took a third of a frame. Only our own views are touched, so other plots in a notebook are not.

const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const nothing = () => {};

/** @param {BokehObject} view */
export function spareUnusedWork(view) {
  for (const part of [view, ...view.computed_renderer_views]) {
    // Each style is first looked for in a CSS variable, which makes the browser restyle the page.
    for (const owner of [part, part.glyph]) {
      for (const visual of owner?.visuals ?? []) visual._get_css_value = () => "";
    }
    // Each change of data is prepared for four more copies of the glyph.
    for (const name of UNUSED_GLYPHS) {
      if (part[name]) Object.assign(part[name], { set_data: nothing, set_visuals: nothing });
    }
    // Each axis has an empty element, whose stylesheet is rewritten to keep it in place.
    if (part !== view) part.update_position = nothing;
  }
}
