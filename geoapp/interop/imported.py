"""What is read from another library's model, and how its outputs are made from the last sums."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.features import Scale
from geoapp.errors import InputError
from geoapp.interop.bends import bend_named
from geoapp.interop.blueprint import Blueprint
from geoapp.nn.activations import log_softmax, sigmoid, softmax


class ForwardError(InputError):
    """The model itself fails on the inputs that it is given."""


@dataclass(frozen=True, eq=False)
class Scaler:
    """What a model does to its inputs before its first layer: (x − centre) / spread."""

    scale: Scale

    @classmethod
    def after(cls, earlier: Self | None, centre: Array, spread: Array) -> Self:
        """Return the scaler that does the earlier one's work, and then this."""
        if earlier:
            centre, spread = earlier.scale.undo(centre), earlier.scale.spread * spread
        return cls(Scale(frozen(np.array(centre, float)), frozen(np.array(spread, float))))

    def to_fields(self) -> dict[str, list[float]]:
        return {"centre": self.scale.centre.tolist(), "spread": self.scale.spread.tolist()}

    @classmethod
    def from_fields(cls, fields: Any) -> Self:
        centre, spread = both = np.array([fields["centre"], fields["spread"]], float)
        if both.ndim != 2 or not (np.isfinite(both).all() and spread.all()):
            raise ValueError
        return cls.after(None, centre, spread)


class ImportedModel(NamedTuple):
    blueprint: str
    arrays: list[Array]  # The weights, in the order of θ.
    scaler: Scaler | None
    outputs: Callable[[Array], Array]  # What the model itself gives, to check the import by.
    classes: tuple[Any, ...] = ()  # If the model knows them.
    # Returns the arrays of the same model after more training, or None if it must be read afresh.
    later_arrays: Callable[[Any], list[Array] | None] = lambda model: None


def model_outputs(blueprint: Blueprint, Z: Array) -> Array:
    """Return what the model gives for these last sums, in its own shape."""
    match blueprint.ending:
        case "":
            Y = Z
        case "softmax":
            Y = softmax(Z)
        case "log_softmax":
            Y = log_softmax(Z)
        case "both_chances":
            Y = np.hstack([sigmoid(-Z), sigmoid(Z)])
        case activation:
            Y = bend_named(activation).apply(Z)
    return Y.reshape(len(Z), *blueprint.output_shape)
