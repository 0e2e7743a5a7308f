"""Hit testing: what lies under the pointer. A page does the same in hits.js, without Python."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.plots.marks import Boxes, Chart, Columns, Drawn, Mark, Paths, Pixels, Segments


class Hit(NamedTuple):
    mark: str
    part: str


def hit_test(picture: Chart, drawn: Drawn, point: Array, scale: Array) -> Hit | None:
    """Return the nearest row of the uppermost mark within reach of the point, or None.

    `scale` is the pixels in one unit of x and of y.
    """
    for name, mark in reversed(picture.marks.items()):
        if (mark.tap or mark.drag or mark.tip or mark.hover) and name in drawn:
            distances = _distances(mark, drawn[name], point, scale)[::-1]  # The last wins a tie.
            if len(distances) and distances.min() <= mark.reach:
                row = len(distances) - 1 - int(distances.argmin())
                return Hit(name, _part(mark, drawn[name], row, point))
    return None


def _part(mark: Mark, columns: Columns, row: int, point: Array) -> str:
    if "part" in columns or not isinstance(mark, Pixels):
        return str(columns["part"][row]) if "part" in columns else ""
    image, x, y, width, height = (columns[key][row] for key in mark.geometry)
    shares = np.array([(y + height - point[1]) / height, (point[0] - x) / width])
    down, across = (shares * image.shape).astype(int).clip(0, np.subtract(image.shape, 1))
    return f"{row}:{down}:{across}"


def _distances(mark: Mark, columns: Columns, point: Array, scale: Array) -> Array:
    def pixels(x: str, y: str) -> Array:
        """Return the offsets in pixels from the pointer to the points in two columns."""
        return (np.stack([columns[x], columns[y]], axis=-1) - point) * scale

    if isinstance(mark, Pixels):
        x, y, width, height = (np.asarray(columns[key]) for key in mark.geometry[1:])
        columns = {"left": x, "bottom": y, "right": x + width, "top": y + height}
    if isinstance(mark, Boxes | Pixels):
        corners = np.array([pixels("left", "bottom"), pixels("right", "top")])
        found = np.linalg.norm(np.clip(0, corners.min(axis=0), corners.max(axis=0)), axis=-1)
    elif isinstance(mark, Segments):
        found = _to_segments(pixels("x0", "y0"), pixels("x1", "y1"))
    elif isinstance(mark, Paths):
        points = pixels("xs", "ys")
        found = np.fmin.reduce(_to_segments(points[:, :-1], points[:, 1:]), axis=1, initial=np.inf)
    else:
        found = np.linalg.norm(pixels("x", "y"), axis=-1)
    return np.where(np.isnan(found), np.inf, found)


def _to_segments(start: Array, end: Array) -> Array:
    """Return the distance from the origin to each segment."""
    along = end - start
    squared = (along**2).sum(axis=-1)
    share = (-(start * along).sum(axis=-1) / np.where(squared, squared, 1)).clip(0, 1)
    return np.linalg.norm(start + share[..., None] * along, axis=-1)
