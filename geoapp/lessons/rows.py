"""Rows: f(x) = σ(Σⱼ vⱼ tanh(wⱼ·x + bⱼ) + c), a sum of soft half-planes."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.densities import DENSITIES, Density
from geoapp.data.grid import PLANE
from geoapp.data.points import Data
from geoapp.lessons.geometry import GeometryLesson, one_hidden_layer
from geoapp.lessons.notation import Notation, numbered
from geoapp.lessons.settings import choice
from geoapp.lessons.weights import random_layer
from geoapp.nn.activations import SIGMOID, TANH
from geoapp.nn.network import Architecture, Layer, Network


class RowLesson(GeometryLesson):
    """Tell the points of a density p from uniform ones."""

    slug = "rows"
    curves = ("loss", "expected_loss")

    dataset = choice("ring", DENSITIES, label="Density", doc="Where the positives come from.")
    hidden = one_hidden_layer(12)

    @property
    def density(self) -> Density:
        return DENSITIES[self.dataset]

    def make_data(self) -> Data:
        return self.density.sample(self.data_seed)

    def make_architecture(self) -> Architecture:
        return Architecture((2, *self.hidden, 1), hidden=TANH, output=SIGMOID)

    def make_notation(self) -> Notation:
        units = (numbered("x", 2), numbered("h", *self.hidden), ("f",))
        return Notation(units, matrices=("W₁", "v"), biases=("b", "c"))

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        first, second = architecture.shapes
        return [
            random_layer(self.seed, 0, first, W=1, b=1),
            random_layer(self.seed, 1, second, W=self.hidden[0] ** -0.5, b=0),
        ]

    def make_probe(self) -> Array:
        return np.array([1.5, 1.0])

    def measure(self, network: Network) -> dict[str, float]:
        return super().measure(network) | {
            "expected_loss": self.density.expected_loss(network(PLANE.points)[:, 0]),
            "floor": self.density.expected_loss(self.density.best),
        }
