"""Columns: y = Wx = Σᵢ xᵢ w⁽ⁱ⁾, vectors that add."""

import numpy as np
from param.parameterized import batch_call_watchers

from geoapp.arrays import Array
from geoapp.data.points import Data, clusters
from geoapp.lessons.geometry import GeometryLesson, optimizer_choice
from geoapp.lessons.notation import Notation, numbered
from geoapp.lessons.settings import Number
from geoapp.lessons.weights import random_layer
from geoapp.nn.activations import LINEAR
from geoapp.nn.descent import Progress
from geoapp.nn.network import Architecture, Layer, Network


class ColumnLesson(GeometryLesson):
    """Send two clusters in ℝ³ to e₁ and e₂ with one 2 × 3 matrix."""

    slug = "columns"

    learning_rate = Number(0.2)
    optimizer = optimizer_choice("sgd")

    @property
    def solution(self) -> Array:
        """W = TX⁺, with the points as the columns of X, as the text writes them."""
        return self.data.T.T @ np.linalg.pinv(self.data.X.T)

    def solve(self) -> None:
        """Jump to the least-squares solution."""
        with batch_call_watchers(self):
            self.change(layers=[{"W": self.solution}], running=False)
            # Adam's momentum belongs to the old weights, and would carry these away.
            self._advance(Progress.fresh(self.network, self.make_recipe().optimizer, self.epoch))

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

    def measure(self, network: Network) -> dict[str, float]:
        distance = np.abs(network.layers[0].W - self.solution).max()
        return super().measure(network) | {"distance": float(distance)}
