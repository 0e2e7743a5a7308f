"""Mixed: f(x) = Uh + c with h = σ(W₁x + b). Rows cut the plane, then columns add."""

from typing import Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.paint import Paint
from geoapp.data.points import Data
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.full_batch import FullBatchLesson, one_hidden_layer
from geoapp.model.parameters import state
from geoapp.model.plane import Plane
from geoapp.model.settings import Number, choice
from geoapp.nn.activations import LINEAR, SIGMOID
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.network import Architecture, Layer

from .guide import MixedGuide
from .lanes import in_lanes
from .sets import TWO_CLASS_SETS


class MixedPlane(Plane):
    @property
    def output_reach(self) -> float:
        """Half the side of the output plane, which grows for data that need longer columns."""
        usual = super().output_reach
        return {"blobs": 1.8, "spirals": 4.2}.get(self.lesson.settings["dataset"], usual)

    def drawn_sums(self, joints: Array, reach: float) -> Array:
        return np.concatenate([joints, *in_lanes(self.lesson.layers[-1].W.T, joints, reach)])

    def brushes(self) -> dict[int, str]:
        return {0: "e₁", 1: "e₂"}


class MixedLesson(FullBatchLesson):
    """A lesson that sends two classes in the plane to e₁ and e₂."""

    order = 5
    guide = MixedGuide
    plane_kind = MixedPlane
    own_data: ClassVar = {"paint": Paint}

    dataset = choice("moons", TWO_CLASS_SETS, label="Data", doc="The two classes to tell apart.")
    hidden = one_hidden_layer(8)
    learning_rate = Number(0.03)

    paint: Paint | None = state(None, "The points that were painted in and erased.")

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        if (dataset := given.get("dataset", self.dataset)) == self.dataset:
            return given
        return {"paint": self.own_aside(dataset, "paint")} | given

    def make_data(self) -> Data:
        data = TWO_CLASS_SETS[self.dataset].sample(self.data_seed)
        if self.paint is None:
            return data
        spared, added = self.paint.spares(data.X, self.plane.grid.span), self.paint.added_of(2)
        targets = np.eye(2)[added[:, 2].astype(int)]
        return Data(np.vstack([data.X[spared], added[:, :2]]), np.vstack([data.T[spared], targets]))

    def make_architecture(self) -> Architecture:
        return Architecture((2, *self.hidden, 2), hidden=SIGMOID, output=LINEAR)

    def make_notation(self) -> Notation:
        units = (numbered("x", 2), numbered("h", *self.hidden), numbered("y", 2))
        return Notation(units, matrices=("W₁", "U"), biases=("b", "c"))

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        first, second = architecture.shapes
        return [
            random_layer(self.seed, 0, first, W=2, b=2),
            random_layer(self.seed, 1, second, W=self.hidden[0] ** -0.5, b=0),
        ]

    def make_probe(self) -> Array:
        return np.array([-0.8, 1.2])
