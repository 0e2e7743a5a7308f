"""Contour lines of a landscape, such as the loss over two weights."""

import numpy as np

from geoapp.arrays import Array
from geoapp.plots.marks import Extent
from geoapp.plots.shapes import level_lines

GAP = np.full((1, 3), np.nan)


def nodes(extent: Extent, n: int) -> Array:
    """Return the points at which `contours` wants heights: shape (n, n, 2), from edge to edge."""
    left, right, bottom, top = extent
    return np.stack(np.meshgrid(np.linspace(left, right, n), np.linspace(bottom, top, n)), axis=-1)


def contours(heights: Array, extent: Extent, levels: Array) -> Array:
    """Return all levels' lines as one path of (x, y, level), broken by NaN: shape (1, n, 3).

    `heights[row, column]` has y rising with the row. Lines stop short of any height that is not
    finite.
    """
    (left, right, bottom, top), (rows, columns) = extent, heights.shape
    places = np.array(
        np.meshgrid(np.linspace(left, right, columns), np.linspace(bottom, top, rows))
    )
    pieces = []
    for level, line in zip(levels, level_lines(places, heights, levels.tolist()), strict=True):
        if line is not None:
            pieces += [np.column_stack([line, np.full(len(line), level)]), GAP]
    return np.concatenate(pieces or [GAP])[None]


def loss_levels(heights: Array, count: int = 12) -> Array:
    """Return rising levels that put evenly spaced rings round a bowl, or none for flat ground.

    Even steps in the loss itself would leave the bottom bare, where training spends its time.
    """
    finite = heights[np.isfinite(heights)]
    if not finite.size or np.ptp(finite) <= 1e-12 * np.abs(finite).max():
        return np.empty(0)
    return np.asarray(finite.min() + np.ptp(finite) * ((np.arange(count) + 0.5) / count) ** 2)
