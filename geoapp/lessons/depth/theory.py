"""The sizes that the signals would have at the start, if the layers were very wide.

A unit then adds up many random terms, so its sum z is normal. If its inputs have the mean square m,
its variance is q = gain² · m. Its output has the mean square E[φ(z)²], which is the next m. Going
back, the δs' mean square is multiplied by gain² · E[φ′(z)²]. For ReLU, both factors are gain²/2.
"""

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import ACTIVATIONS, sigmoid
from geoapp.nn.layers.normalisation import EPSILON

from .stack import Design

NODES = np.linspace(-5, 5, 120)  # Values of a standard normal number, and the chance of each.
CHANCES = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
N_RADII = 20  # Only a point's distance from the origin matters, so a few stand for all.


def predicted_sizes(design: Design, X: Array) -> tuple[Array, Array]:
    """Return the theory's values for `Signals.forward` and `Signals.backward`.

    Batch normalisation has none for the δs. It divides each unit's δ by that unit's own spread, so
    the unit that happens to vary least decides their size, however wide the layer is.
    """
    function = ACTIVATIONS[design.activation]
    square = np.sort((X**2).mean(axis=1)).reshape(N_RADII, -1).mean(axis=1)
    q, squares, factors = np.zeros_like(square), [square], []
    for layer in range(1, design.depth + 1):
        q = design.residual * q + design.gain_of(layer) ** 2 * square
        divisor = np.ones_like(q) if design.normalization == "none" else q + EPSILON
        z = np.sqrt(q / divisor)[:, None] * NODES
        a = function.apply(z)
        square, slope = a**2 @ CHANCES, np.broadcast_to(function.slope(z, a), z.shape)
        direct = design.residual and layer < design.depth
        squares.append(square)
        factors.append(direct + design.gain_of(layer + 1) ** 2 * (slope**2 @ CHANCES) / divisor)

    # The output's δ is y − t, with either target as likely. One row shares it among a layer.
    error = sigmoid(design.gain * np.sqrt(square)[:, None] * NODES) ** 2 @ CHANCES
    factors[-1] = factors[-1] / design.width
    deltas = np.cumprod([error, *reversed(factors)], axis=0)[::-1]
    backward = np.empty(0) if design.normalization == "batch" else np.sqrt(deltas.mean(axis=1))
    return np.sqrt(np.mean(squares, axis=1)), backward
