"""Losses, each beside the derivative that starts the backward pass."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import Activation


@dataclass(frozen=True, eq=False)
class Loss:
    """A loss in terms of the last layer's sums Z, its outputs Y and the targets T."""

    label: str
    terms: Callable[[Array, Array, Array, Activation], Array]
    delta: Callable[[Array, Array, Array, Activation], Array]  # ∂(Σ terms)/∂Z
    torch: str = ""  # Its mean in PyTorch, from the sums z or the outputs y, and the targets t.

    def mean(self, Z: Array, Y: Array, T: Array, output: Activation) -> Array:
        """Return the loss that training descends: summed over outputs, averaged over points."""
        return np.asarray(self.terms(Z, Y, T, output).sum(axis=(-2, -1)) / T.shape[-2])


def _cross_entropy(Z: Array, Y: Array, T: Array, output: Activation) -> Array:
    if output.cross_entropy is None:
        raise ValueError(f"Cross-entropy is not defined for a {output.label} output.")
    return output.cross_entropy(Z, T)


SQUARED = Loss(
    "Squared error",
    terms=lambda Z, Y, T, output: 0.5 * (Y - T) ** 2,
    delta=lambda Z, Y, T, output: output.pull_back(Z, Y, Y - T),
    torch='F.mse_loss(y, t, reduction="sum") / (2 * len(t))',
)

# The output's slope cancels from δ, so a unit that is confidently wrong still learns.
CROSS_ENTROPY = Loss("Cross-entropy", terms=_cross_entropy, delta=lambda Z, Y, T, output: Y - T)

# For targets of ±1. Descending it one point at a time is Rosenblatt's rule: w ← w + rate · t·x
# after each mistake. A sum of zero counts as one, or weights of zero would never move.
PERCEPTRON = Loss(
    "Perceptron loss",
    terms=lambda Z, Y, T, output: np.maximum(-T * Z, 0.0) + 0.0,
    delta=lambda Z, Y, T, output: np.where(T * Z <= 0, -T, 0.0),
    torch="(-t * z).clamp(min=0).mean()",
)

LOSSES = {"squared": SQUARED, "cross_entropy": CROSS_ENTROPY}
