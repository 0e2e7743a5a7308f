"""Plane geometry for drawing: arrows, level sets, clipped polygons and round numbers."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from contourpy import LineType, contour_generator

from geoapp.arrays import Array
from geoapp.data.grid import Grid

# An arrow's outline: the share of its length, how far back from there, and how far to its left.
_ARROW = np.array(
    [[0, 0, 1], [1, 7, 1], [1, 8, 3.6], [1, 0, 0], [1, 8, -3.6], [1, 7, -1], [0, 0, -1]]
)


BREAK = np.full((1, 1, 2), np.nan)  # A gap in a path.


def arrows(start: Array, end: Array, half_width: float) -> Array:
    """Return the outlines of arrows, of shape (n, 7, 2), whose tips lie exactly on `end`."""
    vector = end - start
    length = np.maximum(np.hypot(*vector.T), 1e-12)[:, None]
    ahead = vector / length * np.minimum(half_width, length / 10)  # A short arrow shrinks whole.
    basis = np.array([vector, -ahead, ahead[:, ::-1] * [-1, 1]]).swapaxes(0, 1)
    return np.asarray(start[..., None, :] + _ARROW @ basis)


def level_lines(places: Array, heights: Array, levels: Iterable[float]) -> Iterator[Array | None]:
    """Yield each level's contour as points broken by NaN, or None if it has none.

    `places` holds x and y for each height.
    """
    x, y = places
    generator = contour_generator(x, y, heights, line_type=LineType.ChunkCombinedNan)
    for level in levels:
        points = generator.lines(level)[0][0]
        yield None if points is None else np.asarray(points)


def level_set(grid: Grid, values: Array, level: float) -> Array:
    """Return where values on a grid equal a level: one path of shape (1, n, 2), broken by NaN."""
    (points,) = level_lines(grid.mesh, values.reshape(grid.n, grid.n), [level])
    return BREAK if points is None else points[None]


def boundary(grid: Grid, values: Array) -> Array:
    """Return the decision boundary on a grid, as one path broken by NaN.

    With one value for each point, it is where that is zero. With several, it is where the largest
    gives way to another.
    """
    if values.ndim == 1:
        return level_set(grid, values, 0)
    second, first = np.partition(values, -2, axis=1)[:, -2:].T
    leads = [np.where(y == first, y - second, y - first) for y in values.T]
    leads = [lead for lead in leads if not lead.max() < 0]  # A slice shows few of many classes.
    return np.hstack([piece for lead in leads for piece in (level_set(grid, lead, 0), BREAK)])


def clip(
    polygon: list[tuple[float, float]], u: float, v: float, b: float
) -> list[tuple[float, float]]:
    """Return the part of a convex polygon where ux + vy + b ≥ 0."""
    kept = []
    for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        here, there = u * x0 + v * y0 + b, u * x1 + v * y1 + b
        if here >= 0:
            kept.append((x0, y0))
        if here * there < 0:
            t = here / (here - there)
            kept.append((x0 + t * (x1 - x0), y0 + t * (y1 - y0)))
    return kept


def camera_matrix(camera: Array) -> Array:
    """Return the matrix whose rows point to the screen's right, to its top and to the viewer.

    The scene's third axis points up.
    """
    (cos_turn, cos_tilt), (sin_turn, sin_tilt) = np.cos(camera), np.sin(camera)
    return np.array(
        [
            [-sin_turn, cos_turn, 0],
            [-cos_turn * sin_tilt, -sin_turn * sin_tilt, cos_tilt],
            [cos_turn * cos_tilt, sin_turn * cos_tilt, sin_tilt],
        ]
    )


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """Return the least round number, one of `steps` times a power of ten, that is ≥ `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in steps if step * power >= value * (1 - 1e-12))
