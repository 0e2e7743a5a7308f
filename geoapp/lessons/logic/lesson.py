"""Logic: a network of sigmoids learns a truth table, one row at a time."""

import math
from typing import Any, ClassVar, NamedTuple

from geoapp.analysis.separability import Separable, verdict
from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, truth_table
from geoapp.data.grid import Grid
from geoapp.data.points import Data, class_of
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, hidden_names, numbered
from geoapp.model.lesson import Lesson
from geoapp.model.plane import Plane
from geoapp.model.settings import Expression, Number, Speed, Switch, Widths, choice
from geoapp.nn.activations import SIGMOID
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.losses import LOSSES, Loss
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS

from .guide import LogicGuide

STOP_LOSS = 0.01
MEAN_SQUARE = Loss(
    "Mean of (t − o)²",
    terms=lambda Z, Y, T, output: (T - Y) ** 2,
    delta=lambda Z, Y, T, output: output.pull_back(Z, Y, 2 * (Y - T)),
    torch="F.mse_loss(y, t)",
)


class Spread(NamedTuple):
    """A scale for the starting weights, which are U(−1, 1) · √(gain / (n_in + n_out))."""

    label: str
    gain: float


SCALES = {"small": Spread("Small (√2)", 2), "glorot": Spread("Glorot (√6)", 6)}


class LogicPlane(Plane):
    grid = Grid(-0.3, 1.3, 48)

    def portrait_inputs(self, n: int) -> Array:
        """Return a portrait's inputs. With no plane, the truth table's rows make a mosaic."""
        if self.exists:
            return super().portrait_inputs(n)
        rows, across = self.lesson.train_points, 2 ** (self.lesson.sizes[0] // 2)
        column, row = (Grid(0, 1, n).points * [across, len(rows) // across]).astype(int).T
        return rows[row * across + column]


class LogicLesson(Lesson):
    """A lesson that learns the boolean function that an expression describes."""

    order = 7
    exercises = ("and-by-hand", "xor-needs-a-layer", "rescue-a-stuck-net")
    guide = LogicGuide
    plane_kind = LogicPlane
    stops_when_solved = True
    default_epochs = 20_000
    input_range = (0, 1)
    sweeps: ClassVar = {"expression": "A && B; A || B; A ^ B; A ^ B ^ C"}

    expression = Expression("A ^ B", label="Expression", doc="The function to learn.")
    hidden = Widths(
        (4,), depths=(0, 3), widths=(2, 12), label="Units per layer", doc="The units in each layer."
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
        role="steering",
    )
    speed = Speed(150.0)

    @property
    def table(self) -> TruthTable:
        return truth_table(self.expression)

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

    def make_recipe(self) -> Recipe:
        seed = self.seed if self.shuffle else None
        return Recipe(LOSSES[self.loss], OPTIMIZERS["sgd"], self.learning_rate, 1, seed)

    def shown_loss(self) -> Loss:
        return MEAN_SQUARE

    def measure(self, network: Network) -> dict[str, float]:
        return {name: float(score) for name, score in self.measure_stack(network).items()}

    def measure_stack(self, networks: Network) -> dict[str, Array]:
        """Return the scores of one network, or of each in a stack."""
        (Z, A), T = networks.forward(self.data.X), self.data.T
        return {
            "loss": MEAN_SQUARE.mean(Z[-1], A[-1], T, networks.architecture.output),
            "accuracy": (class_of(A[-1]) == class_of(T)).sum(axis=-1) / len(T),
        }

    def criterion(self) -> Criterion:
        share = self.stop_accuracy
        rows = "every row" if share == 1 else f"{100 * share:g}% of rows"
        return Criterion(
            f"loss below {STOP_LOSS} with {rows} right",
            Bound("accuracy", at_least=share),
            Bound("loss", below=STOP_LOSS),
        )

    def facts(self) -> dict[str, Any]:
        return {
            "variables": list(self.table.variables),
            "truth_table": self.table.outputs,
            "separable": isinstance(verdict(self.table), Separable),
        }
