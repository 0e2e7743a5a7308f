"""Converting points in the user's units into a network's inputs, by scales and features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.symbols import source_of


class Feature(NamedTuple):
    label: str
    compute: Callable[[Array, Array], Array]


# Under TensorFlow Playground's names, and in its order.
FEATURES = {
    "x": Feature("x₁", lambda x, y: x),
    "y": Feature("x₂", lambda x, y: y),
    "xSquared": Feature("x₁²", lambda x, y: x * x),
    "ySquared": Feature("x₂²", lambda x, y: y * y),
    "xTimesY": Feature("x₁x₂", lambda x, y: x * y),
    "sinX": Feature("sin x₁", lambda x, y: np.sin(x)),
    "sinY": Feature("sin x₂", lambda x, y: np.sin(y)),
}
PLAIN = ("x", "y")


class Scale(NamedTuple):
    """The scaling u ↦ (u − centre) / spread, for each column."""

    centre: Array
    spread: Array

    @classmethod
    def none(cls, n: int) -> "Scale":
        return cls(np.zeros(n), np.ones(n))

    @classmethod
    def standard(cls, values: Array) -> "Scale":
        """Return the scale to mean 0 and standard deviation 1. A constant column only moves."""
        spread = values.std(axis=0)
        varies = (np.ptp(values, axis=0) > 0) & (spread > 1e-30)
        return cls(values.mean(axis=0), np.where(varies, spread, 1.0))

    @classmethod
    def fitting(cls, values: Array, reach: float) -> "Scale":
        """Return the scale under which the values just fill [−reach, reach]."""
        low, high = values.min(axis=0), values.max(axis=0)
        return cls((low + high) / 2, np.where(high - low > 1e-30, high - low, 2.0) / (2 * reach))

    def apply(self, values: Array) -> Array:
        return (values - self.centre) / self.spread

    def undo(self, scaled: Array) -> Array:
        return scaled * self.spread + self.centre


@dataclass(frozen=True, eq=False)
class Encoding:
    """A map from points to a network's inputs: a scale, then any features of two inputs."""

    scale: Scale
    features: tuple[str, ...] | None

    @property
    def is_linear(self) -> bool:
        return self.features is None or set(self.features) <= set(PLAIN)

    def __call__(self, points: Array) -> Array:
        scaled = self.scale.apply(points)
        if self.features is None or self.features == PLAIN:
            return scaled
        return np.column_stack([FEATURES[name].compute(*scaled.T) for name in self.features])


class Coding(NamedTuple):
    """The way a column becomes inputs: as a number, or as a 0 or 1 for each category."""

    column: str
    labels: tuple[str, ...] = ()
    fill: float = 0.0  # For a gap: a number, or an index into the labels.

    @property
    def coded(self) -> range:
        """The indices of the labels that have a unit. Of two labels, only the second does."""
        return range(len(self.labels) == 2, len(self.labels))

    @property
    def names(self) -> list[str]:
        return [f"{self.column} = {self.labels[k]}" for k in self.coded] or [self.column]

    def __call__(self, values: Array) -> Array:
        filled = np.where(np.isnan(values), self.fill, values)[:, None]
        return (filled == np.array(self.coded)).astype(float) if self.labels else filled


class Conversions(NamedTuple):
    """The conversions between the user's units and a network's inputs and outputs."""

    encoding: Encoding | None = None
    target_scale: Scale | None = None
    classes: tuple[str, ...] = ()
    codings: tuple[Coding, ...] = ()
    order: tuple[int, ...] = ()  # If the network takes the inputs in another order than the user's.
    blueprint: str = (
        ""  # An imported model's layers in words, which tell its shapes and its ending.
    )

    def columns(self, module: str) -> str:
        """Return source text that turns scaled rows `a` into the inputs, if those differ."""
        if self.order:
            return f"a[:, {list(self.order)}]"
        if not (self.encoding and self.encoding.features not in (None, PLAIN)):
            return ""
        formulas = (FEATURES[name].compute for name in self.encoding.features or ())
        columns = (source_of(each, module, "a[:, 0]", "a[:, 1]") for each in formulas)
        return f"{module}.column_stack([{', '.join(columns)}])"

    def scales(self) -> dict[str, Scale]:
        """Return the scales of the inputs and the target, leaving out any that changes nothing."""
        both = {"INPUT": self.encoding and self.encoding.scale, "TARGET": self.target_scale}
        return {n: s for n, s in both.items() if s and (s.centre.any() or (s.spread != 1).any())}
