"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array


@dataclass(frozen=True)
class Activation:
    """a = apply(z), and da/dz = slope(z, a), which may use whichever is cheaper."""

    label: str
    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array | float]
    signed: bool  # Whether a can be negative.


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), written through tanh, which cannot overflow."""
    return np.tanh(0.5 * z) * 0.5 + 0.5


TANH = Activation("tanh", np.tanh, lambda z, a: 1.0 - a * a, signed=True)
SIGMOID = Activation("sigmoid", sigmoid, lambda z, a: a * (1.0 - a), signed=False)
LINEAR = Activation("linear", lambda z: z, lambda z, a: 1.0, signed=True)
