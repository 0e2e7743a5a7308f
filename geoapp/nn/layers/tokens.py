"""Layers for a point that is a sequence of tokens, each of which is a vector.

A point's column holds the first number of every token, then the second of every token, and so on.
The same memory can therefore be read as a column for each token.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.embedding import one_hot
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes, Weights
from geoapp.nn.randomness import uniform


def by_token(a: Array, length: int) -> Array:
    """Turn a column for each point into one for each token: (..., n, length × n_points)."""
    return a.reshape(*a.shape[:-2], -1, length * a.shape[-1])


def by_point(x: Array, length: int) -> Array:
    """Turn a column for each token into one for each point: (..., n × length, n_points)."""
    return x.reshape(*x.shape[:-2], x.shape[-2] * length, -1)


def for_each_token(length: int, lines: tuple[str, ...]) -> tuple[str, ...]:
    """Return exported numpy that applies these lines to a row for each token."""
    return (
        f"a = a.reshape(len(a), -1, {length}).swapaxes(1, 2).reshape(len(a) * {length}, -1)",
        *lines,
        f"a = a.reshape(-1, {length}, a.shape[1]).swapaxes(1, 2).reshape(len(a) // {length}, -1)",
    )


@dataclass(frozen=True)
class EachToken(LayerKind):
    """Another layer, which treats every token alone and in the same way."""

    length: int
    layer: LayerKind

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        output, back = self.layer.forward(weights, by_token(a, self.length), passage)

        def backward(delta: Array) -> tuple[Array, tuple[Array | None, ...]]:
            by_input, by_weights = back(by_token(delta, self.length))
            return by_point(by_input, self.length), by_weights

        return by_point(output, self.length), backward

    @property
    def shapes(self) -> Shapes:
        return self.layer.shapes

    @property
    def biased(self) -> bool:  # type: ignore[override]
        return self.layer.biased

    def n_outputs(self, n_inputs: int) -> int:
        return self.layer.n_outputs(n_inputs // self.length) * self.length

    def start(self, seed: int, k: int) -> tuple[Array, ...]:
        return self.layer.start(seed, k)

    def source(self) -> ExportedCode:
        lines, module, names = self.layer.source()
        return ExportedCode(for_each_token(self.length, lines), module, names)


@dataclass(frozen=True)
class Positions(LayerKind):
    """The token in place i gets column i of P added to it, so that order can be seen."""

    length: int
    n: int
    spread: float = 1.0  # P starts from U(−spread, spread).

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        (P,) = weights
        output = a + P.reshape(*P.shape[:-2], -1, 1)
        return output, lambda delta: (delta, (delta.sum(axis=-1).reshape(P.shape),))

    @cached_property
    def shapes(self) -> Shapes:
        return {"P": (self.n, self.length)}

    def start(self, seed: int, k: int) -> tuple[Array]:
        return (uniform(seed, f"P{k}", self.n, self.length, low=-self.spread, high=self.spread),)

    def source(self) -> ExportedCode:
        module = f"Positions({self.length}, {self.n})"
        return ExportedCode(("a = a + {P}.ravel()",), module, ("weight",))


@dataclass(frozen=True)
class OneHotParts(LayerKind):
    """Each token's index becomes one-hot vectors, end to end: one for each part, one for its place.

    A matrix that follows thus adds one of its columns for each. With `parts` of (4, 7), the token
    that has the parts i and j has the index 7i + j.
    """

    length: int
    parts: tuple[int, ...]
    placed: bool

    @property
    def n(self) -> int:
        return sum(self.parts) + self.length * self.placed

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """The 0s and 1s that each index gives, as columns, and those that each place gives."""
        each = np.indices(self.parts).reshape(len(self.parts), -1)
        ones = np.vstack([np.eye(n)[:, part] for n, part in zip(self.parts, each, strict=True)])
        return np.eye(self.n, len(ones)) @ ones, np.eye(self.n, self.length, -len(ones))

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        dtype = passage.weights[0][0].dtype
        tokens, places = (table.astype(dtype) for table in self._tables)
        x = by_point(tokens @ one_hot(a, tokens.shape[1], dtype), self.length)
        return x + places.reshape(-1, 1), lambda by_output: (np.zeros_like(a, dtype), ())

    def n_outputs(self, n_inputs: int) -> int:
        return self.n * self.length

    def source(self) -> ExportedCode:
        parts, n = self.parts, self.length
        places = f"a = np.hstack([a, np.tile(np.eye({n}).ravel(), (len(a), 1))])"
        lines = (
            f"parts = zip({parts}, np.unravel_index(a.astype(int), {parts}))",
            "a = np.hstack([np.eye(n)[part].swapaxes(1, 2) for n, part in parts])",
            "a = a.reshape(len(a), -1)",
            *[places] * self.placed,
        )
        return ExportedCode(lines, f"OneHotParts({parts}, placed={self.placed})")
