// A picture that stands alone gets type, dots and lines to match. Bokeh measures all of those in pixels.

const USUAL_SIDE = 400; // Pixels. The pictures' styles are made for about this size.
const SMALL_SIDE = 260;
const IN_PIXELS = /^(size|line_width|[xy]_offset|border_radius|min_border_\w+)$|font_size$/;

export class Magnifier {
  factor = 1;
  /** @type {[model: BokehObject, attribute: string, usual: unknown][]} */
  #styles = [];

  /** @param {BokehObject} figure */
  attach(figure) {
    for (const model of figure.references()) {
      for (const property of model) {
        const given = IN_PIXELS.test(property.attr) && property.get_value();
        if (given && !given.field) this.#styles.push([model, property.attr, given.value ?? given]);
      }
    }
  }

  /** With 0, the styles are the usual ones. Returns whether anything changed.
   * @param {number} side */
  fit(side) {
    const wanted =
      side && side < SMALL_SIDE ? Math.max(side / SMALL_SIDE, 0.7) : Math.max(side / USUAL_SIDE, 1);
    const factor = Math.round(8 * wanted) / 8;
    if (factor === this.factor) return false;
    this.factor = factor;
    for (const [model, attribute, usual] of this.#styles) model[attribute] = this.scaled(attribute, usual);
    return true;
  }

  /** @param {string} style @param {unknown} value */
  scaled(style, value) {
    if (this.factor === 1 || !IN_PIXELS.test(style)) return value;
    if (typeof value === "string")
      return value.replace(/^[\d.]+/, (size) => String(Number(size) * this.factor));
    if (typeof value !== "number") return value;
    return style.includes("border") ? Math.round(value * this.factor) : value * this.factor;
  }
}
