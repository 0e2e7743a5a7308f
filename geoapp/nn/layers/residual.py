"""The residual block, a + f(a). Its layers learn only a change, which can begin as nothing."""

from dataclasses import dataclass

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, LayerKind, Passage, Weights


@dataclass(frozen=True)
class Residual(LayerKind):
    inside: tuple[LayerKind, ...] = ()  # They make f, which gives as many numbers as it takes.

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        change, go_back = passage.through(self.inside, a)

        def backward(by_output: Array) -> tuple[Array, tuple[()]]:
            """Return the sum of the derivatives along both paths, the direct one and through f."""
            return by_output + go_back(by_output), ()

        return a + change, backward
