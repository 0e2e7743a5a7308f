"""Turning a pen's strokes into an image that looks like one of MNIST's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array

SMALLEST = 0.05  # Of the pad's side. A smaller drawing is a dot, and is enlarged no further.
FINE = 4  # Points that stand for a stroke in the length of one pixel.


class Hand(NamedTuple):
    """How a set's drawings lie in their images. The lengths are shares of an image's side."""

    box: float  # A drawing's longer side.
    pen: float  # The usual width of a stroke.
    middle: float = 0  # Pixels by which the centre of mass lies below and right of the middle.


MNIST = Hand(20 / 28, 2.7 / 28, 0.5)


def prepare(strokes: Sequence[Array], side: int, hand: Hand = MNIST) -> Array:
    """Return the image of a drawing, with rows from the top and ink from 0 to 1.

    Each stroke has rows of (x, y), with y up, on a pad of side 1. As in MNIST, the drawing is
    scaled to fit a box, keeping its shape, and its centre of mass is put in the middle. The
    strokes get their width after the scaling, so small and large writing look alike.
    """
    if not strokes:
        return np.zeros((side, side))
    pen = max(hand.pen * side, 1)
    size = max(np.ptp(np.concatenate(strokes), axis=0).max(), SMALLEST)
    scale = max(hand.box * side - pen, 1) / size
    points = np.concatenate([_evenly_along(scale * each[:, ::-1] * (-1, 1)) for each in strokes])
    points += (side - 1) / 2 - (points.min(axis=0) + points.max(axis=0)) / 2
    image = _inked(points, side, pen)
    centre = np.array([image.sum(axis=1), image.sum(axis=0)]) @ np.arange(side) / image.sum()
    room = np.maximum(side - pen - np.ptp(points, axis=0), 0) / 2
    return _inked(points + ((side - 1) / 2 + hand.middle - centre).clip(-room, room), side, pen)


def _evenly_along(path: Array) -> Array:
    """Return points close together along a path, however far apart the pen's own were."""
    travelled = np.cumsum([0, *np.hypot(*np.diff(path, axis=0).T)])
    at = np.linspace(0, travelled[-1], int(travelled[-1] * FINE) + 2)
    return np.column_stack([np.interp(at, travelled, values) for values in path.T])


def _inked(points: Array, side: int, pen: float) -> Array:
    """Return how much of each pixel is covered by a round pen at these (row, column) points."""
    reach = int(pen / 2 + 1)
    around = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, 1, -1)
    pixels = (points.T[..., None].round() + around).clip(0, side - 1)
    cover = (pen / 2 + 0.5 - np.hypot(*(pixels - points.T[..., None]))).clip(0, 1)
    image = np.zeros(side * side)
    np.maximum.at(image, (pixels[0] * side + pixels[1]).astype(int).ravel(), cover.ravel())
    return image.reshape(side, side)
