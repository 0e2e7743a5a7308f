"""The first layer's rows as lines w·x + b = 0 in the plane, and the edits that move them."""

import math
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.nn.network import Layer

LONGEST_NORMAL = 0.3  # As a share of the plane's side.
HALF_LENGTH_AT = 12.0  # A normal has half that length when |w| times the side is this.
SNAP = 0.05  # How near a column's tip must come to another's line. It is a few pixels.
RIM = 0.03  # Of the plane's side. Handles keep this far inside the picture.


class Lines(NamedTuple):
    steepness: Array  # |w|; shape (n,).
    normal: Array  # w / |w|; shape (n, 2).
    foot: Array  # The point of each line that is nearest the anchor, with its arrow in view.
    tip: Array  # Where the arrow that stands for w ends.
    in_view: Array  # Whether the line crosses the picture.

    @property
    def along(self) -> Array:
        return self.normal[:, ::-1] * [-1, 1]


def room(lesson: Lesson) -> tuple[float, float]:
    """Return the least and the greatest coordinate that a handle may have in the plane."""
    grid = lesson.plane.grid
    return grid.low + RIM * grid.span, grid.high - RIM * grid.span


def plane_rows(lesson: Lesson) -> Layer | None:
    """Return the first layer as a function of the drawn plane, or None with curved features."""
    if (mapped := lesson.plane.linear_map()) is None:
        return None
    (W, b), (A, c) = lesson.layers[0], mapped
    return Layer(W @ A, W @ c + b)


def _straight_rows(lesson: Lesson) -> Layer:
    if (rows := plane_rows(lesson)) is None:
        raise InputError("With curved features, a unit has no straight line to move.")
    return rows


def lines(lesson: Lesson, anchor: Array | None = None, rows: Layer | None = None) -> Lines:
    """Return the line of each unit in the first layer, with the arrow that shows its weights.

    Weights vary a hundredfold, so an arrow grows with |w| but levels off inside the picture.
    """
    (W, b), span = rows or _straight_rows(lesson), lesson.plane.grid.span
    anchor = lesson.plane.grid.centre if anchor is None else anchor
    steepness = np.maximum(np.hypot(*W.T), 1e-12)
    normal = np.where(W.any(axis=1, keepdims=True), W / steepness[:, None], [1.0, 0.0])
    distance = ((W @ anchor + b) / steepness).clip(-2 * span, 2 * span)
    distance[~W.any(axis=1) & (b == 0)] = -2 * span  # A row of zeros has no line to show.
    foot = anchor - distance[:, None] * normal
    length = LONGEST_NORMAL * span * steepness / (steepness + HALF_LENGTH_AT / span)
    arrow, along = length[:, None] * normal, normal[:, ::-1] * [-1, 1]

    # Slide each arrow along its line until its tip is in view, but never its foot out of view.
    first, last = _stretch_in_view(np.stack([foot, foot + arrow]), along, *room(lesson))
    wanted = np.where(first[1] <= last[1], np.clip(0, first[1], last[1]), 0)
    in_view = first[0] <= last[0]
    foot = foot + np.where(in_view, wanted.clip(first[0], last[0]), 0)[:, None] * along
    return Lines(steepness, normal, foot, foot + arrow, in_view)


def _stretch_in_view(points: Array, along: Array, low: float, high: float) -> tuple[Array, Array]:
    """Return the first and last t that put point + t·along in a square, or else first > last."""
    slope = np.where(np.abs(along) < 1e-9, 1e-9, along)
    one, other = (low - 1e-9 - points) / slope, (high + 1e-9 - points) / slope
    return np.minimum(one, other).max(axis=-1), np.maximum(one, other).min(axis=-1)


def move_line(lesson: Lesson, unit: int, point: Array, gesture: object = None) -> None:
    """Slide a unit's line, without turning it, until it passes through a point."""
    _set_row(lesson, unit, _straight_rows(lesson).W[unit], point, gesture)


def move_normal(lesson: Lesson, unit: int, foot: Array, tip: Array, gesture: object = None) -> None:
    """Turn a unit's line about the foot of its arrow, so that the arrow points at `tip`."""
    span, length = lesson.plane.grid.span, float(np.hypot(*(tip - foot)))
    if length > 0:
        share = min(length / (LONGEST_NORMAL * span), 0.95)
        steepness = HALF_LENGTH_AT / span * share / (1 - share)
        _set_row(lesson, unit, steepness * (tip - foot) / length, foot, gesture)


def _set_row(lesson: Lesson, unit: int, w: Array, through: Array, gesture: object) -> None:
    layers = lesson.network.copy().layers
    (W, b), mapped = layers[0], lesson.plane.linear_map()
    assert mapped is not None  # Or there would have been no line to take hold of.
    A, c = mapped
    W[unit] += (w - W[unit] @ A) @ np.linalg.pinv(A)  # Weights of inputs not drawn stay.
    b[unit] = -W[unit] @ (A @ through + c)
    lesson.change(gesture, layers=layers, selection=(1, unit))


def move_column(
    lesson: Lesson, column: int, tip: Array, snap: float = SNAP, gesture: object = None
) -> None:
    """Set a column of the last matrix, snapping it to another column's line if one is near."""
    layers = lesson.network.copy().layers
    W = layers[-1].W
    W[:, column] = snapped(tip, np.delete(W, column, axis=1).T, snap)
    lesson.change(gesture, layers=layers, selection=(len(layers) - 1, column))


def snapped(point: Array, vectors: Array, reach: float) -> Array:
    """Return the nearest multiple of any of the vectors if it is in reach, or else the point."""
    multiples = [(v @ point) / (v @ v) * v for v in vectors if v @ v > 0]
    near = [each for each in multiples if math.dist(each, point) <= reach]
    return min(near, key=lambda each: math.dist(each, point), default=point)
