"""One stretch of training: epoch after epoch, noting the curve and the history on the way."""

from __future__ import annotations

from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING

from geoapp.arrays import Array
from geoapp.model.history import CURVE_POINTS, History, Run, is_due, most_runs
from geoapp.nn.descent import Progress, descend, take_batch

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson

EPOCH_GRACE = 0.02  # Seconds past its deadline that training may take to finish an epoch.


class Training:
    """A stretch of training, which holds its progress so that an interruption loses no epoch."""

    def __init__(self, lesson: Lesson, history: History) -> None:
        self.lesson, self.history, self.recipe = lesson, history, lesson.make_recipe()
        self.begun = lesson.run
        self.progress, self.status, self.curve = self.begun.progress, lesson.status, lesson.curve
        self.stopped = False  # By itself: solved, diverged, or at the epoch that was set.
        self._noted = self.begun.in_training(lesson.with_role("display"))

    @property
    def run(self) -> Run:
        start = self.begun if self.progress is self.begun.progress else self._noted
        return replace(start, progress=self.progress, status=self.status, curve=self.curve)

    def go_until(
        self,
        last_epoch: int,
        deadline: float,
        batch: Array | None = None,
        batches: int | None = None,
    ) -> None:
        """Train up to an epoch or the deadline, or just on one given batch or so many batches."""
        X, T = self.begun.data.X, self.begun.data.T
        while self.progress.epoch < last_epoch and not self.stopped:
            if batch is None:
                is_long = self.progress.position or self.lesson.long_epochs
                grace = 0 if is_long else EPOCH_GRACE
                further = descend(self.progress, self.recipe, X, T, deadline + grace, batches)
            else:
                further = take_batch(self.progress, self.recipe, X, T, batch)
            self.reach(further)
            if further.position and batch is not None and not self.stopped:
                self.status = self.lesson.status_of(further.network)
            if further.position or batch is not None or perf_counter() > deadline:
                break

    def reach(self, further: Progress) -> None:
        """Go on to this progress, unless it has diverged."""
        if not further.is_sound():
            self.status, self.stopped = "diverged", True
            return
        self.progress = further
        if not further.position:
            self._end_epoch()

    def _end_epoch(self) -> None:
        lesson, progress, was_solved = self.lesson, self.progress, self.status == "solved"
        self.status = lesson.status_of(progress.network)
        if is_due(progress.epoch, CURVE_POINTS):
            self.curve = lesson.curve_to(progress, self.curve)
        if is_due(progress.epoch, most_runs(progress)):
            self.history = self.history.extend(self.run)
        is_last = progress.epoch == self.begun.settings.get("stop_epoch")
        self.stopped = is_last or (self.status == "solved" and not was_solved)
