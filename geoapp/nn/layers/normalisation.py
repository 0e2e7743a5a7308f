"""Normalisation: numbers are brought to mean 0 and spread 1, then given a gain and a bias b.

Layer normalisation takes the mean over one point's units. Batch normalisation takes it over one
unit's points.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes, Weights
from geoapp.nn.layers.maps import Maps

UNITS, POINTS = -2, -1  # The two axes of a batch.
EPSILON = 1e-5  # Added to a variance, which may be zero.
MOMENTUM = 0.1  # The share of a running average that each batch replaces.


def standardise(
    a: Array, axis: int, epsilon: float
) -> tuple[Array, Array, Array, Callable[[Array], Array]]:
    """Return â = (a − μ)/σ along an axis, with μ, σ² and the rule that takes a derivative back."""

    def mean(values: Array) -> Array:
        return values.sum(axis=axis, keepdims=True) / a.shape[axis]

    centre = mean(a)
    centred = a - centre
    variance = mean(centred * centred)
    spread = np.sqrt(variance + epsilon)
    unit = centred / spread

    def backward(by_unit: Array) -> Array:
        """Turn a derivative by â into one by a, less the shift and stretch that â ignores."""
        return (by_unit - mean(by_unit) - unit * mean(by_unit * unit)) / spread

    return unit, centre, variance, backward


@dataclass(frozen=True)
class LayerNorm(LayerKind):
    n: int
    epsilon: float = EPSILON

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        gain, b = weights.gain[..., None], weights.b[..., None]
        unit, _, _, back = standardise(a, UNITS, self.epsilon)

        def backward(delta: Array) -> tuple[Array, tuple[Array, ...]]:
            return back(gain * delta), ((delta * unit).sum(axis=POINTS), delta.sum(axis=POINTS))

        return gain * unit + b, backward

    @property
    def shapes(self) -> Shapes:
        return dict.fromkeys(("gain", "b"), (self.n,))

    def start(self, seed: int, k: int) -> tuple[Array, ...]:
        return np.ones(self.n), np.zeros(self.n)

    def source(self) -> ExportedCode:
        lines = (
            "a = a - a.mean(1, keepdims=True)",
            f"a = {{gain}} * a / np.sqrt(a.var(1, keepdims=True) + {self.epsilon}) + {{b}}",
        )
        return ExportedCode(lines, f"nn.LayerNorm({self.n}, {self.epsilon})", ("weight", "bias"))


@dataclass(frozen=True)
class BatchNorm(LayerKind):
    """Batch normalisation. Outside training, running averages stand in for μ and σ²."""

    n: int
    epsilon: float = EPSILON
    image: Maps | None = None  # If there is one, n counts its maps, and each pixel is as a point.

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        gain, b, usual_mean, usual_variance = (each[..., None] for each in weights)
        n_units, a = a.shape[UNITS], _in_rows(a, self.n)
        n_points = a.shape[POINTS]
        if passage.training and n_points > 1:  # A single point has no spread.
            unit, mean, variance, back = standardise(a, POINTS, self.epsilon)
            unbiased = variance * (n_points / (n_points - 1))
            for usual, now in (usual_mean, mean), (usual_variance, unbiased):
                passage.statistics.append((usual, usual + MOMENTUM * (now - usual)))
        else:
            spread = np.sqrt(np.maximum(usual_variance, 0) + self.epsilon)
            unit, back = (a - usual_mean) / spread, lambda by_unit: by_unit / spread

        def backward(delta: Array) -> tuple[Array, tuple[Array | None, ...]]:
            delta = _in_rows(delta, self.n)
            by_gain, by_b = (delta * unit).sum(axis=POINTS), delta.sum(axis=POINTS)
            return _in_rows(back(gain * delta), n_units), (by_gain, by_b, None, None)

        return _in_rows(gain * unit + b, n_units), backward

    @property
    def shapes(self) -> Shapes:
        return dict.fromkeys(("gain", "b", "mean", "variance"), (self.n,))

    def start(self, seed: int, k: int) -> tuple[Array, ...]:
        return np.ones(self.n), np.zeros(self.n), np.zeros(self.n), np.ones(self.n)

    def source(self) -> ExportedCode:
        line = f"a = {{gain}} * (a - {{mean}}) / np.sqrt({{variance}} + {self.epsilon}) + {{b}}"
        names = ("weight", "bias", "running_mean", "running_var")
        if not self.image:
            return ExportedCode((line,), f"nn.BatchNorm1d({self.n}, {self.epsilon})", names)
        lines = f"a = a.reshape(len(a), {self.n}, -1).mT", line, "a = a.mT.reshape(len(a), -1)"
        return ExportedCode(lines, f"nn.BatchNorm2d({self.n}, {self.epsilon})", names)


def _in_rows(a: Array, n_rows: int) -> Array:
    return a.reshape(*a.shape[:-2], n_rows, -1)
