"""A 2 × 2 matrix as a map of the plane: what it keeps, what it loses, and the way to it."""

import cmath
from itertools import count
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import LINEAR, Activation
from geoapp.nn.network import Architecture, Layer, Network

IDENTITY = np.eye(2)
LEFT = np.array([[0.0, 1.0], [-1.0, 0.0]])  # Turns a row vector a quarter to its left.
THIN = 1e-3  # Training only ever nears a singular matrix, so one this flat counts as singular.
ROUNDING = 1e-12


class TargetMap(NamedTuple):
    label: str
    W: Array


TARGETS = {
    "rotation": TargetMap("Rotation", np.array([[0.0, -1.0], [1.0, 0.0]])),
    "shear": TargetMap("Shear", np.array([[1.0, 1.0], [0.0, 1.0]])),
    "stretch": TargetMap("Stretch", np.array([[2.0, 0.0], [0.0, 0.5]])),
    "projection": TargetMap("Projection", np.array([[0.5, 0.5], [0.5, 0.5]])),
    "reflection": TargetMap("Reflection", np.array([[-1.0, 0.0], [0.0, 1.0]])),
    "identity": TargetMap("Identity", IDENTITY),
}


def product(network: Network) -> Layer:
    """Return the one layer that does what all the layers do, if no activation comes between."""
    W, b = network.layers[0]
    for later in network.layers[1:]:
        W, b = later.W @ W, later.W @ b + later.b
    return Layer(W, b)


def determinant(W: Array) -> float:
    """Return the determinant: the signed area of the unit square's image."""
    (a, b), (c, d) = W.tolist()
    return float(a * d - b * c) + 0.0  # Turns −0 into 0.


def singular_values(W: Array) -> Array:
    """Return the singular values: the half-axes of the unit circle's image, the longer first."""
    return np.linalg.svd(W, compute_uv=False)


def rank(W: Array) -> int:
    """Return W's rank. A half-axis counts as none if it is short, and short beside the other."""
    longer, shorter = singular_values(W)
    if shorter > max(THIN * min(longer, 1), ROUNDING * longer):
        return 2
    return int(longer > 0)


def is_scaling(W: Array) -> bool:
    """Return whether W is a multiple of the identity, which keeps every direction."""
    return bool(np.abs(W - W[0, 0] * IDENTITY).max() <= ROUNDING * np.abs(W).max())


def eigen(W: Array) -> tuple[Array, Array]:
    """Return the real eigenvalues λ, larger first, and for each a unit row v with Wv = λv.

    A rotation has none and a shear has one, which rounding would make a general solver miss.
    """
    (a, b), (c, d) = W
    if is_scaling(W):
        return np.array([a, d]), IDENTITY
    gap_squared, noise = (a - d) ** 2 + 4 * b * c, ROUNDING * np.abs(W).max() ** 2
    if gap_squared < -noise:
        return np.empty(0), np.empty((0, 2))
    gaps = np.sqrt(gap_squared) * np.array([1, -1]) if gap_squared > noise else np.zeros(1)
    values = (a + d + gaps) / 2
    # v is what W − λI sends to zero: its last right singular vector.
    return values, np.linalg.svd(W - values[:, None, None] * IDENTITY).Vh[:, -1]


def complex_eigen(W: Array) -> tuple[complex, complex]:
    """Return one complex λ of a matrix with no real one, and the z of its eigenvector (1, z).

    The other pair are their conjugates.
    """
    (a, b), (c, d) = W.tolist()
    value = (a + d + cmath.sqrt((a - d) ** 2 + 4 * b * c)) / 2
    return value, (value - a) / b


def morphed(network: Network, blend: float) -> Network:
    """Return a network that is part of the way from the identity (0) to this one (1).

    Each layer, and each activation that bends, takes its turn.
    """
    if blend == 1:
        return network
    architecture, turn = network.architecture, count()
    turns = sum(1 + (each is not LINEAR) for each in architecture.activations)
    shares = (blend * turns - np.arange(turns)).clip(0, 1)
    layers, bends = [], []
    for (W, b), each in zip(network.layers, architecture.activations, strict=True):
        share = shares[next(turn)]
        layers.append(Layer((1 - share) * IDENTITY + share * W, share * b))
        bends.append(each if each is LINEAR else _partly(each, shares[next(turn)]))
    return Architecture(architecture.sizes, bends[0], bends[-1], architecture.biased).network(
        layers
    )


def _partly(activation: Activation, share: float) -> Activation:
    return Activation(
        activation.label,
        apply=lambda z: (1 - share) * z + share * activation.apply(z),
        slope=lambda z, a: 1 - share + share * activation.slope(z, activation.apply(z)),
        signed=True,
    )
