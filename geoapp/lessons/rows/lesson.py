"""Rows: f(x) = σ(Σⱼ vⱼ tanh(wⱼ·x + bⱼ) + c), a sum of soft half-planes."""

from dataclasses import replace

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import PLANE
from geoapp.data.points import Data
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.full_batch import FullBatchLesson, one_hidden_layer
from geoapp.model.measures import COMMON, Measure, score
from geoapp.model.settings import Number, choice
from geoapp.nn.activations import SIGMOID, TANH
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.penalties import PENALTIES

from .densities import DENSITIES, Density
from .guide import RowGuide

ABOVE_FLOOR = 0.02  # About a quarter of the gap at the start.


class RowLesson(FullBatchLesson):
    """A lesson that tells the points of a density p from uniform ones."""

    order = 4
    exercises = ("half-plane", "enclose-a-blob")
    guide = RowGuide
    curves = ("loss", "expected_loss")
    measures = COMMON | {"expected_loss": Measure("Expected loss", score("expected_loss"), "loss")}

    dataset = choice("ring", DENSITIES, label="Density", doc="Where the positives come from.")
    hidden = one_hidden_layer(12)
    regularization_rate = Number(
        0.0,
        bounds=(0, 1),
        label="Penalty",
        doc="Each step shrinks every weight by this times the learning rate, which smooths f.",
        role="steering",
    )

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

    def make_recipe(self) -> Recipe:
        rate = self.regularization_rate
        penalty = PENALTIES["l2"] if rate else None
        return replace(super().make_recipe(), penalty=penalty, penalty_rate=rate)

    def make_probe(self) -> Array:
        return np.array([1.5, 1.0])

    def criterion(self) -> Criterion:
        """Return the goal, an expected loss near the best.

        The classes overlap, so no network gets every point right.
        """
        return Criterion(
            f"expected loss within {ABOVE_FLOOR} of the best possible",
            Bound("expected_loss", below=self.density.floor + ABOVE_FLOOR),
        )

    def measure(self, network: Network) -> dict[str, float]:
        on_grid = network.rough()(PLANE.points.astype(np.float32))  # The grid is far coarser.
        return super().measure(network) | {
            "expected_loss": self.density.expected_loss(on_grid[:, 0]),
            "floor": self.density.floor,
        }
