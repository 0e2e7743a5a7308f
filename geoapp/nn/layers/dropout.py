"""Dropout: in training, each unit is silenced at random, so that none can lean on another."""

from dataclasses import dataclass

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, TrainingStep, Weights
from geoapp.nn.randomness import uniform_in_step


@dataclass(frozen=True)
class Dropout(LayerKind):
    rate: float  # The chance that a unit is dropped, for each point anew.

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        if not passage.training:
            return a, lambda by_output: (by_output, ())
        # The units that stay are made louder, so that on average the next layer gets the same.
        kept = self.kept(passage.training, len(passage.outputs), a.shape[-2:])
        gate = kept.astype(a.dtype) / (1 - self.rate)
        return a * gate, lambda by_output: (by_output * gate, ())

    def kept(self, training: TrainingStep, layer: int, shape: tuple[int, ...]) -> Array:
        """Mark the units of a layer that this step keeps, with a column for each point."""
        return uniform_in_step(training.seed, f"dropout {layer}", training.step, shape) >= self.rate

    def source(self) -> ExportedCode:
        return ExportedCode((), f"nn.Dropout({self.rate})")
