"""What lies in the plane, to be moved: a grid, the unit square, a letter and the unit circle."""

from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import polar
from geoapp.nn.network import Network
from geoapp.plots import palette
from geoapp.plots.marks import Labels

from .lesson import INPUT_REACH

FAR = 1e3  # A dashed line that went further would take long to paint.


class Window(NamedTuple):
    """The square around the origin that a picture shows."""

    reach: float  # Half its side.

    @property
    def room(self) -> float:
        """Handles and names keep within this."""
        return self.reach - 0.2

    @property
    def foot(self) -> Array:
        """The place for a sentence about the whole picture."""
        return np.array([[0, -self.room]])

    def held(self, points: Array) -> Array:
        """Each point, or the place where the way to it from the origin leaves the room."""
        excess = np.abs(points).max(axis=-1, keepdims=True) / self.room
        return np.asarray(points / np.maximum(excess, 1))

    def readable(self, points: Array, half_width: float = 0.6) -> Array:
        """The nearest places at which words fit."""
        limit = np.array([self.reach - half_width, self.room])
        return points.clip(-limit, limit)


INPUTS, OUTPUTS = Window(INPUT_REACH), Window(2.6)


def grid_lines(places: Array, length: float, points: int) -> Array:
    """An upright and a level line at each place; shape (n_lines, points, 2)."""
    upright = np.stack(np.meshgrid(places, np.linspace(-length, length, points), indexing="ij"), -1)
    return np.concatenate([upright, upright[..., ::-1]])


def outline(corners: list[tuple[float, float]], points: int) -> Array:
    """A closed path of shape (1, n, 2), with so many points to a side that it can bend."""
    start = np.array(corners)[:, None]
    along = start + (np.roll(start, -1, axis=0) - start) * np.arange(points)[:, None] / points
    return np.concatenate([along.reshape(-1, 2), start[0]])[None]


SQUARE = outline([(0, 0), (1, 0), (1, 1), (0, 1)], 16)
LETTER = outline(
    [
        (0.26, 0.15), (0.43, 0.15), (0.43, 0.42), (0.67, 0.42), (0.67, 0.57), (0.43, 0.57),
        (0.43, 0.7), (0.78, 0.7), (0.78, 0.85), (0.26, 0.85),
    ],
    4,
)  # fmt: skip
CIRCLE = polar(1, np.linspace(0, 1, 73))[None]


def moved(network: Network, figure: Array) -> Array:
    return network(figure).clip(-FAR, FAR)


def directions(vectors: Array) -> Array:
    """Of length 1. Where row i has no direction, it gets that of axis i."""
    lengths = np.hypot(*vectors.T)[:, None]
    return np.where(lengths > 1e-12, vectors / np.maximum(lengths, 1e-12), np.eye(len(vectors), 2))


def names(colour: Any = palette.INK, size: int = 14, **more: Any) -> Labels:
    return Labels(text_color=colour, text_font_size=f"{size}px", text_font_style="bold", **more)


def number(value: float) -> str:
    return (f"{value:z.2f}" if abs(value) < 1e4 else f"{value:.1e}").replace("-", "−")
