"""Attention: a layer whose rows and columns are made by its input.

Each token x makes a query q = Qx, a key k = Kx and a value v = Vx. A key is a row, which asks
whether a query is on its side. A value is a column, which is added in the share that its key won:

    s_j = k_j · q / √d,    α = softmax(s),    y = Σ_j α_j v_j.

Several heads do this side by side, each with d of the rows of Q, K and V.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import SOFTMAX
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes, Weights
from geoapp.nn.layers.tokens import by_point, by_token
from geoapp.nn.randomness import uniform


class Heads(NamedTuple):
    """What the heads computed. Each array has the leading axes (..., n_points, n_heads)."""

    q: Array  # (d, length), with a column for each token. So have k, v and y.
    k: Array
    v: Array
    s: Array  # (length, length): s[i, j] is the score that key j gives query i.
    alpha: Array  # (length, length): row i has the shares in which token i adds the values.
    y: Array


@dataclass(frozen=True)
class Attention(LayerKind):
    length: int  # The tokens of one point.
    n_in: int  # The numbers of one token.
    d: int
    n_heads: int = 1
    causal: bool = False  # Whether a token is kept from seeing those after it.
    scaled: bool = True  # Whether the scores are divided by √d.
    spread: float = 0.2  # The weights start from U(−spread, spread).

    def heads(self, weights: Weights, a: Array) -> Heads:
        x = by_token(a, self.length)
        q, k, v = (self._apart(W @ x) for W in weights)
        s = q.mT @ k * self.scale
        if self.causal:  # A score of −∞ gets no share.
            s = s + np.triu(np.full((self.length, self.length), -np.inf, s.dtype), 1)
        alpha = SOFTMAX.apply(s)
        return Heads(q, k, v, s, alpha, v @ alpha.mT)

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        (Q, K, V), x = weights, by_token(a, self.length)
        q, k, v, s, alpha, y = self.heads(weights, a)

        def backward(delta: Array) -> tuple[Array, tuple[Array, ...]]:
            """Go back through the sum, the softmax, the scores and the three matrices."""
            by_y = self._apart(by_token(delta, self.length))
            by_s = SOFTMAX.pull_back(s, alpha, by_y.mT @ v) * self.scale
            by_q, by_k, by_v = map(self._together, (k @ by_s.mT, q @ by_s, by_y @ alpha))
            by_x = Q.mT @ by_q + K.mT @ by_k + V.mT @ by_v
            return by_point(by_x, self.length), (by_q @ x.mT, by_k @ x.mT, by_v @ x.mT)

        return by_point(self._together(y), self.length), backward

    @property
    def scale(self) -> float:
        return float(self.d**-0.5) if self.scaled else 1.0

    def _apart(self, columns: Array) -> Array:
        """Turn a column for each token into a (d, length) matrix for each point and head."""
        split = columns.reshape(*columns.shape[:-2], self.n_heads, self.d, self.length, -1)
        return np.moveaxis(split, -1, -4).copy()  # Each small matrix now lies together in memory.

    def _together(self, matrices: Array) -> Array:
        return np.moveaxis(matrices, -4, -1).reshape(
            *matrices.shape[:-4], self.n_heads * self.d, -1
        )

    @cached_property
    def shapes(self) -> Shapes:
        return dict.fromkeys("QKV", (self.n_heads * self.d, self.n_in))

    def n_outputs(self, n_inputs: int) -> int:
        return self.n_heads * self.d * self.length

    def start(self, seed: int, k: int) -> tuple[Array, ...]:
        return tuple(
            uniform(seed, f"{name}{k}", *shape, low=-self.spread, high=self.spread)
            for name, shape in self.shapes.items()
        )

    def source(self) -> ExportedCode:
        n, future = self.length, f"s = np.where(np.tri({self.length}), s, -np.inf)"
        lines = (
            f"x = a.reshape(len(a), -1, {n})  # A column for each token.",
            "q, k, v = {Q} @ x, {K} @ x, {V} @ x",
            f"q, k, v = (each.reshape(len(a), -1, {self.d}, {n}) for each in (q, k, v))",
            "s = q.swapaxes(2, 3) @ k" + f" / np.sqrt({self.d})" * self.scaled,
            *[future] * self.causal,
            "alpha = np.exp(s - s.max(3, keepdims=True))",
            "alpha = alpha / alpha.sum(3, keepdims=True)",
            "a = (v @ alpha.swapaxes(2, 3)).reshape(len(a), -1)",
        )
        sizes = f"{self.n_in}, {self.d}, {self.n_heads}"
        module = f"Attention({sizes}, causal={self.causal}, scaled={self.scaled})"
        return ExportedCode(lines, module, ("Q.weight", "K.weight", "V.weight"))
