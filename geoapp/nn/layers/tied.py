"""An encoder and a decoder with tied weights, z = WᵀWa + b: one matrix is used twice."""

from dataclasses import dataclass
from functools import cached_property

from geoapp.arrays import Array
from geoapp.nn.layers.dense import Layer
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes
from geoapp.nn.randomness import uniform


@dataclass(frozen=True)
class Tied(LayerKind):
    n_in: int
    n_code: int

    def forward(self, weights: Layer, a: Array, passage: Passage) -> tuple[Array, Backward]:
        W, b = weights
        code = W @ a
        z = W.mT @ code + b[..., None]

        def backward(delta: Array) -> tuple[Array, tuple[Array, Array]]:
            """Return the derivatives. That by W has a term for each use of it."""
            by_code = W @ delta
            return W.mT @ by_code, (by_code @ a.mT + code @ delta.mT, delta.sum(axis=-1))

        return z, backward

    @cached_property
    def shapes(self) -> Shapes:
        return {"W": (self.n_code, self.n_in), "b": (self.n_in,)}

    def start(self, seed: int, k: int) -> Layer:
        reach = self.n_in**-0.5
        W = uniform(seed, f"W{k}", self.n_code, self.n_in, low=-reach, high=reach)
        return Layer(W, uniform(seed, f"b{k}", self.n_in, high=0.1))

    def source(self) -> ExportedCode:
        module = f"Tied({self.n_in}, {self.n_code})"
        return ExportedCode(("a = a @ {W}.T @ {W} + {b}",), module, ("W", "b"))
