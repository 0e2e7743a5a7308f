"""The bend that follows a layer's sums: a = φ(z), for an activation function φ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import LINEAR, Activation
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Weights
from geoapp.nn.symbols import source_of


@dataclass(frozen=True)
class Bend(LayerKind):
    function: Activation
    on: tuple[bool, ...] = ()  # If it is given, the units that are not on always give 0.

    def forward(self, weights: Weights, z: Array, passage: Passage) -> tuple[Array, Backward]:
        a = self.activation.apply(z.mT).mT  # An activation takes a row for each point.

        def backward(by_a: Array) -> tuple[Array, tuple[()]]:
            """Return δ = φ′(z) · ∂E/∂a."""
            return self.activation.pull_back(z.mT, a.mT, by_a.mT).mT, ()

        return a, backward

    @cached_property
    def activation(self) -> Activation:
        return self.function.gated(np.array(self.on)) if self.on else self.function

    def source(self) -> ExportedCode:
        apply, gate = self.function.apply, [int(is_on) for is_on in self.on]
        if self.function.numpy:
            return ExportedCode(self.function.numpy, self.function.torch)
        line = f"a = {source_of(apply, 'np', 'a')}"
        module = self.function.torch or f"Apply(lambda z: {source_of(apply, 'torch', 'z')})"
        if gate:
            switched = f"nn.Sequential({module}, Apply(lambda a: a * torch.tensor({gate})))"
            return ExportedCode((line, f"a = a * {gate}  # Some units are off."), switched)
        return ExportedCode((), "") if self.function is LINEAR else ExportedCode((line,), module)
