"""What passes through each layer: the activations going forward, and the δs coming back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.analysis.symptoms import is_dead, is_saturated
from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.nn.activations import Activation
from geoapp.nn.layers.kind import Passage
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Network

from .stack import IN_TRAINING, Design

LARGEST = 1e150  # Its square is still a float. Only weights that were blown up get this far.
SHARPENINGS = 3  # Rounds of the search for a cloud's two widest directions.


@dataclass(frozen=True, eq=False)
class Signals:
    """The numbers in all hidden layers, each array with the shape (depth, width, n_points)."""

    function: Activation
    X: Array  # (n_points, 2)
    Z: Array  # What the activation function is given.
    A: Array
    deltas: Array  # Of each point's own loss, by the layer's sums.
    output: Array  # The output's z, y and δ, with the shape (3, n_points).

    @cached_property
    def forward(self) -> Array:
        """The size of the inputs, and then of each layer's activations."""
        return np.append(size(self.X), size(self.A))

    @cached_property
    def backward(self) -> Array:
        """The size of each layer's δs, and then of the output's."""
        return np.append(size(self.deltas), size(self.output[2:]))

    def dead(self, layer: int) -> Array:
        """Mark the dead units of a hidden layer, which is counted from 1."""
        return is_dead(self.function, self.Z[layer - 1].T, self.A[layer - 1].T)

    def saturated(self, layer: int) -> Array:
        return is_saturated(self.function, self.Z[layer - 1].T, self.A[layer - 1].T)

    def saturated_share(self, layer: int) -> float:
        """Return the share of a layer's activations, of all units and points, on a flat end."""
        Z, A = (values[layer - 1].reshape(1, -1) for values in (self.Z, self.A))
        return float(is_saturated(self.function, Z, A).mean())

    def clouds(self, rows: Array) -> tuple[Array, Array]:
        """Return these points as each layer has them, seen along its two widest directions.

        Each cloud (n_points, 2) has size 1, and is turned to lie like the inputs. The second array
        has its true spread about its centre, as a multiple of the inputs' spread.
        """
        X, A = self.X[rows] - self.X[rows].mean(axis=0), self.A[..., rows].mT
        A = A - A[:, :1]  # First, so that equal points give exactly 0.
        A -= A.mean(axis=1, keepdims=True)
        spreads = size(A)
        A /= np.where(spreads, spreads, 1)[:, None, None]
        seen = X
        for _ in range(SHARPENINGS):  # The power method, for two directions at once.
            seen = A @ np.linalg.qr(A.mT @ seen).Q
        left, _, right = np.linalg.svd(seen.mT @ X)
        seen = np.concatenate([X[None], seen @ (left @ right)])
        seen /= np.maximum(size(seen), 1 / LARGEST)[:, None, None]
        return seen, np.append(1, spreads / size(X))


def size(values: Array) -> Array:
    """Return the root mean square over the last two axes."""
    squares = np.einsum("...ij,...ij->...", values, values)
    return np.asarray(np.sqrt(squares / (values.shape[-2] * values.shape[-1])))


def signals_in(network: Network, design: Design, data: Data) -> Signals:
    """Return what a training step on all the points would see.

    So batch normalisation uses these points' own mean and variance, and not its running averages.
    """
    architecture, stride = network.architecture, design.stride
    passage = Passage(network.layers, IN_TRAINING)
    with np.errstate(all="ignore"):
        z, go_back = passage.through(architecture.chain, data.X.T)
        y = architecture.output.apply(z)
        go_back(CROSS_ENTROPY.delta(z.T, y.T, data.T, architecture.output).T)
        Z = np.array(passage.outputs[stride - 1 : -1 : stride])
        if design.residual and stride == 1:  # Each matrix gave only a change to the sums.
            Z = Z.cumsum(axis=0)
    A, deltas = np.array(passage.inputs[stride::stride]), np.array(passage.deltas[:-1:stride])
    output = np.concatenate([z, y, passage.deltas[-1]])
    return Signals(architecture.hidden, data.X, *map(_bounded, (Z, A, deltas, output)))


def _bounded(values: Array) -> Array:
    if values.max() < LARGEST and values.min() > -LARGEST:
        return values
    return np.asarray(np.nan_to_num(values, nan=LARGEST).clip(-LARGEST, LARGEST))
