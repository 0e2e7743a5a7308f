"""A target curve that the user has drawn over [−1, 1], and the points that they have moved."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.paint import pack_rows, unpack_rows

KNOTS = frozen(np.linspace(-1, 1, 101))  # A drawn curve is straight between these.
HIGHEST = 1.5


@dataclass(frozen=True)
class Freehand:
    heights: tuple[float, ...] = ()  # One at each knot, or none if nothing was drawn.
    # Rows of (home, x, y): the point that was nearest to x = home now lies at (x, y). A place,
    # unlike a row's number, keeps its meaning when the number of points changes.
    moved: tuple[tuple[float, ...], ...] = ()

    def __call__(self, x: Array) -> Array:
        return np.asarray(np.interp(x, KNOTS, self.heights))

    def to_fields(self) -> dict[str, Any]:
        """Return what a saved run holds under "paint"."""
        heights, moved = np.array(self.heights), np.array(self.moved)
        return {"heights": pack_rows(heights), "moved": pack_rows(moved)}

    @classmethod
    def from_fields(cls, fields: Any) -> "Freehand":
        heights = unpack_rows(fields["heights"], 1, HIGHEST)
        moved = unpack_rows(fields["moved"], 3, HIGHEST)
        if len(heights) not in (0, len(KNOTS)):
            raise ValueError
        return cls(tuple(heights[:, 0].tolist()), tuple(map(tuple, moved.tolist())))

    def stroke(self, start: Array, end: Array, before: Array) -> "Freehand":
        """Draw a straight stretch into the curve whose heights at the knots were `before`."""
        ends = sorted([_inside(start), _inside(end)])
        first, last = (_nearest(KNOTS, x) for x, _ in ends)
        heights = before.copy()
        heights[first : last + 1] = np.interp(KNOTS[first : last + 1], *np.transpose(ends))
        return replace(self, heights=tuple(heights.round(3).tolist()))

    def move(self, homes: Array, row: int, to: Array) -> "Freehand":
        """Return a copy with the point `row` moved. `homes` holds the x where each point began."""
        others = (move for move in self.moved if _nearest(homes, move[0]) != row)
        return replace(self, moved=(*others, (round(float(homes[row]), 4), *_inside(to))))

    def placed(self, x: Array, y: Array) -> Array:
        """Return these points as rows of (x, y), with the user's moves applied."""
        points = np.column_stack([x, y])
        for home, *place in self.moved:
            points[_nearest(x, home)] = place
        return points


def _nearest(xs: Array, x: float) -> int:
    return int(np.abs(xs - x).argmin())


def _inside(point: Array) -> tuple[float, ...]:
    return tuple(point.clip([-1, -HIGHEST], [1, HIGHEST]).round(3).tolist())
