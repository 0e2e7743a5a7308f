"""Matrix: y = Wx with W of 2 × 2, and what it does to the plane."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import Data, polar
from geoapp.model.changes import need_new_weights
from geoapp.model.criterion import SMALL_LOSS, Criterion
from geoapp.model.editing.notation import Notation, numbered, usual_notation
from geoapp.model.full_batch import FullBatchLesson, optimizer_choice
from geoapp.model.lesson import Lesson
from geoapp.model.measures import COMMON, Measure
from geoapp.model.plane import Plane
from geoapp.model.settings import Number, Switch, choice
from geoapp.nn.activations import ACTIVATIONS, LINEAR
from geoapp.nn.descent import MAX_WEIGHT, Recipe
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.randomness import uniform

from . import maps
from .guide import MatrixGuide

REACH = 2.6  # Half the side of both planes, so that the identity looks like no change.
PAIRS = 12
FIRST_BIAS = np.array([-0.5, -1.0])  # Not zero, so that switching it on shows what it does.
PARTS = ("bias", "activation", "second_layer")  # Changing one keeps the matrix.


class Overlay(NamedTuple):
    label: str


OVERLAYS = {
    "none": Overlay("Nothing more"),
    "determinant": Overlay("Determinant"),
    "ellipse": Overlay("Singular values"),
    "eigen": Overlay("Eigenvectors"),
}


def first_miss(lesson: Lesson, input: tuple[float, ...], output: tuple[float, ...]) -> float:
    """Return how far the first layer misses an output: ‖W₁ input + b₁ − output‖."""
    W, b = lesson.layers[0]
    return math.dist(W @ input + b, output)


class MatrixPlane(Plane):
    grid = Grid(-REACH, REACH, 72)


class MatrixLesson(FullBatchLesson):
    """A lesson that moves the plane with a 2 × 2 matrix, set by hand or learnt from points."""

    order = 1
    exercises = ("flip-and-double", "lose-a-direction", "undo-a-matrix")
    guide = MatrixGuide
    plane_kind = MatrixPlane
    input_range = (-REACH, REACH)
    measures = COMMON | {
        "determinant": Measure(
            "Determinant", lambda lesson: maps.determinant(maps.product(lesson.network).W)
        ),
        "first_miss": Measure(
            "Distance from layer 1's image of {input} to {output}",
            first_miss,
            options=("input", "output"),
        ),
    }

    blend = Number(
        1.0,
        bounds=(0, 1),
        step=0.01,
        label="Morph",
        doc="How far the picture has gone from the identity (0) to the network (1).",
        role="display",
    )
    overlay = choice(
        "none", OVERLAYS, label="Show", doc="What is measured in the two planes.", role="display"
    )
    bias = Switch(False, label="Bias", doc="Adds a vector b, which shifts the plane.")
    activation = choice(
        "linear", ACTIVATIONS, label="Activation", doc="Bends the plane after the first layer."
    )
    second_layer = Switch(False, label="Second layer", doc="Another matrix follows the first.")
    hold_first = Switch(
        False,
        label="Hold W₁",
        doc="With a second layer, training leaves the first one alone.",
        role="steering",
    )
    target = choice("rotation", maps.TARGETS, label="Target", doc="The map that training learns.")
    show_rows = Switch(
        True, label="Show the rows", doc="Draws each as a line in the input plane.", role="display"
    )
    show_target = Switch(
        True,
        label="Show the target",
        doc="Outlines where the target puts the letter.",
        role="display",
    )
    learning_rate = Number(0.03)
    optimizer = optimizer_choice("sgd")

    @property
    def matrix(self) -> Array:
        """The whole network's matrix: W, or with two layers W₂W₁."""
        return maps.product(self.network).W

    @property
    def is_straight(self) -> bool:
        return ACTIVATIONS[self.activation] is LINEAR

    @property
    def holds_first(self) -> bool:
        return bool(self.hold_first and self.second_layer)

    def make_data(self) -> Data:
        """Return points evenly spaced at radius √2, so with covariance I, and their target images.

        The gradient is then W less the target, so plain descent goes there in a straight line.
        """
        X = polar(math.sqrt(2), (np.arange(PAIRS) + uniform(self.data_seed, "ring", 1)) / PAIRS)
        return Data(X, X @ maps.TARGETS[self.target].W.T)

    def make_architecture(self) -> Architecture:
        bend = ACTIVATIONS[self.activation]
        if self.second_layer:
            return Architecture((2, 2, 2), hidden=bend, output=LINEAR, biased=self.bias)
        return Architecture((2, 2), hidden=LINEAR, output=bend, biased=self.bias)

    def make_notation(self) -> Notation:
        if self.second_layer:
            return usual_notation(self.network.architecture)
        return Notation((numbered("x", 2), numbered("y", 2)), ("W",), biases=("b",) * self.bias)

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Return starting weights that are round numbers, with a positive determinant.

        Learning a reflection therefore has to change its sign.
        """
        spread = uniform(self.seed, "W0", 2, 2, low=-1, high=1) * [[0.4, 0.6], [0.6, 0.4]]
        W = (spread + np.array([[1.6, 0.3], [0.1, 1.1]])).round(1) + 0.0
        first = Layer(W, FIRST_BIAS * self.bias + 0.0)
        return [first, Layer(maps.IDENTITY, np.zeros(2))][: len(architecture.shapes)]

    def make_recipe(self) -> Recipe:
        if not self.holds_first:
            return super().make_recipe()
        is_first = np.repeat([True, False], len(self.network.theta) // 2)
        return replace(super().make_recipe(), fixed=is_first)

    def make_probe(self) -> Array:
        return np.array([0.5, -1.2])

    def measure(self, network: Network) -> dict[str, float]:
        return {"loss": float(network.loss(self.data.X, self.data.T, SQUARED))}

    def criterion(self) -> Criterion:
        return SMALL_LOSS

    def facts(self) -> dict[str, Any]:
        return {
            "determinant": maps.determinant(self.matrix),
            "singular_values": maps.singular_values(self.matrix).tolist(),
            "rank": maps.rank(self.matrix),
        }

    def idle_settings(self) -> set[str]:
        idle = {"overlay": not self.is_straight, "hold_first": not self.second_layer}
        return {name for name, is_idle in idle.items() if is_idle}

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        """Return the usual locks, and the activation's.

        A new activation keeps the weights, and so would hide the epochs that made them.
        """
        return super().needed_locks(kinds_of_goal) | {"activation"}

    def change(self, gesture: object = None, /, **values: Any) -> None:
        """Apply changes. Switching one of PARTS starts a new run from the present matrix."""
        if "layers" not in values and values.keys() & set(PARTS):
            given = {n: self.setting(n).read(v) for n, v in values.items() if n in self.declared()}
            parts = {name: given.pop(name, getattr(self, name)) for name in PARTS}
            if need_new_weights(self, parts) and not need_new_weights(self, given):
                values["layers"] = self._carried_over(parts["bias"], parts["second_layer"])
                if self.run.time > 0:  # The new run has no epochs to show for its trained weights.
                    values["helped_by"] = self.run.helped_by | {"train"}
        super().change(gesture, **values)

    def reset(self, gesture: object = None, /, **settings: Any) -> None:
        """Reset, unless only the activation changes: a new seed would lose the student's matrix."""
        if settings.keys() == {"activation"}:
            self.change(gesture, **settings)
        else:
            super().reset(gesture, **settings)

    def _carried_over(self, bias: bool, second_layer: bool) -> list[Layer]:
        layers = list(self.layers)
        if second_layer and not self.second_layer:
            layers.append(Layer(maps.IDENTITY, np.zeros(2)))
        elif not second_layer:
            W, b = (part.clip(-MAX_WEIGHT, MAX_WEIGHT) for part in maps.product(self.network))
            layers = [Layer(W, b)]
        if bias != self.bias:
            layers = [Layer(W, np.zeros(2)) for W, _ in layers]
            layers[0] = Layer(layers[0].W, FIRST_BIAS * bias + 0.0)
        return layers
