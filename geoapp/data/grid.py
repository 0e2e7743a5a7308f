"""A square grid over a plane, for heat maps, level sets and integrals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import REACH


@dataclass(frozen=True)
class Grid:
    """The centres of n × n equal cells that tile [low, high]²."""

    low: float
    high: float
    n: int

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def centre(self) -> Array:
        return np.full(2, (self.low + self.high) / 2)

    @cached_property
    def ticks(self) -> Array:
        return frozen(self.low + self.span * (np.arange(self.n) + 0.5) / self.n)

    @cached_property
    def mesh(self) -> Array:
        """The x and then the y of each row and column, with shape (2, n, n)."""
        return frozen(np.array(np.meshgrid(self.ticks, self.ticks)))

    @cached_property
    def points(self) -> Array:
        """The centres, of shape (n², 2). In `values.reshape(n, n)`, y rises with the row."""
        return frozen(np.stack(tuple(self.mesh), axis=-1).reshape(-1, 2))


PLANE = Grid(-REACH, REACH, 72)
