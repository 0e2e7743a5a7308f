"""Layers whose inputs are letters. A one-hot vector x picks a column: Ex is the column of its 1.

An input is a letter's index, and `a` has a row for each position in the text.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes, Weights
from geoapp.nn.randomness import uniform


def one_hot(a: Array, n_letters: int, dtype: np.dtype) -> Array:
    """Return a one-hot column for each index in `a`; shape (..., n_letters, positions × points)."""
    indices = a.reshape(*a.shape[:-2], 1, -1)
    return (indices == np.arange(n_letters, dtype=a.dtype)[:, None]).astype(dtype)


def by_point(columns: Array, a: Array) -> Array:
    """Stack each point's columns into one, with the dimension first and the position second."""
    return columns.reshape(*columns.shape[:-2], -1, a.shape[-1])


@dataclass(frozen=True)
class OneHot(LayerKind):
    """Each letter becomes a 1 among zeros, so that the next layer has a column for each letter."""

    n_letters: int

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        x = one_hot(a, self.n_letters, passage.weights[0][0].dtype)
        return by_point(x, a), lambda by_output: (np.zeros_like(a, x.dtype), ())

    def n_outputs(self, n_inputs: int) -> int:
        return self.n_letters * n_inputs

    def source(self) -> ExportedCode:
        n = self.n_letters
        return ExportedCode(
            (f"a = np.eye({n})[a.astype(int)].swapaxes(1, 2).reshape(len(a), -1)",),
            f"OneHot({n})",
        )


@dataclass(frozen=True)
class Embedding(LayerKind):
    """Each letter becomes its column of E. All the positions share that one matrix."""

    n_letters: int
    dimensions: int
    spread: float = 1.0  # E starts from U(−spread, spread).

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        (E,) = weights
        x = one_hot(a, self.n_letters, E.dtype)

        def backward(delta: Array) -> tuple[Array, tuple[Array]]:
            """Return ∂loss/∂E = δxᵀ: each δ is added to the column that was picked.

            An index cannot be nudged, so nothing goes further back.
            """
            by_column = delta.reshape(*delta.shape[:-2], self.dimensions, -1)
            return np.zeros_like(a, E.dtype), (by_column @ x.mT,)

        return by_point(E @ x, a), backward

    @cached_property
    def shapes(self) -> Shapes:
        return {"E": (self.dimensions, self.n_letters)}

    def n_outputs(self, n_inputs: int) -> int:
        return self.dimensions * n_inputs

    def start(self, seed: int, k: int) -> tuple[Array]:
        return (uniform(seed, f"E{k}", *self.shapes["E"], low=-self.spread, high=self.spread),)

    def source(self) -> ExportedCode:
        return ExportedCode(
            ("a = {E}.T[a.astype(int)].swapaxes(1, 2).reshape(len(a), -1)",),
            f"nn.Embedding({self.n_letters}, {self.dimensions})",
            ("weight",),
        )
