"""The network: one forward pass and one backward pass, for every lesson.

A layer's matrix W has shape (n_out, n_in): a row is a unit, and a column is where an input goes.
Points are the rows of X. Any leading axes hold a stack of networks, which the same code serves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.activations import Activation
from geoapp.nn.losses import Loss

MANY_POINTS = 2048  # As in a heat map's grid.


class Layer(NamedTuple):
    W: Array  # (..., n_out, n_in)
    b: Array  # (..., n_out)


class Trace(NamedTuple):
    """What a forward pass computed, layer by layer."""

    Z: list[Array]  # Z[k] holds the weighted sums of layer k.
    A: list[Array]  # A[k] goes into layer k, and A[k + 1] comes out: A[0] is X, A[-1] is Y.


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]  # Inputs, each hidden layer, outputs.
    hidden: Activation
    output: Activation
    biased: bool = True  # Without biases, every b stays at zero.
    off: tuple[tuple[int, int], ...] = ()  # (k, j): unit j of layer k always gives 0.

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """(n_out, n_in) for each layer."""
        return tuple((n_out, n_in) for n_in, n_out in pairwise(self.sizes))

    @cached_property
    def activations(self) -> tuple[Activation, ...]:
        each = [self.hidden] * (len(self.shapes) - 1) + [self.output]
        for k in {k for k, _ in self.off}:
            gate = [(k, j) not in self.off for j in range(self.sizes[k + 1])]
            each[k] = each[k].gated(np.array(gate))
        return tuple(each)

    @cached_property
    def is_weight(self) -> Array:
        """Which entries of θ are weights, and not biases."""
        layers = [Layer(np.ones(shape), np.zeros(shape[0])) for shape in self.shapes]
        return frozen(self.network(layers).theta > 0)

    def split(self, theta: Array) -> tuple[Layer, ...]:
        """View a flat vector as layers: each W row by row, then its b."""
        layers, start = [], 0
        for n_out, n_in in self.shapes:
            middle = start + n_out * n_in
            W = theta[..., start:middle].reshape(*theta.shape[:-1], n_out, n_in)
            start = middle + n_out
            layers.append(Layer(W, theta[..., middle:start]))
        return tuple(layers)

    def network(self, layers: Sequence[Layer]) -> "Network":
        """The network with these weights."""
        theta = np.concatenate([part.ravel() for layer in layers for part in layer], dtype=float)
        return Network(self, frozen(theta))


@dataclass(frozen=True, eq=False)
class Network:
    """All weights and biases lie in one vector θ, so that one subtraction updates them all."""

    architecture: Architecture
    theta: Array

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        return self.architecture.split(self.theta)

    @cached_property
    def _steps(self) -> list[tuple[Array, Array, Activation]]:
        """Wᵀ and b as views that suit rows of points, made once since a batch is so little work."""
        pairs = zip(self.layers, self.architecture.activations, strict=True)
        return [(W.mT, b[..., None, :], activation) for (W, b), activation in pairs]

    @cached_property
    def _product(self) -> Callable[..., Array]:
        """A @ B, written into a third argument if there is one. `dot` takes half the time to call,
        which is most of what a small batch costs, but it knows nothing of stacks."""
        return np.ndarray.dot if self.theta.ndim == 1 else np.matmul

    def __call__(self, X: Array) -> Array:
        """The outputs for each row of X; shape (..., n_points, n_outputs)."""
        return self.forward(X).A[-1]

    def forward(self, X: Array) -> Trace:
        """a ← φ(Wa + b), one layer after another, for each row of X."""
        Z, A, a = [], [X], np.asarray(X)
        product = _by_units if len(a) > MANY_POINTS else self._product
        for W_transposed, b, activation in self._steps:
            z = product(a, W_transposed)
            z += b
            a = activation.apply(z)
            Z.append(z)
            A.append(a)
        return Trace(Z, A)

    def backward(self, X: Array, T: Array, loss: Loss, gradient: Sequence[Layer]) -> list[Array]:
        """Write into `gradient` the derivative of the loss, summed over the rows of X.

        δ is the derivative by a layer's weighted sums. Then ∂/∂W = δ aᵀ and ∂/∂b = δ, and
        the layer below has δ ← φ′(z) · Wᵀδ. Returns each layer's δ.
        """
        Z, A = self.forward(X)
        architecture, layers, product = self.architecture, self.layers, self._product
        delta = loss.delta(Z[-1], A[-1], T, architecture.output)
        deltas, ones = [delta] * len(Z), _ones(X.shape[-2])
        for k in range(len(Z) - 1, -1, -1):
            by_W, by_b = gradient[k]
            product(delta.mT, A[k], by_W)
            if architecture.biased:
                product(ones, delta, by_b)  # A bias is the weight of an input that is always 1.
            if k > 0:
                delta = deltas[k - 1] = product(delta, layers[k].W)
                delta *= architecture.activations[k - 1].slope(Z[k - 1], A[k])
        return deltas

    def loss(self, X: Array, T: Array, loss: Loss) -> Array:
        """The mean loss over the rows of X."""
        Z, A = self.forward(X)
        return loss.mean(Z[-1], A[-1], T, self.architecture.output)

    def rough(self) -> "Network":
        """A twin in float32, which is enough for a picture, and three times as fast."""
        return Network(self.architecture, self.theta.astype(np.float32))

    def copy(self) -> "Network":
        """A twin whose weights may be edited in place."""
        return Network(self.architecture, self.theta.copy())


def _by_units(a: Array, W_transposed: Array) -> Array:
    """The same product, stored unit after unit. numpy is slow along many short rows."""
    return (W_transposed.mT @ a.mT).mT


@lru_cache(maxsize=64)
def _ones(n: int) -> Array:
    return frozen(np.ones(n))
