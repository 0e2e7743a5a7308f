"""Noise: in training, some inputs are replaced at random, and the network must do without them."""

from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Weights
from geoapp.nn.randomness import uniform_in_step


@dataclass(frozen=True)
class Noise(LayerKind):
    rate: float  # The chance, above 0, that an input is replaced by a number from U(0, 1).

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        if not passage.training:
            return a, lambda by_output: (by_output, ())
        seed, step = passage.training
        draws = uniform_in_step(seed, "noise", step, a.shape[-2:]).astype(a.dtype)
        return self.spoil(a, draws), lambda by_output: (by_output * (draws >= self.rate), ())

    def spoil(self, a: Array, draws: Array) -> Array:
        """Return the inputs with noise, given a number from U(0, 1) for each.

        A draw that falls below the rate is uniform below it, so it also gives the new value.
        """
        return np.where(draws < self.rate, draws / self.rate, a)

    def source(self) -> ExportedCode:
        return ExportedCode((), "")
