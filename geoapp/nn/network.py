"""A network: a list of layers, and one vector θ that holds all their weights.

Points are the rows of X, as they are in a table. Any leading axes on θ hold a stack of networks.
"""

import math
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.activations import LINEAR, Activation
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense, Layer
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.kind import LayerKind, Passage, TrainingStep, Weights, unfolded
from geoapp.nn.losses import Loss

__all__ = ["Architecture", "Gradient", "Layer", "Network", "Trace"]

CACHED = 500_000  # The numbers in one layer's outputs that a processor's cache can hold, roughly.


class Trace(NamedTuple):
    """What a forward pass computed in each layer that has weights, with a row for each point."""

    Z: list[Array]  # Z[k] comes out of layer k, before any bend.
    A: list[Array]  # A[k] goes into layer k, and the last entry is the output Y.


class Gradient(NamedTuple):
    """What a backward pass computed."""

    by_theta: Array  # Of the mean loss.
    deltas: list[Array]  # Of each point's own loss, by each entry of the trace's Z.
    by_input: Array  # Of each point's own loss.
    statistics: list[tuple[Array, Array]]  # In training: running averages, and their next values.


class Architecture:
    """A network's layers, without their numbers.

    The list begins with the number of inputs. After that, a number stands for a dense layer of so
    many units, followed by the `hidden` activation unless it is the last. Any other kind of layer
    stands for itself. `output` is applied at the end.

    Layers are numbered by those that have weights, so a bend or a dropout has no number.
    """

    def __init__(
        self,
        layers: Sequence[Any],
        hidden: Activation = LINEAR,
        output: Activation = LINEAR,
        biased: bool = True,
        off: tuple[tuple[int, int], ...] = (),  # (k, j): unit j of layer k always gives 0.
        dtype: type[np.floating] = np.float64,
    ) -> None:
        self.hidden, self.output, self.biased, self.off = hidden, output, biased, off
        self.n_inputs, self.dtype = layers[0], dtype
        chain: list[LayerKind] = []
        width, k = self.n_inputs, 0
        for place, entry in enumerate(layers[1:], start=2):
            layer = entry if isinstance(entry, LayerKind) else Dense(width, entry, biased)
            chain.append(layer)
            width = layer.n_outputs(width)
            if layer is not entry and place < len(layers):
                on = tuple((k, j) not in off for j in range(width))
                chain.append(Bend(hidden, () if all(on) else on))
                k += 1
        self.chain = tuple(chain)
        self.weighted = tuple(layer for layer in unfolded(chain) if layer.shapes)
        self._hash = hash((self.n_inputs, self.chain, output, dtype))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Architecture) and all(
            getattr(self, name) == getattr(other, name)
            for name in ("n_inputs", "chain", "output", "dtype")
        )

    @cached_property
    def is_perceptron(self) -> bool:
        """Whether this is a plain chain of dense layers, which a diagram of units can show."""
        return all(isinstance(layer, Dense | Bend | Dropout) for layer in self.chain)

    def is_dense(self, k: int) -> bool:
        """Return whether each weight of layer k joins one of its inputs to one of its units."""
        return isinstance(self.weighted[k], Dense)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many numbers go into each layer, and how many come out at the end."""
        sizes, width = [], self.n_inputs
        for layer in unfolded(self.chain):
            sizes += [width] if layer.shapes else []
            width = layer.n_outputs(width)
        return (*sizes, width)

    @cached_property
    def widest(self) -> int:
        """The most numbers that any layer gives for one point."""
        layers = unfolded(self.chain)
        return max(accumulate(layers, lambda n, layer: layer.n_outputs(n), initial=self.n_inputs))

    @cached_property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each layer's first array. For a dense layer, that is W's (n_out, n_in)."""
        return tuple(next(iter(layer.shapes.values())) for layer in self.weighted)

    @cached_property
    def bends(self) -> tuple[Bend, ...]:
        """The bend that follows each layer. It is linear where there is none."""
        bends: list[Bend] = []
        for layer in (*unfolded(self.chain), Bend(self.output)):
            if layer.shapes:
                bends.append(Bend(LINEAR))
            elif isinstance(layer, Bend) and bends[-1:] == [Bend(LINEAR)]:
                bends[-1] = layer
        return tuple(bends)

    @cached_property
    def activations(self) -> tuple[Activation, ...]:
        """The function of each of those bends, which gives 0 for a unit that is off."""
        return tuple(bend.activation for bend in self.bends)

    @cached_property
    def n_weights(self) -> int:
        """The length of θ."""
        return sum(math.prod(shape) for layer in self.weighted for shape in layer.shapes.values())

    @cached_property
    def is_weight(self) -> Array:
        """A mask of the entries of θ that lie in a matrix. Penalties leave the others alone."""
        marks = np.zeros(self.n_weights, bool)
        for weights in self.split(marks):
            for array in weights:
                array[...] = array.ndim == 2
        return frozen(marks)

    def split(self, theta: Array) -> tuple[Weights, ...]:
        """Return views of θ as each layer's named arrays. A matrix lies there row by row."""
        layers, end = [], 0
        for layer in self.weighted:
            arrays = []
            for shape in layer.shapes.values():
                start, end = end, end + math.prod(shape)
                arrays.append(theta[..., start:end].reshape(*theta.shape[:-1], *shape))
            layers.append(_named(*layer.shapes)(*arrays))
        return tuple(layers)

    def place(self, k: int, name: str, index: tuple[int, ...]) -> int:
        """Return where in θ a weight lies, given its layer, its array's name and its index."""
        return int(getattr(self._places[k], name)[index])

    @cached_property
    def _places(self) -> tuple[Weights, ...]:
        return self.split(np.arange(self.n_weights, dtype=np.int32))

    def start(self, seed: int) -> list[Weights]:
        """Return the usual starting weights for this seed."""
        return [layer.start(seed, k) for k, layer in enumerate(self.weighted)]

    def network(self, layers: Sequence[Weights]) -> "Network":
        """Return the network that has these weights."""
        arrays = [array.ravel() for weights in layers for array in weights]
        return Network(self, frozen(np.concatenate(arrays, dtype=self.dtype)))


