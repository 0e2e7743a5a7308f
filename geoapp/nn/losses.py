"""Losses, each beside the derivative that starts the backward pass."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import Activation


@dataclass(frozen=True)
class Loss:
    """A loss in terms of the last layer's sums Z, its outputs Y and the targets T."""

    label: str
    terms: Callable[[Array, Array, Array], Array]
    delta: Callable[[Array, Array, Array, Activation], Array]  # ∂terms/∂Z

    def mean(self, Z: Array, Y: Array, T: Array) -> Array:
        """The number that training descends: summed over outputs, averaged over points."""
        return np.asarray(self.terms(Z, Y, T).sum(axis=(-2, -1)) / T.shape[-2])


SQUARED = Loss(
    "Squared error",
    terms=lambda Z, Y, T: 0.5 * (Y - T) ** 2,
    delta=lambda Z, Y, T, output: (Y - T) * output.slope(Z, Y),
)

# −t ln y − (1 − t) ln(1 − y) for y = σ(z). The sigmoid's slope cancels from δ, so a unit
# that is confidently wrong still learns.
CROSS_ENTROPY = Loss(
    "Cross-entropy",
    terms=lambda Z, Y, T: np.logaddexp(0.0, Z) - T * Z,
    delta=lambda Z, Y, T, output: Y - T,
)

LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}
