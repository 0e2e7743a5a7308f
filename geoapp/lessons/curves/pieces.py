"""The straight pieces that a ReLU network's output is made of, found exactly, layer by layer."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.network import Network

PIECEWISE = ("relu", "leaky_relu", "linear")
MOST = 2000  # Three layers that fold as often as they can would make a quarter of a million.
SAME_PLACE, SAME_SLOPE = 1e-7, 1e-7


@dataclass(frozen=True, eq=False)
class Pieces:
    """The straight pieces of one layer. Between two knots, every one of its units is straight."""

    knots: Array  # From −1 to 1, or only part of the way if there are more than MOST.

    @property
    def count(self) -> int:
        return len(self.knots) - 1

    def __str__(self) -> str:
        return f"{'over ' * bool(self.knots[-1] < 1)}{self.count:,} piece{'s' * (self.count > 1)}"


@lru_cache(maxsize=4)
def pieces(network: Network) -> list[Pieces]:
    """Return the straight pieces of each hidden layer, and then those of the output."""
    knots = np.array([-1.0, 1.0])
    for k in range(len(network.layers) - 1):
        # This layer's sums are straight between the knots so far, and each bends where it is 0.
        z = network.forward(knots[:, None]).Z[k]
        piece, unit = np.nonzero(z[:-1] * z[1:] < 0)
        before, after = z[piece, unit], z[piece + 1, unit]
        crossings = knots[piece] + np.diff(knots)[piece] * before / (before - after)
        crossings = crossings[crossings < knots[-1] - SAME_PLACE]
        knots = np.sort(np.concatenate([knots, crossings]))
        knots = knots[np.diff(knots, prepend=-2) > SAME_PLACE][: MOST + 1]
    return [Pieces(_bending(knots, A)) for A in network.forward(knots[:, None]).A[1:]]


def _bending(knots: Array, values: Array) -> Array:
    """Return the two ends, and the knots at which the values really bend.

    A kink does not show if its unit has no weight, or if those that it feeds are off.
    """
    slopes = np.diff(values, axis=0) / np.diff(knots)[:, None]
    bends = np.abs(np.diff(slopes, axis=0)).max(axis=1) > SAME_SLOPE * max(np.abs(slopes).max(), 1)
    return knots[np.concatenate([[True], bends, [True]])]
