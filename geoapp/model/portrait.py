"""A small picture of one run, as plain numbers. A lesson's `Plane.portrait` makes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.nn.network import Network

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson

NOTHING = np.empty((0, 2))
GAP = np.full((1, 2), np.nan)
MOST_POINTS = 40
# No turn or mirror leaves an F as it was.
LETTER = (
    ((-0.4, -0.7), (-0.4, 0.7)),
    ((-0.4, 0.7), (0.5, 0.7)),
    ((-0.4, 0.05), (0.25, 0.05)),
)


class Portrait(NamedTuple):
    """A small picture's outputs, guides, points and lines, drawn together within its extent."""

    extent: tuple[float, float, float, float] = (0, 1, 0, 1)  # Left, right, bottom, top.
    outputs: Array | None = None  # (n², outputs), in a `Grid`'s order, coloured as the plane is.
    guides: Array = NOTHING  # (m, 2): faint lines. A row of NaN breaks a line.
    points: Array = NOTHING
    lines: Array = NOTHING  # Bold ones, for what the run has learned.
    pixels: Literal["weights", "ink"] | None = None  # If the outputs are just an image's pixels.


def of_image(image: Array, n: int, pixels: Literal["weights", "ink"]) -> Portrait:
    """Return a portrait of an image with its first row on top. A value of 1 has the full colour."""
    rows, columns = (np.arange(n) * side // n for side in image.shape)
    return Portrait(outputs=image[np.ix_(rows[::-1], columns)].reshape(-1, 1), pixels=pixels)


def fitted_curve(lesson: Lesson, network: Network, n: int) -> Portrait:
    """Return a portrait of the one output against the one input, over the training points."""
    points = np.hstack([lesson.data.X, lesson.data.T])
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 2))
    margin = np.where(high > low, (high - low) * [0.06, 0.25], 1)
    (left, bottom), (right, top) = low - margin, high + margin
    x = np.linspace(left, right, 3 * n)[:, None]
    curve = np.hstack([x, network(x)])
    shown = points[sample(len(points), MOST_POINTS)]
    return Portrait((left, right, bottom, top), points=shown, lines=curve)


def moved_grid(lesson: Lesson, network: Network, n: int) -> Portrait:
    """Return a portrait of where the network takes a grid over [−1, 1]², and a letter on it."""

    def image(strokes: Array) -> Array:
        along = np.linspace(strokes[:, 0], strokes[:, 1], n // 2, axis=1)  # They may bend.
        return np.vstack([part for each in along for part in (network(lesson.encode(each)), GAP)])

    upright = np.array([[[x, -1], [x, 1]] for x in np.linspace(-1, 1, 5)])
    grid, reach = np.vstack([upright, upright[..., ::-1]]), lesson.plane.output_reach
    return Portrait((-reach, reach) * 2, guides=image(grid), lines=image(np.array(LETTER)))
