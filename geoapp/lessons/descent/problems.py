"""Four models with two numbers each, so that all of the loss can be seen."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.nn.activations import ACTIVATIONS, LINEAR, SIGMOID
from geoapp.nn.network import Architecture

# From Prince, Understanding Deep Learning, notebook 6.2.
LINE_X = np.array([0.03, 0.19, 0.34, 0.46, 0.78, 0.81, 1.08, 1.18, 1.39, 1.60, 1.65, 1.90])
LINE_T = np.array([0.67, 0.85, 1.05, 1.00, 1.40, 1.50, 1.30, 1.54, 1.55, 1.68, 1.73, 1.60])

WAVE = (2.5, 0.0)  # The w and b that make the wave's points.
# A gap in the middle lets wrong waves fit fairly well, which deepens the other valleys.
WAVE_X = np.concatenate([np.linspace(-2.3, -0.7, 12), np.linspace(0.7, 2.3, 12)])

CORNERS = np.array(
    [[1.6, 0.2], [0.9, -1.5], [-0.5, 1.7], [-1.8, 0.6], [0.6, 1.0], [-0.7, -0.9], [1.1, -0.7],
     [-0.4, -1.9]]
)  # fmt: skip
SIDES = np.array([1.0, -1, 1, -1, 1, -1, 1, -1])


class InputPlacement(NamedTuple):
    """Where the line's inputs lie. The best fit is equally good for all; the way to it is not."""

    label: str
    x: Array
    rate: float


PLACEMENTS = {
    "measured": InputPlacement("As measured", LINE_X, 0.7),
    "off_centre": InputPlacement("Far off centre", LINE_X + 1, 0.3),
    "centred": InputPlacement("Centred", LINE_X - LINE_X.mean(), 0.7),
    "standardised": InputPlacement("Standardised", (LINE_X - LINE_X.mean()) / LINE_X.std(), 0.7),
}


@dataclass(frozen=True)
class Problem:
    label: str
    architecture: Architecture
    extent: tuple[float, float, float, float]  # The square of weights that is drawn.
    start: tuple[float, float]  # That of seed 1.
    rate: float
    batch_size: int
    names: tuple[str, str] = ("w", "b")

    @property
    def corners(self) -> Array:
        """The lowest and the highest weights that are drawn."""
        return np.reshape(self.extent, (2, 2)).T

    @property
    def side(self) -> float:
        return self.extent[1] - self.extent[0]

    def in_view(self, theta: Array) -> Array:
        """Return the nearest place to `theta` at which a handle can be seen whole."""
        low, high = self.corners
        return theta.clip(low + self.side / 50, high - self.side / 50)


PROBLEMS = {
    "line": Problem(
        "Line", Architecture((1, 1), LINEAR, LINEAR), (-1.5, 2.5, -1.2, 2.8), (-1.1, 1.2), 0.7, 12
    ),
    "neuron": Problem(
        "Neuron", Architecture((1, 1), LINEAR, SIGMOID), (-4, 4, -4, 4), (2, 2), 0.15, 1
    ),
    "perceptron": Problem(
        "Perceptron", Architecture((2, 1), LINEAR, LINEAR, biased=False), (-3, 3, -3, 3),
        (-2.2, -0.6), 0.5, 1, ("w₁", "w₂"),
    ),
    "wave": Problem(
        "Wave", Architecture((1, 1), LINEAR, ACTIVATIONS["sine"]), (-0.5, 7.5, -4, 4),
        (5.1, 1.2), 0.4, 24,
    ),
}  # fmt: skip


@cache
def data_of(problem: str, placement: str) -> Data:
    X, T = {
        "line": (PLACEMENTS[placement].x, LINE_T),
        "neuron": (np.ones(1), np.zeros(1)),  # Nielsen's, in chapter 3 of his book.
        "perceptron": (CORNERS, SIDES),
        "wave": (WAVE_X, np.sin(WAVE[0] * WAVE_X + WAVE[1])),
    }[problem]
    return Data(X.reshape(len(T), -1), T[:, None])


@cache
def bottom_of(problem: str, placement: str) -> Array | None:
    """Return the best weights, or None for a problem that has no single best.

    The neuron's loss falls for ever, and the perceptron's has a flat floor.
    """
    if problem == "line":
        return np.polyfit(PLACEMENTS[placement].x, LINE_T, 1)
    return np.array(WAVE) if problem == "wave" else None
