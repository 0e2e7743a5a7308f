"""Points that the user has painted onto a data set, and the places where they have erased."""

import base64
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.tables import MAX_CLASSES
from geoapp.errors import InputError
from geoapp.nn.randomness import uniform_at

MAX_STROKES = 5000
ERASER = 0.05  # Its radius, as a share of the plane's side.
SPACING = 0.02  # A brush leaves no point this near another of its class.


@dataclass(frozen=True, eq=False)
class Paint:
    added: Array = field(default_factory=lambda: np.empty((0, 3)))  # Rows of (x₁, x₂, class).
    erased: Array = field(default_factory=lambda: np.empty((0, 2)))  # The eraser's centres.
    blank: bool = False  # Whether all of the data set's own points are gone.

    def __post_init__(self) -> None:
        if max(len(frozen(self.added)), len(frozen(self.erased))) > MAX_STROKES:
            raise InputError(f"A data set takes at most {MAX_STROKES:,} painted points.")
        if not np.isin(self.added[:, 2], range(MAX_CLASSES)).all():
            raise InputError(f"A painted point's class must be from 0 to {MAX_CLASSES - 1}.")

    def to_fields(self) -> dict[str, Any]:
        """Return what a saved run holds under "paint"."""
        fields = {"added": pack_rows(self.added), "erased": pack_rows(self.erased)}
        return fields | ({"blank": True} if self.blank else {})

    @classmethod
    def from_fields(cls, fields: Any) -> "Paint":
        added, erased = unpack_rows(fields["added"], 3), unpack_rows(fields["erased"], 2)
        return cls(added, erased, blank=fields.get("blank") is True)

    def added_of(self, n_classes: int) -> Array:
        """Return the painted points of the first `n_classes` classes. The others stay hidden."""
        return self.added[self.added[:, 2] < n_classes]

    def spares(self, points: Array, span: float) -> Array:
        """Return a mask of the data set's own points that have not been erased."""
        return ~(_near(points, self.erased, ERASER * span) | self.blank)

    def trains(self, n_classes: int, seed: int, fraction: float) -> Array:
        """Return a mask of the training points in `added_of`. Only a blank canvas has test ones.

        A point's place decides, so that none changes sides when another is painted or erased.
        """
        added = self.added_of(n_classes)
        trains = (uniform_at(seed, "split", added[:, :2]) < fraction) | (not self.blank)
        trains[np.unique(added[:, 2], return_index=True)[1]] = True  # The first of each class.
        return trains

    def dab(self, point: Array, label: int, span: float) -> "Paint":
        alike = self.added[self.added[:, 2] == label, :2]
        if _near(point[None], alike, SPACING * span).any():
            return self
        return replace(self, added=np.vstack([self.added, [*point.round(4), label]]))

    def rub(self, centre: Array, train: Array, test: Array, span: float) -> "Paint":
        """Erase around a centre, given the training and test points that are there now."""
        centres, radius = centre.round(4)[None], ERASER * span
        if not _near(np.vstack([train, test]), centres, radius).any():
            return self
        added = self.added[~_near(self.added[:, :2], centres, radius)]
        left = train[~_near(train, centres, radius)]
        # With the set's last training point go its test points, which nothing would be like.
        if self.blank or np.isin(left @ [1, 1j], added[:, :2] @ [1, 1j]).all():
            return Paint(added, blank=True)
        return Paint(added, np.vstack([self.erased, centres]))


def pack_rows(rows: Array) -> str:
    return base64.b64encode(zlib.compress(rows.astype("<f8").tobytes())).decode()


def unpack_rows(text: str, width: int, limit: float = 100) -> Array:
    """Undo `pack_rows`, or raise a ValueError for too many rows or a number beyond the limit."""
    unpacker = zlib.decompressobj()
    raw = unpacker.decompress(base64.b64decode(text), 8 * width * MAX_STROKES + 1)
    rows = np.frombuffer(raw, "<f8").reshape(-1, width)
    if not (unpacker.eof and (np.abs(rows) <= limit).all()):
        raise ValueError
    return rows


def _near(points: Array, centres: Array, radius: float) -> Array:
    across, up = (points[:, k, None] - centres[:, k] for k in range(2))
    return np.asarray((across * across + up * up < radius * radius).any(axis=1))
