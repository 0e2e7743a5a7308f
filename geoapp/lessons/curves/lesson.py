"""Curves: f(x) = Σⱼ vⱼ φ(wⱼx + bⱼ) + c, a sum of ramps or steps."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.lessons.curves.freehand import KNOTS, Freehand
from geoapp.model.changes import starting_network
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.declarations import MAX_SEED
from geoapp.model.editing.notation import Notation, hidden_names, numbered
from geoapp.model.full_batch import FullBatchLesson
from geoapp.model.measures import COMMON, Measure, score
from geoapp.model.parameters import state
from geoapp.model.settings import Number, Speed, Whole, Widths, choice, read_whole
from geoapp.nn.activations import ACTIVATIONS, LINEAR
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture, Layer, Network

from . import fitting, units
from .guide import CurveGuide
from .pieces import PIECEWISE, pieces
from .targets import GRID, TARGETS

ABOVE_FLOOR = 0.01
MAX_WIDTH = 64


class StartingWeights(NamedTuple):
    label: str


def count_pieces(lesson: Any) -> float:
    return pieces(lesson.network)[-1].count if lesson.is_piecewise else math.nan


class CurveLesson(FullBatchLesson):
    """A lesson that fits a curve to noisy points, with one input and one output."""

    order = 3
    exercises = ("three-ramps", "fold-a-zigzag", "past-the-peak")
    guide = CurveGuide
    input_range = (-1, 1)
    default_epochs = 1000
    curves = ("loss", "test_loss")
    measures = COMMON | {
        "test_loss": Measure("Test loss", score("test_loss"), "loss"),
        "pieces": Measure("Straight pieces", count_pieces, "count"),
    }
    own_data: ClassVar = {"paint": Freehand}
    hidable = ("bumps", "samples", "widths")

    dataset = choice("sine", TARGETS, "Target", "The curve that the points come from.")
    hidden = Widths(
        (6,), depths=(1, 3), widths=(1, MAX_WIDTH), label="Units", doc="The units in each layer."
    )
    activation = choice("relu", ACTIVATIONS, "Activation", "ReLU makes ramps, and tanh steps.")
    points = Whole(
        20, bounds=(2, 200), label="Points", doc="How many there are, evenly spaced from −1 to 1."
    )
    noise = Number(0.1, bounds=(0, 1), label="Noise", doc="The points' spread around the target.")
    init = choice(
        "random",
        {"random": StartingWeights("Random"), "solved": StartingWeights("Solved")},
        "Start",
        "Solved starts from the best last layer, and training then leaves the others alone.",
    )
    learning_rate = Number(0.02)
    data_seed = Whole(1, bounds=(0, MAX_SEED), doc="Picks the noise.")
    speed = Speed(150.0)

    paint: Freehand | None = state(None, "The target that was drawn, and the points moved.")

    @property
    def is_piecewise(self) -> bool:
        return self.activation in PIECEWISE

    @property
    def source(self) -> fitting.Sampler:
        target = self.paint if self.paint and self.paint.heights else TARGETS[self.dataset].curve
        return fitting.Sampler(target, self.points, self.noise)

    # What a user can do to it ------------------------------------------------------------------

    def solve(self, gesture: object = None) -> None:
        """Keep the hidden layers, and jump to the best last layer."""
        layers = fitting.solved(self.network, self.data.X[:, 0], self.data.T[:, 0])
        self.take_help("solve", gesture, layers=layers, at_rest=True, running=False)

    def build_from_bumps(self) -> None:
        """Pair the first layer's units into bumps, each as high as the target is in its middle."""
        n = max(self.hidden[0] // 2, 1)
        activation = self.activation if self.activation in units.STEPS else units.STEPS[0]
        layers = units.bumps(self.source.target((2 * np.arange(n) + 1) / n - 1), activation)
        shape = {"hidden": 2 * n, "activation": activation}
        self.take_help("bumps", **shape, layers=layers, at_rest=True, running=False)

    def draw(self, start: Array, end: Array, gesture: object = None) -> None:
        """Redraw a stretch of the target. The points follow it, and the weights stay."""
        before = self.source.target(KNOTS)
        self.change(gesture, paint=(self.paint or Freehand()).stroke(start, end, before))

    def move_point(self, row: object, to: Array, gesture: object = None) -> None:
        homes = self.source.x
        k = read_whole(row, "The point", 0, len(homes) - 1)
        self.change(gesture, paint=(self.paint or Freehand()).move(homes, k, to))

    # What it declares --------------------------------------------------------------------------

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        """Return the given changes, plus any drawing that was made on a newly chosen target.

        A drawing belongs to its target, and waits there while another is chosen.
        """
        if (dataset := given.get("dataset", self.dataset)) == self.dataset:
            return given
        return {"paint": self.own_aside(dataset, "paint")} | given

    def has_edits(self) -> bool:
        """Return whether any weight was set by hand.

        Solving the seed's own units does not count, since one press would do it again.
        """
        if not super().has_edits():
            return False
        usual = starting_network(self)
        layers = fitting.solved(usual, self.data.X[:, 0], self.data.T[:, 0])
        return not np.array_equal(usual.architecture.network(layers).theta, self.network.theta)

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return self.shaping_data() | {"init"}  # It would solve what is to be built by hand.

    def make_data(self) -> Data:
        source = self.source
        (t,) = source.samples(self.data_seed, "noise", 1)
        return Data(*np.hsplit((self.paint or Freehand()).placed(source.x, t), 2))

    def make_architecture(self) -> Architecture:
        return Architecture((1, *self.hidden, 1), ACTIVATIONS[self.activation], LINEAR)

    def make_notation(self) -> Notation:
        depth = len(self.hidden)
        names = ("w", "b") if depth == 1 else ("W", "b")
        matrices, biases = ((name,) if depth == 1 else numbered(name, depth) for name in names)
        every = (("x",), *hidden_names(self.hidden), ("f",))
        return Notation(every, (*matrices, "v"), (*biases, "c"))

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        layers = units.starting_layers(self.seed, architecture.shapes, self.activation)
        if self.init == "random":
            return layers
        return fitting.solved(architecture.network(layers), self.data.X[:, 0], self.data.T[:, 0])

    def make_recipe(self) -> Recipe:
        if self.init == "random":
            return super().make_recipe()
        n = len(self.network.theta)
        return replace(super().make_recipe(), fixed=np.arange(n) < n - self.hidden[-1] - 1)

    def make_probe(self) -> Array:
        return np.array([0.25])

    def criterion(self) -> Criterion:
        return Criterion(
            f"test loss within {ABOVE_FLOOR} of what the noise allows",
            Bound("test_loss", below=self.noise**2 / 2 + ABOVE_FLOOR),
        )

    def measure(self, network: Network) -> dict[str, float]:
        return {
            "loss": float(network.loss(self.data.X, self.data.T, SQUARED)),
            "test_loss": self.source.test_loss(network(GRID[:, None])[:, 0]),
            "floor": self.noise**2 / 2,
        }

    def facts(self) -> dict[str, Any]:
        return {"pieces": count_pieces(self) if self.is_piecewise else None}
