"""What a new lesson has to say about itself. `Lesson` does the rest."""

from functools import cache
from typing import Any, ClassVar

import numpy as np
import param

from geoapp.arrays import Array
from geoapp.data.grid import PLANE, Grid
from geoapp.data.points import REACH, Data
from geoapp.errors import InputError, quote, suggest
from geoapp.lessons.notation import Notation
from geoapp.lessons.settings import Setting
from geoapp.nn.descent import Recipe
from geoapp.nn.network import Architecture, Layer, Network


def state(default: object, doc: str) -> Any:
    """A parameter that is no setting."""
    return param.Parameter(default, doc=doc)


class Blueprint(param.Parameterized):
    slug: ClassVar[str]
    default_epochs: ClassVar[int]
    curves: ClassVar[tuple[str, ...]] = ("loss",)  # The scores that are recorded over time.
    grid: ClassVar[Grid] = PLANE  # The part of the input plane that is drawn.
    input_range: ClassVar[tuple[float, float]] = (-REACH, REACH)
    draws_geometry: ClassVar[bool] = True
    digits: ClassVar[int] = 4  # Decimals in the scores and the arithmetic.
    decimals: ClassVar[int] = 2  # Of the weights and activations, outside the arithmetic.
    own_data: ClassVar[dict[str, type]] = {}  # Parameters that hold the user's data, or None.

    # These settings leave the run as it is, and are no step to undo.
    display: ClassVar[frozenset[str]] = frozenset({"speed"})
    # These steer it on its way. Any other one defines the run, so changing it starts again.
    steering: ClassVar[frozenset[str]] = frozenset(
        {"learning_rate", "optimizer", "batch_size", "shuffle", "loss", "stop_accuracy", "paint"}
    )
    # The data are made again when one of these changes.
    shaping_data: ClassVar[frozenset[str]] = frozenset(
        {"dataset", "data_seed", "expression", "paint"}
    )

    data: Data = state(None, "The training points and their targets.")
    network: Network = state(None, "The weights and biases.")

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.network.architecture.sizes

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """The settings by name: the lesson's own first, then those that all lessons have."""
        names = [name for base in cls.__mro__ for name in vars(base) if name in cls.param]
        return {name: kind for name in names if isinstance(kind := cls.param[name], Setting)}

    @classmethod
    def setting(cls, name: str) -> Setting:
        if name not in cls.declared():
            known = suggest(name, cls.declared())
            raise InputError(f"The {cls.slug} lesson has no setting {quote(name)}. {known}")
        return cls.declared()[name]

    @classmethod
    def meaning(cls, name: str, value: Any) -> object:
        """What counts of a setting's value. The user's own data count as they are."""
        return value if name in cls.own_data else cls.setting(name).meaning(value)

    # Every lesson defines these.

    def make_data(self) -> Data:
        raise NotImplementedError

    def make_architecture(self) -> Architecture:
        raise NotImplementedError

    def make_notation(self) -> Notation:
        raise NotImplementedError

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """The starting weights for this seed."""
        raise NotImplementedError

    def make_probe(self) -> Array:
        raise NotImplementedError

    def make_recipe(self) -> Recipe:
        raise NotImplementedError

    def measure(self, network: Network) -> dict[str, float]:
        """The scores to show, among them "loss"."""
        raise NotImplementedError

    # Some lessons define these.

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        """The values given, and those that have to change with them."""
        return given

    def is_solved(self, network: Network) -> bool:
        """Training stops by itself at the epoch when this becomes true."""
        return False

    def facts(self) -> dict[str, object]:
        """What this lesson adds to a report."""
        return {}

    @property
    def points(self) -> Array:
        """The training points in the user's units."""
        return self.data.X

    @property
    def test_points(self) -> Array:
        return self.points[:0]

    def leaning(self, Y: Array) -> Array:
        """How far outputs lean to the first class (+1) or the second (−1). The boundary is at 0."""
        return 2 * Y[..., 0] - 1 if Y.shape[-1] == 1 else Y[..., 0] - Y[..., 1]

    def encode(self, points: Array) -> Array:
        """The network's inputs for points in the user's units, such as the probe."""
        return points

    def lift(self, points: Array) -> Array:
        """From points of the drawn plane to the user's units."""
        return points

    def project(self, points: Array) -> Array:
        """From the user's units to the drawn plane."""
        return points

    def brushes(self) -> dict[int, str]:
        """The classes that can be painted, with their names, in the order of their colours."""
        return {}

    def limits(self, index: int) -> tuple[float, float]:
        """The range of one of the probe's coordinates."""
        return self.input_range

    def plane_map(self) -> tuple[Array, Array] | None:
        """(A, c) if the point p of the drawn plane has the inputs Ap + c. Rows are then lines."""
        return np.eye(2), np.zeros(2)
