"""What lies in the plane, to be moved: a grid, the unit square, a letter and the unit circle."""

from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import polar
from geoapp.nn.network import Network
from geoapp.plots import framing, palette, shapes
from geoapp.plots.marks import Extent, Labels
from geoapp.plots.view import View

from . import maps
from .lesson import REACH, MatrixLesson

FAR = 1e3  # A dashed line that went further would take long to paint.
SCALES = (1, 1.5, 2, 3, 4, 6, 8, 10)  # Those of each power of ten.
WIDEST = 100  # Past this scale, a picture stands back no further.
FRAMED = (*framing.FRAMING, "blend", "overlay")  # All that the output plane's scale follows.


class Window(NamedTuple):
    """The square around the origin that a picture shows.

    Lengths that belong to the screen, such as the gap beside a name, are multiplied by its scale.
    """

    scale: float

    @property
    def reach(self) -> float:
        """Half the window's side."""
        return REACH * self.scale

    @property
    def extent(self) -> Extent:
        return (-self.reach, self.reach) * 2

    @property
    def room(self) -> float:
        """The distance from the origin, along each axis, within which handles and names stay."""
        return self.reach - 0.2 * self.scale

    @property
    def foot(self) -> Array:
        """The place for a sentence about the whole picture."""
        return np.array([[0, -self.room]])

    def held(self, points: Array) -> Array:
        """Return the points, with any that is beyond `room` pulled in towards the origin."""
        excess = np.abs(points).max(axis=-1, keepdims=True) / self.room
        return np.asarray(points / np.maximum(excess, 1))

    def beside(self, points: Array, gap: Array, half_width: float = 0.6) -> Array:
        """Return places for words at this gap from the points, or the nearest where they fit."""
        limit = np.array([self.reach - half_width * self.scale, self.room])
        return np.asarray(points + gap * self.scale).clip(-limit, limit)


INPUTS = Window(1)


def outputs(lesson: MatrixLesson, view: View) -> Window:
    """Return the output plane's window: that of the input plane, unless the image needs more."""
    return Window(framing.scale(lesson, view, lambda: _fitting_scale(lesson)))


def _fitting_scale(lesson: MatrixLesson) -> float:
    """Return the least scale with room for the columns, the square and what is measured."""
    network = maps.morphed(lesson.network, lesson.blend)
    (W, b), is_round = network.layers[-1], lesson.overlay in ("ellipse", "eigen")
    figure = np.vstack([CORNERS, *CIRCLE]) if is_round and lesson.is_straight else np.array(CORNERS)
    handles = np.abs([b, *(b + W.T)]).max() / INPUTS.room
    needed = max(handles, np.abs(network(figure)).max() / INPUTS.reach, 1)
    return shapes.round_up(min(needed, WIDEST), SCALES)


def grid_lines(places: Array, length: float, points: int) -> Array:
    """Return a vertical and a horizontal line at each place: shape (n_lines, points, 2)."""
    upright = np.stack(np.meshgrid(places, np.linspace(-length, length, points), indexing="ij"), -1)
    return np.concatenate([upright, upright[..., ::-1]])


def outline(corners: list[tuple[float, float]], points: int) -> Array:
    """Return a closed path of shape (1, n, 2), with `points` to a side so that it can bend."""
    start = np.array(corners)[:, None]
    along = start + (np.roll(start, -1, axis=0) - start) * np.arange(points)[:, None] / points
    return np.concatenate([along.reshape(-1, 2), start[0]])[None]


CORNERS = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
SQUARE = outline(CORNERS, 16)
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
    """Return the rows scaled to length 1. If row i is zero, it gets the direction of axis i."""
    lengths = np.hypot(*vectors.T)[:, None]
    return np.where(lengths > 1e-12, vectors / np.maximum(lengths, 1e-12), np.eye(len(vectors), 2))


def names(colour: Any = palette.INK, size: int = 14, **more: Any) -> Labels:
    return Labels(text_color=colour, text_font_size=f"{size}px", text_font_style="bold", **more)
