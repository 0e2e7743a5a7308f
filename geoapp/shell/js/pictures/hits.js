// What lies under the pointer, found in the columns that a figure was drawn from.

import { formatNumber } from "geoapp/page/numbers.js";
import { entry } from "geoapp/pictures/figure.js";

/** @type {(point: Point, start: Point, end: Point) => number} */
function toSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const t = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x0 + t * dx - x, y0 + t * dy - y);
}

/** Pixels from a point to row i of a mark's columns c. `at` puts coordinates on the screen.
 * @type {Record<string, (point: Point, c: Record<string, Numbers>, i: number, at: Scale) => number>} */
const DISTANCES = {
  Dots: (point, c, i, at) => toSegment(point, at(c.x[i], c.y[i]), at(c.x[i], c.y[i])),
  Segments: (point, c, i, at) => toSegment(point, at(c.x0[i], c.y0[i]), at(c.x1[i], c.y1[i])),
  Boxes([x, y], c, i, at) {
    const [[left, top], [right, bottom]] = [at(c.left[i], c.top[i]), at(c.right[i], c.bottom[i])];
    return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  },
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
    if (!(mark.tap || mark.drag || mark.tip)) continue;
    const { columns } = figure.rows(name);
    let [nearest, least] = [-1, mark.reach * figure.magnifier.factor + (byTouch ? 6 : 0)];
    for (const row of figure.present(name)) {
      const distance = DISTANCES[mark.kind](
        point,
        /** @type {Record<string, Numbers>} */ (columns),
        row,
        toScreen,
      );
      if (distance <= least) [nearest, least] = [row, distance];
    }
    if (nearest < 0) continue;
    const tip = mark.tip.replace(/\{(\w+)\}/g, (_, column) => {
      const value = columns[column][nearest];
      return typeof value === "number" ? formatNumber(value, 3) : String(value);
    });
    // A finger that lands on one of many lines means to scroll, unless that line is selected.
    const grips = !byTouch || mark.focus || mark.kind === "Dots";
    return {
      part: /** @type {string | undefined} */ (columns.part?.[nearest]),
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
  const marks = Object.entries(figure.spec.marks).filter(([, mark]) => mark.tap || mark.drag);
  const points = marks.reverse().flatMap(([name, mark]) => {
    const columns = /** @type {Record<string, Numbers>} */ (figure.rows(name).columns);
    return figure.present(name).map((row) => toScreen(...PLACES[mark.kind](columns, row, mark)));
  });
  const distinct = new Map(points.map((point) => [String(point), point]));
  return [...distinct.values()].filter(([x, y]) => left < x && x < right && top < y && y < bottom);
}
