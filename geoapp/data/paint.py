"""Points that the user has painted onto a data set, and the places where they have erased."""

from dataclasses import dataclass, field

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError

MAX_STROKES = 5000
ERASER = 0.05  # Its radius, as a share of the plane's side.
SPACING = 0.02  # A brush leaves no point this near another of its class.


@dataclass(frozen=True, eq=False)
class Paint:
    added: Array = field(default_factory=lambda: np.empty((0, 3)))  # Rows of (x₁, x₂, class).
    erased: Array = field(default_factory=lambda: np.empty((0, 2)))  # The eraser's centres.

    def __post_init__(self) -> None:
        if max(len(frozen(self.added)), len(frozen(self.erased))) > MAX_STROKES:
            raise InputError(f"A data set takes at most {MAX_STROKES:,} painted points.")

    def added_of(self, n_classes: int) -> Array:
        if not np.isin(self.added[:, 2], range(n_classes)).all():
            raise InputError(f"A painted point's class must be from 0 to {n_classes - 1}.")
        return self.added

    def spares(self, points: Array, span: float) -> Array:
        """Which of the data set's own points have not been erased."""
        return ~_near(points, self.erased, ERASER * span)

    def dab(self, point: Array, label: int, span: float) -> "Paint":
        alike = self.added[self.added[:, 2] == label, :2]
        if _near(point[None], alike, SPACING * span).any():
            return self
        return Paint(np.vstack([self.added, [*point.round(4), label]]), self.erased)

    def rub(self, centre: Array, points: Array, span: float) -> "Paint":
        """Erase around a centre, given all the points that are there now."""
        centres = centre.round(4)[None]
        if not _near(points, centres, ERASER * span).any():
            return self
        kept = ~_near(self.added[:, :2], centres, ERASER * span)
        return Paint(self.added[kept], np.vstack([self.erased, centres]))


def _near(points: Array, centres: Array, radius: float) -> Array:
    across, up = (points[:, k, None] - centres[:, k] for k in range(2))
    return np.asarray((across * across + up * up < radius * radius).any(axis=1))
