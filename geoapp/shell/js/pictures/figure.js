// One picture: an empty Bokeh figure that Python built, filled with the columns of each frame.

import { Visibility } from "geoapp/page/visibility.js";
import { smoothImages } from "geoapp/pictures/images.js";
import { Magnifier } from "geoapp/pictures/magnifier.js";
import { refill, spareUnusedWork } from "geoapp/pictures/tuning.js";

export class Figure {
  /** @type {BokehObject} */
  view = null;
  /** @type {Record<string, Columns>} */
  #columns = {}; // By mark, then by column.
  /** @type {Set<string>} */
  #stale = new Set();
  /** @type {Record<string, BokehObject>} */
  #renderers = {}; // By mark.
  /** @type {[model: BokehObject, attribute: string, role: string][]} */
  #themed = [];
  /** @type {Map<unknown, string>} */
  #colours = new Map(); // From those of the light theme, which Python uses, to the page's.
  /** @type {Map<BokehObject, string[]>} */
  #palettes = new Map(); // Of each colour mapper, in the light theme.
  magnifier = new Magnifier();
  #spotlit = "";

  /** @param {HTMLElement} box @param {Picture} spec @param {Store} store @param {Scene["themes"]} themes */
  constructor(box, spec, store, themes) {
    this.box = box;
    this.spec = spec;
    this.store = store;
    this.themes = themes;
    this.name = box.dataset.picture ?? "";
    for (const mark of Object.keys(spec.marks)) this.#columns[mark] = {};
    Object.assign(box, { figure: this }); // For tests and benchmarks.
    store.watch((frame) => this.#receive(frame));
    this.visibility = new Visibility(store, () => this.view && this.#draw());
    this.visibility.follow(box);
    // A figure that is never shown is never built.
    /** @type {Promise<void> | undefined} */
    let built;
    const observer = new ResizeObserver(() => {
      if (box.offsetWidth) (built ??= this.#embed()).then(() => this.#magnify());
    });
    observer.observe(box);
  }

  /** A mark's columns, in which `length` rows hold good.
   * @param {string} mark */
  rows(mark) {
    const columns = this.#columns[mark];
    const first = columns[this.spec.marks[mark].columns[0]];
    return { columns, length: first?.shape?.[0] ?? first?.length ?? 0 };
  }

  /** The indices of the rows that are there: all of them, or those in focus.
   * @param {string} mark */
  present(mark) {
    const { columns, length } = this.rows(mark);
    const all = [...Array(length).keys()];
    if (!this.spec.marks[mark].focus) return all;
    const lit = new Set(this.store.values.lit);
    return all.filter((row) => lit.has(/** @type {string} */ (columns.part[row])));
  }

  /** Functions between the picture's coordinates and the window's.
   * @returns {{ toScreen: Scale, fromScreen: Scale }} */
  scales() {
    const { left, top } = this.view.el.getBoundingClientRect();
    const { x_scale, y_scale } = this.view.frame;
    return {
      toScreen: (x, y) => [left + x_scale.compute(x), top + y_scale.compute(y)],
      fromScreen: (x, y) => [x_scale.invert(x - left), y_scale.invert(y - top)],
    };
  }

  /** Fade all marks but one, or with no name, none.
   * @param {string} mark */
  spotlight(mark) {
    if (mark === this.#spotlit) return;
    this.#spotlit = mark;
    this.view?.request_repaint();
  }

  /** Cards that are chosen or enlarged are for reading from afar. */
  #magnify() {
    const side = Math.min(this.box.offsetWidth, this.box.offsetHeight);
    const isAlone = this.box.closest(".alone");
    if (!this.view || !side) return;
    if (this.magnifier.fit(isAlone ? side : 0)) this.#drawAll();
    if (this.spec.keeps_shape && this.store.values[`${this.name}/extent`]) this.#setExtent();
  }

  #drawAll() {
    for (const mark of Object.keys(this.spec.marks)) this.#stale.add(mark);
    this.#draw();
  }

  recolour() {
    const colours = this.themes[this.box.closest("[data-theme]")?.getAttribute("data-theme") ?? "light"];
    for (const [model, attribute, role] of this.#themed) model[attribute] = colours[role];
    this.#colours = new Map(Object.entries(this.themes.light).map(([role, light]) => [light, colours[role]]));
    for (const [mapper, palette] of this.#palettes) {
      mapper.palette = palette.map((each) => each.replace(/^#.{6}/, (hue) => this.#colours.get(hue) ?? hue));
    }
    if (this.view) this.#drawAll();
  }

  async #embed() {
    const views = await Bokeh.embed.embed_item(structuredClone(this.spec.figure), this.box);
    const [view] = views.roots;
    view.el.inert = true; // Or Bokeh would take the focus, and the touches that scroll the page.
    if (this.store.signal.aborted) return discard(views);
    this.store.signal.addEventListener("abort", () => discard(views));
    spareUnusedWork(view);
    for (const each of view.computed_renderer_views) {
      if (!each.glyph) continue;
      const mark = each.model.data_source.name;
      this.#renderers[mark] = each;
      Object.defineProperty(each, "needs_clip", { value: true }); // Or the upper canvas would spill.
      fadeWhile(each, () => ![mark, ""].includes(this.#spotlit));
      const { color_mapper } = each.glyph.model;
      if (color_mapper) smoothImages(each.glyph, this.spec.marks[mark].kind === "Pixels");
      if (color_mapper) this.#palettes.set(color_mapper, color_mapper.palette);
    }
    this.magnifier.attach(view.model);
    const roles = new Map(Object.entries(this.themes.light).map(([role, colour]) => [colour, role]));
    for (const model of view.model.references()) {
      for (const property of model) {
        const value = property.attr.endsWith("color") && property.get_value();
        const role = roles.get(value?.value ?? value);
        if (role) this.#themed.push([model, property.attr, role]);
      }
    }
    this.view = view;
    this.recolour();
    view.repainted.connect(() => {
      if (this.store.values[`${this.name}/extent`]) this.box.dataset.painted = "";
    });
  }

  /** @param {Frame} frame */
  #receive(frame) {
    const prefix = `${this.name}/`;
    for (const key in frame) {
      if (!key.startsWith(prefix)) continue;
      const [, mark, column] = key.split("/");
      if (column) this.#columns[mark][column] = /** @type {Column} */ (frame[key]);
      this.#stale.add(mark);
    }
    if ("lit" in frame) {
      for (const [mark, { focus }] of Object.entries(this.spec.marks)) if (focus) this.#stale.add(mark);
    }
    if (this.view && !this.visibility.canWait(this.box)) this.#draw();
  }

  #draw() {
    for (const mark of this.#stale) {
      if (mark === "extent") this.#setExtent();
      else if (this.spec.marks[mark].drawn) this.#setData(mark);
    }
    this.#stale.clear();
  }

  #setExtent() {
    const [left, right, bottom, top, ...units] = /** @type {number[]} */ (
      this.store.values[`${this.name}/extent`]
    );
    // A curve over the epochs comes with a linear and a logarithmic scale.
    const [y_scale, ticker, formatter] = this.view.model.tags[Number(bottom > 0)] ?? [];
    if (y_scale) {
      this.view.model.setv({ y_scale });
      this.view.model.left[0].setv({ ticker, formatter });
    }
    const shape = this.spec.keeps_shape && this.box.offsetWidth / this.box.offsetHeight;
    const [width, height] = [right - left, top - bottom];
    const spare = shape ? [height * shape - width, width / shape - height] : [0, 0];
    const [wider, taller] = spare.map((room) => Math.max(room, 0) / 2);
    this.view.model.x_range.setv({ start: left - wider, end: right + wider });
    this.view.model.y_range.setv({ start: bottom - taller, end: top + taller });
    this.view.frame.x_ranges.get("units")?.setv({ start: units[0], end: units[1] });
    this.view.frame.y_ranges.get("units")?.setv({ start: units[2], end: units[3] });
  }

  /** @param {string} mark */
  #setData(mark) {
    const { columns } = this.rows(mark);
    const rows = this.present(mark);
    const renderer = this.#renderers[mark];
    if (!rows.length && renderer.model.data_source.get_length() === 0) return;
    const { kind, columns: names } = this.spec.marks[mark];
    // To Bokeh, an area is a list of polygons, each a list of rings.
    /** @param {string} name @param {unknown} values */
    const nested = (name, values) => (kind === "Areas" && ["xs", "ys"].includes(name) ? [[values]] : values);
    /** @param {string} name @param {unknown} value */
    const styled = (name, value) =>
      name.endsWith("color") ? (this.#colours.get(value) ?? value) : this.magnifier.scaled(name, value);
    const data = names.map((name) => [
      name,
      rows.map((row) => nested(name, styled(name, entry(columns[name], row)))),
    ]);
    refill(renderer, Object.fromEntries(data));
  }
}

/** An image sets the canvas's alpha for itself, and Safari's canvas has no filters, so the alpha is held.
 * @param {BokehObject} renderer @param {() => boolean} isFaded */
function fadeWhile(renderer, isFaded) {
  const paint = renderer.paint.bind(renderer);
  renderer.paint = (/** @type {CanvasRenderingContext2D} */ canvas) => {
    if (!isFaded()) return paint(canvas);
    canvas.globalAlpha = 0.16;
    Object.defineProperty(canvas, "globalAlpha", { set() {}, configurable: true });
    paint(canvas);
    Reflect.deleteProperty(canvas, "globalAlpha");
  };
}

/** Bokeh holds on to each figure and its document until it is told otherwise.
 * @param {BokehObject} views */
function discard(views) {
  const owner = views.roots[0].model.document;
  views.clear();
  Bokeh.documents.splice(Bokeh.documents.indexOf(owner), 1);
}

/** One row of a column: a value, the points of a path, or an image.
 * @param {Column} column @param {number} row @returns {unknown} */
export function entry(column, row) {
  const [, ...shape] = column.shape ?? [];
  if (!shape.length) return column[row];
  const size = shape.reduce((a, b) => a * b);
  const values = /** @type {Numbers} */ (column).subarray(row * size, (row + 1) * size);
  return shape.length === 1
    ? values
    : Bokeh.require("core/util/ndarray").ndarray(values, { dtype: "uint8", shape });
}
