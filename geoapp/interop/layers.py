"""The kinds of layer that only an imported model has. None of them brings weights of a new kind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.embedding import Embedding, by_point
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Weights


@dataclass(frozen=True)
class Lookup(Embedding):
    """An embedding that picks columns by index, as it may have too many for one-hot vectors."""

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        (E,) = weights
        indices = a.reshape(*a.shape[:-2], 1, -1).astype(int).clip(0, self.n_letters - 1)
        places = indices + np.arange(0, E.size, self.n_letters).reshape(*E.shape[:-1], 1)

        def backward(delta: Array) -> tuple[Array, tuple[Array]]:
            """Add each entry of δ at the place in E that it came from."""
            by_E = np.bincount(places.ravel(), delta.ravel(), E.size)
            return np.zeros_like(a, E.dtype), (by_E.astype(E.dtype).reshape(E.shape),)

        return by_point(E.take(places), a), backward


@dataclass(frozen=True)
class Times(LayerKind):
    """Every number is multiplied by one fixed factor, and then has a fixed shift added."""

    factor: float
    shift: float

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        return a * self.factor + self.shift, lambda by_output: (by_output * self.factor, ())

    def source(self) -> ExportedCode:
        formula = f"a * {self.factor}" + f" + {self.shift}" * bool(self.shift)
        return ExportedCode((f"a = {formula}",), f"Apply(lambda a: {formula})")


@dataclass(frozen=True)
class Permutation(LayerKind):
    """A point's axes are put in another order, such as its channels before its rows."""

    shape: tuple[int, ...]
    axes: tuple[int, ...]  # Counted from 1, since axis 0 is the batch's.

    @cached_property
    def order(self) -> Array:
        return (
            np.arange(np.prod(self.shape)).reshape(1, *self.shape).transpose(0, *self.axes).ravel()
        )

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        return a[..., self.order, :], lambda delta: (delta[..., self.order.argsort(), :], ())

    def source(self) -> ExportedCode:
        shaped, axes = f"a.reshape{(-1, *self.shape)}", (0, *self.axes)
        line = f"a = {shaped}.transpose{axes}.reshape(len(a), -1)"
        return ExportedCode((line,), f"Apply(lambda a: {shaped}.permute{axes}.flatten(1))")


@dataclass(frozen=True)
class WithOne(LayerKind):
    """Each token gets a last entry of 1, so that the last column of the next matrix is a bias."""

    length: int

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        n = a.shape[-2]
        longer = np.zeros_like(a, shape=(*a.shape[:-2], n + self.length, a.shape[-1]))
        longer[..., :n, :], longer[..., n:, :] = a, 1
        return longer, lambda by_output: (by_output[..., :n, :], ())

    def n_outputs(self, n_inputs: int) -> int:
        return n_inputs + self.length

    def source(self) -> ExportedCode:
        line = f"a = np.hstack([a, np.ones((len(a), {self.length}))])"
        return ExportedCode((line,), "nn.ConstantPad1d((0, 1), 1.0)")


@dataclass(frozen=True)
class OneToken(LayerKind):
    """The token in one place stands for the whole sequence."""

    length: int
    place: int

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        rows = np.s_[..., self.place :: self.length, :]

        def backward(by_output: Array) -> tuple[Array, tuple[()]]:
            by_input = np.zeros_like(by_output, shape=(*by_output.shape[:-2], *a.shape[-2:]))
            by_input[rows] = by_output
            return by_input, ()

        return a[rows].copy(), backward

    def n_outputs(self, n_inputs: int) -> int:
        return n_inputs // self.length

    def source(self) -> ExportedCode:
        line = f"a = a[:, {self.place}::{self.length}]"
        return ExportedCode((line,), f"Apply(lambda a: a[:, {self.place}])")
