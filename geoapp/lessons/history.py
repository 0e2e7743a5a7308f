"""A run as one immutable value, and the bounded records that are made of such values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data
from geoapp.nn.descent import Progress

Status = Literal["paused", "solved", "diverged"]

CURVE_POINTS = 256
HISTORY_RUNS = 128
HISTORY_BYTES = 2_000_000  # Of weights and moments: a large network records fewer runs.
UNDO_STEPS = 100
UNDO_BYTES = 100_000_000  # Of data: the versions of a large table add up.
UNDO_HISTORIES = 5  # Older undo steps keep their run and curve, but not the runs leading there.


@dataclass(frozen=True, eq=False)
class Run:
    """All that is needed to go on."""

    lesson: str
    settings: Mapping[str, Any]
    progress: Progress
    status: Status
    curve: Array  # Rows of (epoch, loss, ...).
    own: Mapping[str, Any]  # The user's own data: a table, or painted points.
    data: Data  # Follows from the settings and the user's own data, so it is never saved.


def stride(epoch: int, most: int) -> int:
    """The least power of two that leaves at most `most` of its multiples up to this epoch."""
    return 1 << (max(epoch - 1, 0) // most).bit_length()


def most_runs(progress: Progress) -> int:
    size = progress.network.theta.nbytes + progress.moments.nbytes
    return max(16, min(HISTORY_RUNS, HISTORY_BYTES // size))


def is_due(epoch: int, most: int) -> bool:
    return epoch % stride(epoch, most) == 0


def extend_curve(curve: Array, epoch: int, losses: Iterable[float]) -> Array:
    """The curve up to a new last point, thinned evenly as it grows."""
    epochs = curve[:, 0]
    keep = epochs % stride(epoch, CURVE_POINTS) == 0
    keep[:1] = True
    return frozen(np.concatenate([curve[keep & (epochs < epoch)], [[epoch, *losses]]]))


@dataclass(frozen=True, eq=False)
class History:
    """The training so far: runs at evenly thinned epochs, the first, and the latest edit."""

    runs: tuple[Run, ...] = ()

    def extend(self, run: Run) -> "History":
        epoch = run.progress.epoch
        step = stride(epoch, most_runs(run.progress))
        earlier = [old for old in self.runs if old.progress.epoch < epoch]
        kept = [old for old in earlier[1:] if old.progress.epoch % step == 0]
        return History((*earlier[:1], *kept, run))

    def spread(self, most: int) -> list[Run]:
        """At most so many of the runs, evenly from the first to the last."""
        places = np.linspace(len(self.runs) - 1, 0, min(most, len(self.runs)))[::-1]
        return [self.runs[round(place)] for place in places.tolist()]


def held_bytes(runs: Iterable[Run]) -> int:
    """The memory of these runs' tables and data. What they share is counted once."""
    held = {thing for run in runs for thing in (run.data, run.own.get("table")) if thing}
    return sum(thing.nbytes for thing in held)


@dataclass
class UndoStack:
    """Each entry is a history whose last run is the state to return to."""

    past: list[History] = field(default_factory=list)
    future: list[History] = field(default_factory=list)
    gesture: object = None

    def record(self, before: History, gesture: object) -> None:
        """Note a change. The changes of one gesture, such as a drag, make one step."""
        if gesture is None or gesture != self.gesture:
            self.past = [*self.past[1 - UNDO_STEPS :], before]
            if len(self.past) > UNDO_HISTORIES:
                self.past[-UNDO_HISTORIES - 1] = History(self.past[-UNDO_HISTORIES - 1].runs[-1:])
            while len(self.past) > 1 and held_bytes(h.runs[-1] for h in self.past) > UNDO_BYTES:
                del self.past[0]
        self.future = []
        self.gesture = gesture

    def clear(self) -> None:
        self.past, self.future, self.gesture = [], [], None

    def travel(self, now: History, back: bool) -> History | None:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        self.gesture = None
        destination.append(now)
        return source.pop()
