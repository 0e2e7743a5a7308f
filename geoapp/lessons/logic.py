"""Logic: a network of sigmoids learns a truth table, one row at a time."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, truth_table
from geoapp.data.grid import Grid
from geoapp.data.points import Data, class_of
from geoapp.lessons.base import Lesson
from geoapp.lessons.blueprint import state
from geoapp.lessons.notation import Notation, hidden_names, numbered
from geoapp.lessons.settings import Expression, Number, Speed, Switch, Widths, choice, read_whole
from geoapp.lessons.weights import random_layer
from geoapp.nn.activations import SIGMOID
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import LOSSES
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS

STOP_LOSS = 0.01


class Scale(NamedTuple):
    """Weights start at U(−1, 1) · √(gain / (n_in + n_out))."""

    label: str
    gain: float


SCALES = {"small": Scale("Small (√2)", 2), "glorot": Scale("Glorot (√6)", 6)}


class LogicLesson(Lesson):
    """Learn the boolean function that an expression describes."""

    slug = "logic"
    default_epochs = 20_000
    input_range = (0, 1)
    grid = Grid(-0.3, 1.3, 48)

    expression = Expression("A ^ B", label="Expression", doc="The function to learn.")
    hidden = Widths(
        (4,), depths=(0, 3), widths=(2, 12), label="Hidden layers", doc="The units in each layer."
    )
    learning_rate = Number(
        0.8, bounds=(0.01, 2), label="Learning rate", doc="The size of each step downhill."
    )
    loss = choice(
        "squared",
        LOSSES,
        label="Descend",
        doc="The loss whose gradient is followed. The one shown is always the mean of (t − o)².",
    )
    init = choice("small", SCALES, label="Starting scale", doc="How large the weights start.")
    shuffle = Switch(True, label="Shuffle", doc="Visit the rows in a new order each epoch.")
    stop_accuracy = Number(
        1.0,
        bounds=(0.5, 1),
        label="Stop at accuracy",
        doc="Training stops at this accuracy, once the loss is below 0.01. "
        "With 0.95, the AND of eight inputs stops while it is still wrong.",
    )
    speed = Speed(150.0)

    row: int = state(0, "The row of the truth table that the test toggles show.")

    @property
    def table(self) -> TruthTable:
        return truth_table(self.expression)

    def test(self, row: object) -> None:
        """Set every input to its value in one row of the truth table."""
        index = read_whole(row, "The row", 0, len(self.data.X) - 1)
        self._set(row=index, probe=self.data.X[index])

    def make_data(self) -> Data:
        return self.table.data()

    def make_architecture(self) -> Architecture:
        sizes = (len(self.table.variables), *self.hidden, 1)
        return Architecture(sizes, hidden=SIGMOID, output=SIGMOID)

    def make_notation(self) -> Notation:
        depth = len(self.hidden)
        units = (tuple(self.table.variables), *hidden_names(self.hidden), ("o",))
        return Notation(units, numbered("W", depth + 1), numbered("b", depth + 1))

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        gain = SCALES[self.init].gain
        return [
            random_layer(self.seed, k, shape, W=math.sqrt(gain / sum(shape)), b=0.1)
            for k, shape in enumerate(architecture.shapes)
        ]

    def make_probe(self) -> Array:
        return self.data.X[0]

    def make_recipe(self) -> Recipe:
        seed = self.seed if self.shuffle else None
        return Recipe(LOSSES[self.loss], OPTIMIZERS["sgd"], self.learning_rate, 1, seed)

    def measure(self, network: Network) -> dict[str, float]:
        return {name: float(score) for name, score in self.measure_stack(network).items()}

    def measure_stack(self, networks: Network) -> dict[str, Array]:
        """The scores of one network, or of each in a stack."""
        Y, T = networks(self.data.X), self.data.T
        return {
            "loss": ((T - Y) ** 2).sum(axis=(-2, -1)) / len(T),
            "accuracy": (class_of(Y) == class_of(T)).sum(axis=-1) / len(T),
        }

    def is_solved(self, network: Network) -> bool:
        return bool(self.meets_stop_rule(self.measure_stack(network)))

    def meets_stop_rule(self, scores: Mapping[str, Any]) -> Array:
        return (scores["loss"] < STOP_LOSS) & (scores["accuracy"] >= self.stop_accuracy)

    def facts(self) -> dict[str, Any]:
        return {"variables": list(self.table.variables), "truth_table": self.table.outputs}

    def _new_inputs(self) -> None:
        self.test(0)
