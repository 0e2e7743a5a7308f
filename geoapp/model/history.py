"""A run as one immutable value, and the bounded records that are made of such values."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.own import from_files
from geoapp.data.points import Data
from geoapp.nn.descent import Progress

Status = Literal["paused", "solved", "diverged"]
Points = tuple[list[float], ...]  # Each is (epochs trained, loss, ...).

CURVE_POINTS = 256
WITHIN_EPOCHS = 32  # Points between epochs are at least this part of their time apart.
HISTORY_RUNS = 128
HISTORY_BYTES = 2_000_000  # Of weights and moments: a large network records fewer runs.
UNDO_STEPS = 100
UNDO_BYTES = 100_000_000  # Of data and weights: the versions of a large table add up.
UNDO_HISTORY_BYTES = 10_000_000  # Past this, the oldest steps keep fewer of their earlier epochs.
FEW_RUNS = 9

SHOW_ME, EARLIER_STEP = "show_me", "earlier_step"
# What can set a run's weights for the student, each with its words in a sentence. A kind of help
# that a page offers has the name of the control that hides it.
HELP = {
    SHOW_ME: "Show me in a tour",
    EARLIER_STEP: "the solution to a step of a tour",
    "solve": "Solve",
    "bumps": "Build bumps",
    "why": "Apply these weights",
    "fix": "the fix that a diagnosis offered",
    "train": "training, before the run began again",
}


@dataclass(frozen=True, eq=False)
class Run:
    """A network's state in training, with all that is needed to go on from there."""

    lesson: str
    settings: Mapping[str, Any]
    progress: Progress
    status: Status
    curve: Array  # Rows of (epoch, loss, ...).
    own: Mapping[str, Any]  # The user's own data: a table, or painted points.
    data: Data  # Follows from the settings and the user's own data, so it is never saved.
    # The values that each setting had while the weights were trained. An exercise's locks ask.
    trained_under: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    edited_after_start: bool = False  # Whether weights were set by hand once training had begun.
    helped_by: frozenset[str] = frozenset()  # The kinds of HELP that its weights build on.

    @cached_property
    def time(self) -> float:
        """The epochs trained so far, including the share of one that is under way."""
        return self.progress.epoch + self.progress.position / max(len(self.data.X), 1)

    def in_training(self, display: Set[str]) -> "Run":
        """Return the run with its settings noted in `trained_under`, for locks to check.

        Two values of a setting are enough, since no lock allows both.
        """
        noted = {
            name: tuple(dict.fromkeys((*self.trained_under.get(name, ()), value)))[:2]
            for name, value in self.settings.items()
            if name not in display
        }
        return replace(self, trained_under=noted)


def stride(epoch: int, most: int) -> int:
    """Return the least power of two with at most `most` of its multiples up to this epoch."""
    return 1 << (max(epoch - 1, 0) // most).bit_length()


def most_runs(progress: Progress) -> int:
    fitting = HISTORY_BYTES // progress.nbytes
    fewest = min(16, 8 * HISTORY_BYTES // progress.nbytes)  # Only the largest go below 16.
    return max(2, fewest, min(HISTORY_RUNS, fitting))


def is_due(epoch: int, most: int) -> bool:
    return epoch % stride(epoch, most) == 0


def extend_curve(curve: Array, epoch: int, losses: Iterable[float]) -> Array:
    """Return the curve with a new last point, thinned evenly as it grows."""
    step, last = stride(epoch, CURVE_POINTS), int(curve[-1, 0]) if len(curve) else epoch
    if last >= epoch or last % step or stride(last, CURVE_POINTS) != step:
        keep = curve[:, 0] % step == 0
        keep[:1] = True
        curve = curve[keep & (curve[:, 0] < epoch)]
    return frozen(np.concatenate([curve, [[epoch, *losses]]]))


def with_point(points: Points, point: list[float]) -> Points:
    """Return the points with a new last one, unless it lies too near the one before to be seen."""
    is_near = points and point[0] - points[-1][0] < point[0] / WITHIN_EPOCHS
    return points if is_near else (*points, point)


def points_on(run: Run, other: Run, points: Points) -> Points:
    """Return those of another run's points that lie on the way to this one."""
    shared = min(len(run.curve), len(other.curve))
    if not np.array_equal(run.curve[: shared - 1 or 1], other.curve[: shared - 1 or 1]):
        return ()
    return tuple(point for point in points if point[0] <= run.time)


def curve_until(curve: Array, epoch: int) -> Array:
    return curve[: max(1, int((curve[:, 0] <= epoch).sum()))]


@dataclass(frozen=True, eq=False)
class History:
    """The training so far: runs at evenly thinned epochs, the first, and the latest edit."""

    runs: tuple[Run, ...] = ()
    _step: int = 0  # If known, what all but the first and the last are already thinned to.

    def extend(self, run: Run) -> "History":
        step, time = stride(run.progress.epoch, most_runs(run.progress)), run.time
        if (runs := self.runs) and runs[-1].time < time and step == self._step:
            return History((*(runs[:-1] if runs[1:] and runs[-1].time % step else runs), run), step)
        earlier = [old for old in runs if old.time < time]
        kept = [old for old in earlier[1:] if old.time % step == 0]
        return History((*earlier[:1], *kept, run), step)

    def spread(self, most: int) -> list[Run]:
        """Return at most `most` of the runs, spread evenly from the first to the last."""
        places = np.linspace(len(self.runs) - 1, 0, min(most, len(self.runs)))[::-1]
        return [self.runs[round(place)] for place in places.tolist()]


class Held(Protocol):
    """Something that takes memory, and that several runs or visitors may share."""

    @property
    def nbytes(self) -> int: ...


def held_by(runs: Iterable[Run]) -> set[Held]:
    """Return the tables and data that these runs keep in memory."""
    held = set[Held]()
    for run in runs:
        held |= {run.data, *(each.held for each in from_files(run.own).values())}
    return held


def held_bytes(runs: Iterable[Run]) -> int:
    """Return the bytes of these runs' tables and data, counting what they share once."""
    return sum(thing.nbytes for thing in held_by(runs))


@dataclass
class UndoStack:
    """The steps to undo and redo. Each is a history whose last run is the state to return to."""

    past: list[History] = field(default_factory=list)
    future: list[History] = field(default_factory=list)
    gesture: object = None

    def record(self, before: History, gesture: object) -> None:
        """Note a change. The changes of one gesture, such as a drag, make one step."""
        if gesture is None or gesture != self.gesture:
            self.past = [*self.past[1 - UNDO_STEPS :], before]
            self._make_room()
        self.future = []
        self.gesture = gesture

    def _make_room(self) -> None:
        """Thin the oldest steps' histories, and then drop steps, to stay within the limits."""
        for k, history in enumerate(self.past[:-1]):
            if len(history.runs) > FEW_RUNS:
                if self._history_bytes() <= UNDO_HISTORY_BYTES:
                    break
                self.past[k] = History(tuple(history.spread(FEW_RUNS)))
        while len(self.past) > 1 and (
            held_bytes(history.runs[-1] for history in self.past) + self._history_bytes()
            > UNDO_BYTES
        ):
            del self.past[0]

    def _history_bytes(self) -> int:
        runs = set[Run]().union(*(history.runs for history in self.past))
        return sum(run.progress.nbytes + run.curve.nbytes for run in runs)

    def clear(self) -> None:
        self.past, self.future, self.gesture = [], [], None

    def travel(self, now: History, back: bool) -> History | None:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        self.gesture = None
        destination.append(now)
        return source.pop()
