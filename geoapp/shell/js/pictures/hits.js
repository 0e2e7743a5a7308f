// What lies under the pointer, found in the columns that a figure was drawn from.

import { formatNumber } from "geoapp/page/numbers.js";
import { entry } from "geoapp/pictures/figure.js";

/** @type {(point: Point, start: Point, end: Point) => number} */
function toSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const t = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x0 + t * dx - x, y0 + t * dy - y);
}

/** @type {(point: Point, topLeft: Point, bottomRight: Point) => number} */
const toBox = ([x, y], [left, top], [right, bottom]) =>
  Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));

/** @type {(c: Record<string, Numbers>, i: number, at: Scale) => [topLeft: Point, bottomRight: Point]} */
const cornersOf = (c, i, at) => [at(c.x[i], c.y[i] + c.dh[i]), at(c.x[i] + c.dw[i], c.y[i])];

/** The pixel of image i that is nearest to a point: its name, its size on the screen, and what a tip may say.
 * @param {Point} point @param {Record<string, Numbers>} c @param {number} i @param {Scale} at */
function pixelAt([x, y], c, i, at) {
  const [, rows, columns] = c.image.shape ?? [];
  const [[left, top], [right, bottom]] = cornersOf(c, i, at);
  const pitch = (right - left) / columns;
  const row = Math.min(Math.max(Math.floor(((y - top) / (bottom - top)) * rows), 0), rows - 1);
  const column = Math.min(Math.max(Math.floor((x - left) / pitch), 0), columns - 1);
  // The inverse of `levels` in palette.py, to the digits that a byte can tell apart.
  const scale = c.scale?.[i] ?? 1;
  const level = c.image[(i * rows + row) * columns + column];
  const digits = Math.min(Math.max(Math.ceil(Math.log10(25 / scale)), 0), 8);
  const value = formatNumber((level / 127 - 1) * scale, digits);
  const fields = { row: String(row + 1), column: String(column + 1), value };
  return { part: `${i}:${row}:${column}`, pitch, fields };
}

/** Pixels from a point to row i of a mark's columns c. `at` puts coordinates on the screen.
 * @type {Record<string, (point: Point, c: Record<string, Numbers>, i: number, at: Scale) => number>} */
const DISTANCES = {
  Dots: (point, c, i, at) => toSegment(point, at(c.x[i], c.y[i]), at(c.x[i], c.y[i])),
  Segments: (point, c, i, at) => toSegment(point, at(c.x0[i], c.y0[i]), at(c.x1[i], c.y1[i])),
  Boxes: (point, c, i, at) => toBox(point, at(c.left[i], c.top[i]), at(c.right[i], c.bottom[i])),
  Pixels: (point, c, i, at) => toBox(point, ...cornersOf(c, i, at)),
  Paths(point, c, i, at) {
    const [xs, ys] = /** @type {Numbers[]} */ ([entry(c.xs, i), entry(c.ys, i)]);
    const points = Array.from(xs, (x, k) => at(x, ys[k]));
    return Math.min(...points.slice(1).map((end, k) => toSegment(point, points[k], end)));
  },
};

/** The nearest row of the uppermost mark within reach, or null.
 * @param {Figure} figure @param {Point} point @param {boolean} [byTouch] */
export function hitTest(figure, point, byTouch) {
  const { toScreen } = figure.scales();
  for (const [name, mark] of Object.entries(figure.spec.marks).reverse()) {
    if (!(mark.tap || mark.drag || mark.tip || mark.hover)) continue;
    const columns = /** @type {Record<string, Numbers>} */ (figure.rows(name).columns);
    let [nearest, least] = [-1, mark.reach * figure.magnifier.factor + (byTouch ? 6 : 0)];
    for (const row of figure.present(name)) {
      const distance = DISTANCES[mark.kind](point, columns, row, toScreen);
      if (distance <= least) [nearest, least] = [row, distance];
    }
    if (nearest < 0) continue;
    const pixel = mark.kind === "Pixels" ? pixelAt(point, columns, nearest, toScreen) : null;
    /** @type {Record<string, string>} */
    const fields = pixel?.fields ?? {};
    const tip = mark.tip.replace(/\{(\w+)\}/g, (_, column) => {
      const value = fields[column] ?? columns[column][nearest];
      return typeof value === "number" ? formatNumber(value, 3) : String(value);
    });
    // A finger that lands on one of many lines means to scroll, unless that line is selected.
    const grips = !byTouch || mark.focus || mark.kind === "Dots";
    return {
      part: columns.part ? String(columns.part[nearest]) : pixel?.part,
      pitch: columns.part ? undefined : pixel?.pitch,
      hover: mark.hover,
      mark: name,
      tap: mark.tap,
      drag: grips ? mark.drag : "",
      tip,
    };
  }
  return null;
}

/** A point on row i of a mark's columns c. Edges cross at their middles, so theirs is off centre.
 * @type {Record<string, (c: Record<string, Numbers>, i: number, mark: Mark) => Point>} */
const PLACES = {
  Dots: (c, i) => [c.x[i], c.y[i]],
  Segments(c, i, mark) {
    const t = mark.drag ? 0.49 : 0.7;
    return [c.x0[i] + t * (c.x1[i] - c.x0[i]), c.y0[i] + t * (c.y1[i] - c.y0[i])];
  },
  Boxes: (c, i) => [(c.left[i] + c.right[i]) / 2, (c.bottom[i] + c.top[i]) / 2],
  Pixels(c, i) {
    const [, down, across] = (c.image.shape ?? []).map((count) => ((count >> 1) + 0.5) / count);
    return [c.x[i] + across * c.dw[i], c.y[i] + (1 - down) * c.dh[i]];
  },
  Paths(c, i) {
    const [xs, ys] = /** @type {Numbers[]} */ ([entry(c.xs, i), entry(c.ys, i)]);
    const [j, k] = [(xs.length - 1) >> 1, xs.length >> 1];
    return [(xs[j] + xs[k]) / 2, (ys[j] + ys[k]) / 2];
  },
};

/** Where in the window each thing is that can be tapped or dragged, uppermost first.
 * @param {Figure} figure @returns {Point[]} */
export function stops(figure) {
  const { toScreen } = figure.scales();
  const { left, right, top, bottom } = figure.box.getBoundingClientRect();
  const marks = Object.entries(figure.spec.marks).filter(([, mark]) => mark.tap || mark.drag || mark.hover);
  const points = marks.reverse().flatMap(([name, mark]) => {
    const columns = /** @type {Record<string, Numbers>} */ (figure.rows(name).columns);
    return figure.present(name).map((row) => toScreen(...PLACES[mark.kind](columns, row, mark)));
  });
  const distinct = new Map(points.map((point) => [String(point), point]));
  return [...distinct.values()].filter(([x, y]) => left < x && x < right && top < y && y < bottom);
}
