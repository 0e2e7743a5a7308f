"""The dense layer, z = Wa + b. A row of W is a unit, and a column is where an input goes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes
from geoapp.nn.randomness import uniform


class Layer(NamedTuple):
    """The weights of a dense layer."""

    W: Array  # (n_out, n_in)
    b: Array  # (n_out,)


@dataclass(frozen=True)
class Dense(LayerKind):
    n_in: int
    n_out: int
    biased: bool = True  # Without biases, b stays at zero.

    def forward(self, weights: Layer, a: Array, passage: Passage) -> tuple[Array, Backward]:
        W, b = weights
        z = W @ a + b[..., None]

        def backward(delta: Array) -> tuple[Array, tuple[Array, Array | None]]:
            """Given δ = ∂E/∂z, return ∂E/∂a = Wᵀδ, ∂E/∂W = δaᵀ and ∂E/∂b = δ.

            The last two are summed over the points.
            """
            return W.mT @ delta, (delta @ a.mT, delta.sum(axis=-1) if self.biased else None)

        return z, backward

    @cached_property
    def shapes(self) -> Shapes:
        return {"W": (self.n_out, self.n_in), "b": (self.n_out,)}

    def n_outputs(self, n_inputs: int) -> int:
        return self.n_out

    def start(self, seed: int, k: int) -> Layer:
        return random_layer(seed, k, (self.n_out, self.n_in), self.n_in**-0.5, 0.1 * self.biased)

    def source(self) -> ExportedCode:
        module = f"nn.Linear({self.n_in}, {self.n_out}{'' if self.biased else ', bias=False'})"
        return ExportedCode(
            ("a = a @ {W}.T + {b}",), module, ("weight", "bias" if self.biased else None)
        )


def random_layer(seed: int, k: int, shape: tuple[int, ...], W: float, b: float) -> Layer:
    """Return layer k, with weights from U(−W, W) and biases from U(−b, b)."""
    return Layer(
        uniform(seed, f"W{k}", *shape, low=-W, high=W),
        uniform(seed, f"b{k}", shape[0], low=-b, high=b) + 0.0,  # Turns −0 into 0.
    )
