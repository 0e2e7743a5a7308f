"""A lesson that descends on all of its points at once, and the settings that such lessons share."""

from typing import Any

from geoapp.arrays import Array
from geoapp.data.points import class_of
from geoapp.model.criterion import MOSTLY_RIGHT, Criterion
from geoapp.model.declarations import MAX_SEED
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Number, Whole, Widths, choice
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Network
from geoapp.nn.optimizers import OPTIMIZERS


def one_hidden_layer(default: int) -> Any:
    doc = "The number of hidden units, each of which draws one line."
    return Widths((default,), depths=(1, 1), widths=(1, 32), label="Hidden units", doc=doc)


def optimizer_choice(default: str) -> Any:
    doc = (
        "Plain descent steps along the gradient. Momentum keeps going the way it went. "
        "Adam scales each weight's step to its past."
    )
    return choice(default, OPTIMIZERS, label="Optimiser", doc=doc)


def accuracy(Y: Array, T: Array) -> float:
    """Return the share of points that are put in the right class."""
    return float((class_of(Y) == class_of(T)).mean())


class FullBatchLesson(Lesson):
    """A lesson that descends the mean of ½‖f − t‖² on all points, so an epoch is one step."""

    learning_rate = Number(
        0.06, bounds=(1e-4, 10), label="Learning rate", doc="The size of each step downhill."
    )
    optimizer = optimizer_choice("adam")
    data_seed = Whole(1, bounds=(0, MAX_SEED), label="Data seed", doc="Picks the points.")

    def make_recipe(self) -> Recipe:
        optimizer = OPTIMIZERS[self.optimizer]
        return Recipe(SQUARED, optimizer, self.learning_rate, len(self.data.X), None)

    def criterion(self) -> Criterion:
        return MOSTLY_RIGHT

    def measure(self, network: Network) -> dict[str, float]:
        Z, A = network.forward(self.data.X)
        loss = SQUARED.mean(Z[-1], A[-1], self.data.T, network.architecture.output)
        return {"loss": float(loss), "accuracy": accuracy(A[-1], self.data.T)}