@cache
def _named(*names: str) -> Any:
    return Layer if names == Layer._fields else namedtuple("Weights", names)  # type: ignore[misc]


@dataclass(frozen=True, eq=False)
class Network:
    """An architecture with its weights, all in one vector θ so that one subtraction moves them."""

    architecture: Architecture
    theta: Array

    @cached_property
    def layers(self) -> tuple[Weights, ...]:
        """Each layer's weights, such as (W, b), as views of θ."""
        return self.architecture.split(self.theta)

    def __call__(self, X: Array) -> Array:
        """Return the outputs for each row of X, with the shape (..., n_points, n_outputs)."""
        return self.ends(X)[1]

    def ends(self, X: Array) -> tuple[Array, Array]:
        """Return the last sums Z and the outputs Y. Many rows go faster in several parts."""
        X, most = np.asarray(X), max(CACHED // self.architecture.widest, 1)
        if X.shape[-2] <= most:
            Z, A = self.forward(X)
            return Z[-1], A[-1]
        parts = (self.ends(X[..., k : k + most, :]) for k in range(0, X.shape[-2], most))
        sums, outputs = zip(*parts, strict=True)
        return np.concatenate(sums, axis=-2), np.concatenate(outputs, axis=-2)

    def forward(self, X: Array) -> Trace:
        """Take each row of X through one layer after another."""
        passage = Passage(self.layers, back=False)
        z, _ = passage.through(self.architecture.chain, np.asarray(X).mT)
        Y = self.architecture.output.apply(z.mT)
        return Trace(
            [z.mT for z in (*passage.outputs[:-1], z)], [*(a.mT for a in passage.inputs), Y]
        )

    def backward(
        self, X: Array, T: Array, loss: Loss, training: TrainingStep | None = None
    ) -> Gradient:
        """Go forward to the loss, and then take its derivative back through the layers."""
        passage, output = Passage(self.layers, training), self.architecture.output
        z, go_back = passage.through(self.architecture.chain, X.mT)
        by_input = go_back(loss.delta(z.mT, output.apply(z.mT), T, output).mT)

        total = np.empty_like(self.theta)
        for places, found in zip(self.architecture.split(total), passage.gradients, strict=True):
            for place, derivative in zip(places, found, strict=True):
                place[...] = 0 if derivative is None else derivative
        deltas = [delta.mT for delta in passage.deltas]
        return Gradient(total / X.shape[-2], deltas, by_input.mT, passage.statistics)

    def loss(self, X: Array, T: Array, loss: Loss) -> Array:
        """Return the mean loss over the rows of X."""
        return loss.mean(*self.ends(X), T, self.architecture.output)

    def rough(self) -> "Network":
        """Return a twin in float32, which is enough for a picture, and three times as fast."""
        return Network(self.architecture, self.theta.astype(np.float32))

    def copy(self) -> "Network":
        """Return a twin whose weights may be edited in place."""
        return Network(self.architecture, self.theta.copy())
