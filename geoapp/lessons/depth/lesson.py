"""Depth: up to 50 layers learn two spirals, if the signal gets through them and back."""

from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data, polar
from geoapp.model.criterion import MOSTLY_RIGHT, Criterion
from geoapp.model.editing.notation import Notation
from geoapp.model.full_batch import accuracy, optimizer_choice
from geoapp.model.lesson import Lesson
from geoapp.model.measures import COMMON, Measure
from geoapp.model.settings import Number, Switch, Whole, choice
from geoapp.nn.activations import ACTIVATIONS, SIGMOID
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS

from .guide import DepthGuide
from .signals import LARGEST, Signals, signals_in
from .stack import NORMALISATIONS, Design
from .theory import predicted_sizes

ARM, TURNS = 100, 1.5  # The points on each spiral, and how often it goes round.


@lru_cache(maxsize=16)
def _theory(design: Design, data: Data) -> tuple[Array, Array]:
    return predicted_sizes(design, data.X)


class DepthLesson(Lesson):
    """A lesson on why deep networks are hard to train, and on what mends them."""

    order = 10
    exercises = ("tame-the-tanh", "no-switches")
    default_epochs = 200
    guide = DepthGuide
    sweeps: ClassVar[Mapping[str, str]] = {"depth": "4; 12; 40", "gain": "0.5; 1.41; 3"}
    measures: ClassVar[Mapping[str, Measure]] = {
        **COMMON,
        "layers": Measure("Hidden layers", lambda it: it.depth, "count"),
        "units": Measure("Hidden units", lambda it: it.depth * it.width, "count"),
        "last_size": Measure(
            "Size of the last layer’s activations", lambda it: it.signals.forward[-1], "size"
        ),
        "first_delta": Measure(
            "Size of the first layer’s δs", lambda it: it.signals.backward[0], "size"
        ),
    }

    depth = Whole(
        7, bounds=(1, 50), step=1, label="Layers", doc="The hidden layers.", role="network"
    )
    width = Whole(16, bounds=(2, 64), label="Width", doc="The units in each layer.", role="network")
    gain = Number(
        1.41,
        bounds=(0.1, 4),
        step=0.01,
        label="Gain",
        doc="The starting weights have the spread gain/√n, where n is the length of a row.",
        role="network",
    )
    activation = choice(
        "relu", ACTIVATIONS, "Activation", "What each hidden unit applies to its sum."
    )
    normalization = choice(
        "none",
        NORMALISATIONS,
        "Normalisation",
        "Brings the sums to mean 0 and spread 1: over a layer’s units, or over a batch’s points.",
        role="network",
    )
    residual = Switch(
        False,
        label="Residual",
        doc="Each layer adds a change to the sums before it, and starts by changing little.",
        role="network",
    )
    learning_rate = Number(
        0.006, bounds=(1e-5, 10), label="Learning rate", doc="The size of each step downhill."
    )
    optimizer = optimizer_choice("adam")
    batch_size = Whole(
        50, bounds=(2, 2 * ARM), label="Batch size", doc="The points that each step looks at."
    )

    _signals: tuple[Network, Signals] | None = None

    @property
    def design(self) -> Design:
        return Design(*(getattr(self, name) for name in Design._fields))

    @property
    def signals(self) -> Signals:
        """What passes through each layer under the present weights."""
        if not self._signals or self._signals[0] is not self.network:
            self._signals = self.network, signals_in(self.network, self.design, self.data)
        return self._signals[1]

    @property
    def theory(self) -> tuple[Array, Array]:
        """The sizes of the activations and of the δs that very wide layers would start with."""
        return _theory(self.design, self.data)

    def make_data(self) -> Data:
        along = np.linspace(0, 1, ARM)
        arm = polar(0.35 + 2.4 * along, TURNS * along)
        return Data(np.concatenate([arm, -arm]), np.repeat([[1.0], [0.0]], ARM, axis=0))

    def make_architecture(self) -> Architecture:
        return self.design.architecture()

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        return self.design.starting_layers(architecture, self.seed, self.data.X)

    def make_notation(self) -> Notation:
        return self.design.notation(self.architecture)

    def make_recipe(self) -> Recipe:
        optimizer = OPTIMIZERS[self.optimizer]
        return Recipe(CROSS_ENTROPY, optimizer, self.learning_rate, self.batch_size, self.seed)

    def measure(self, network: Network) -> dict[str, float]:
        with np.errstate(all="ignore"):
            z = network.forward(self.data.X).Z[-1]
        z = np.nan_to_num(z).clip(-LARGEST, LARGEST)
        Y, T = SIGMOID.apply(z), self.data.T
        return {"loss": float(CROSS_ENTROPY.mean(z, Y, T, SIGMOID)), "accuracy": accuracy(Y, T)}

    def criterion(self) -> Criterion:
        return MOSTLY_RIGHT
