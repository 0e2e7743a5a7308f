"""Columns: y = Wx = Σᵢ xᵢ w⁽ⁱ⁾, vectors that add."""

from functools import lru_cache

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data, two_classes
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.full_batch import FullBatchLesson, optimizer_choice
from geoapp.model.measures import COMMON, Measure, score
from geoapp.model.plane import Plane
from geoapp.model.settings import Number
from geoapp.nn.activations import LINEAR
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.randomness import normal

from .guide import ColumnGuide

DISTANCE = 0.005


def clusters(seed: int) -> Data:
    """Return two clusters in ℝ³.

    With no bias, only linearly independent centres can reach e₁ and e₂.
    """
    centres = np.array([[[1.5, 0.3, 0.6]], [[0.3, 1.5, -0.6]]])
    return two_classes(*(centres + 0.35 * normal(seed, "clusters", 2, 30, 3)))


@lru_cache(maxsize=128)  # Each epoch asks.
def least_squares(data: Data) -> Array:
    return frozen(data.T.T @ np.linalg.pinv(data.X.T))


class ColumnPlane(Plane):
    output_reach = 1.33


class ColumnLesson(FullBatchLesson):
    """A lesson that sends two clusters in ℝ³ to e₁ and e₂ with one 2 × 3 matrix."""

    order = 2
    exercises = ("add-columns", "drop-the-rank")
    guide = ColumnGuide
    plane_kind = ColumnPlane
    measures = COMMON | {"distance": Measure("Gap to the exact solution", score("distance"))}

    learning_rate = Number(0.2)
    optimizer = optimizer_choice("sgd")

    @property
    def solution(self) -> Array:
        """The least-squares matrix W = TX⁺, with the points as columns of X, as in the text."""
        return least_squares(self.data)

    def solve(self) -> None:
        """Jump to the least-squares solution."""
        self.take_help("solve", layers=[{"W": self.solution}], at_rest=True, running=False)

    def make_data(self) -> Data:
        return clusters(self.data_seed)

    def make_architecture(self) -> Architecture:
        return Architecture((3, 2), hidden=LINEAR, output=LINEAR, biased=False)

    def make_notation(self) -> Notation:
        return Notation((numbered("x", 3), numbered("y", 2)), matrices=("W",), biases=())

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        return [random_layer(self.seed, 0, architecture.shapes[0], W=0.6, b=0)]

    def make_probe(self) -> Array:
        return np.array([1.0, 1.8, 1.4])

    def criterion(self) -> Criterion:
        phrase = f"every weight within {DISTANCE} of the least-squares solution"
        return Criterion(phrase, Bound("distance", below=DISTANCE))

    def measure(self, network: Network) -> dict[str, float]:
        distance = np.abs(network.layers[0].W - self.solution).max()
        return super().measure(network) | {"distance": float(distance)}
