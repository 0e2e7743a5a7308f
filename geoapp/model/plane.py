"""How a lesson's inputs and outputs appear in a drawn plane. A lesson may have its own kind."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import PLANE, Grid
from geoapp.model.portrait import Portrait, fitted_curve, moved_grid
from geoapp.nn.activations import LINEAR
from geoapp.nn.network import Network

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson


class Plane:
    """The usual plane, in which a lesson's two inputs, if it has two, are drawn as they are."""

    grid: ClassVar[Grid] = PLANE  # The part of the plane that is drawn.

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson

    @property
    def exists(self) -> bool:
        return len(self.lesson.probe) == 2

    @property
    def output_reach(self) -> float:
        """The half-width of a picture of two outputs, unless what it shows needs more room."""
        return 2.1

    def drawn_sums(self, joints: Array, reach: float) -> Array:
        """Return the points that a picture of outputs must show, for sums through these joints."""
        return joints

    @property
    def test_points(self) -> Array:
        return self.lesson.train_points[:0]

    def lift(self, points: Array) -> Array:
        """Convert points of the drawn plane to the user's units."""
        return points

    def project(self, points: Array) -> Array:
        """Convert points in the user's units to the drawn plane."""
        return points

    def linear_map(self) -> tuple[Array, Array] | None:
        """Return (A, c) if the plane's point p has the inputs Ap + c, or else None."""
        return np.eye(2), np.zeros(2)

    def limits(self, index: int) -> tuple[float, float]:
        """Return the range of one of the probe's coordinates."""
        return self.lesson.input_range

    def leaning(self, Y: Array) -> Array:
        """Return how far outputs lean to the first class (+1) or the second (−1), 0 if neither."""
        return 2 * Y[..., 0] - 1 if Y.shape[-1] == 1 else Y[..., 0] - Y[..., 1]

    def brushes(self) -> dict[int, str]:
        """Return the names of the classes that can be painted, in the order of their colours."""
        return {}

    def another_class(self) -> dict[str, Any]:
        """Return the changes that give one more class to paint, or none if there can be no more."""
        return {}

    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return a picture of a run, about n pixels a side. `path` has a row for each θ so far."""
        lesson, sizes = self.lesson, network.architecture.sizes
        shape = len(lesson.probe), sizes[0], sizes[-1]
        if shape == (1, 1, 1):
            return fitted_curve(lesson, network, n)
        moves_the_plane = network.architecture.output is LINEAR or len(sizes) == 2
        if shape == (2, 2, 2) and moves_the_plane and not lesson.has_classes:
            return moved_grid(lesson, network, n)
        return Portrait(outputs=network(self.portrait_inputs(n)))

    def portrait_inputs(self, n: int) -> Array:
        """Return the network's inputs at each pixel of a small n × n picture of the plane."""
        if self.exists:
            return self.lesson.encode(self.lift(Grid(self.grid.low, self.grid.high, n).points))
        pixels, n_inputs = Grid(*self.lesson.input_range, n).points, self.lesson.sizes[0]
        return np.pad(pixels, ((0, 0), (0, n_inputs)))[:, :n_inputs]  # The rest are held at 0.
