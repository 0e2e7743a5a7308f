"""Where a diagram's units and edges are, and what they are called."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.notation import Notation
from geoapp.model.editing.parts import Part, all_weights
from geoapp.plots.marks import Boxes, Columns

ROOM = 5  # The most decimals that fit in a diagram.


@dataclass(frozen=True, eq=False)
class Plan:
    """The positions of a diagram's units and edges.

    Units are counted layer by layer, and edges as the matrices' entries.
    """

    sizes: tuple[int, ...]
    centres: Array
    halves: Array  # Half of each unit's width and height.

    @cached_property
    def ends(self) -> tuple[Array, Array]:
        """The points at which the edges start, and the points at which they end."""
        first, (layer, unit, source) = np.cumsum([0, *self.sizes]), weight_table(self.sizes)
        side = self.halves * [1, 0]
        return (self.centres + side)[first[layer - 1] + source], (self.centres - side)[
            first[layer] + unit
        ]

    @cached_property
    def boxes(self) -> Columns:
        """The units' boxes, as the columns of a `Boxes` mark.

        They are in float32, as they are sent, so that a frame sees at once that they have not
        changed.
        """
        sides = np.hstack([self.centres - self.halves, self.centres + self.halves])
        return dict(zip(Boxes.geometry, sides.T.astype(np.float32), strict=True))


@lru_cache(maxsize=16)
def weight_table(sizes: tuple[int, ...]) -> Array:
    """Return an array of three rows, which hold each weight's layer, unit and source."""
    return np.array([part[:3] for part in all_weights(sizes)]).T


def for_tips(values: Array, decimals: int) -> Array | list[str]:
    """Return values for tooltips: as numbers, which show three decimals, or as text for more."""
    return values if decimals <= 3 else [printed(value, decimals) for value in values.tolist()]


def printed(value: float, decimals: int) -> str:
    if np.isnan(value):  # An exercise hides it.
        return "?"
    text = f"{value:z.{decimals}f}"
    if abs(value) >= 100 and decimals <= ROOM:
        text = f"{value:.0e}".replace("e+0", "e")
    return text.replace("-", "−")


def named(notation: Notation, parts: Iterable[Part]) -> Columns:
    each = list(parts)
    return {"part": [str(part) for part in each], "name": [notation.name(part) for part in each]}
