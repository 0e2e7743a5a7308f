"""The periodic callback that trains a lesson while its page is open, and runs long jobs."""

import time
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from time import perf_counter
from typing import Any, ClassVar
from weakref import WeakSet

from geoapp.live.allowance import Allowance
from geoapp.model.lesson import MAX_EPOCHS, Lesson

PERIOD_MS = 16  # One frame of a screen. On a busy server, a tick also waits for the others.
LONGEST_TURN = 0.9 * PERIOD_MS / 1000  # It leaves time for the last epoch, and for messages.
BRIEF_TURN = 0.004
AWAITED_TURN = 0.04  # Seconds in each round for all the jobs that somebody sits waiting for.
# As the load rises, frames give way first, down to one in so many seconds. From there on, training
# and drawing slow down together, with so many seconds of the one for each second of the other.
SMOOTH, TRAINING_TO_DRAWING = 0.1, 0.7

thread_time = getattr(time, "thread_time", perf_counter)  # Python in a browser has no threads.

Job = Generator[None, None, None]  # Yields every few milliseconds. Closing it cancels it.
# Calls a function every so many milliseconds, until the result's `stop` is called. It is
# `pn.state.add_periodic_callback`, except in the browser edition, which has the browser's timer.
AddPeriodicCallback = Callable[[Callable[[], None], int], Any]


class Ticker:
    """A timer that trains a lesson and runs its page's jobs between frames.

    Its callback exists only while there is work, so an idle or closed page costs nothing.
    """

    _busy: ClassVar[WeakSet["Ticker"]] = WeakSet()
    _drawing: ClassVar[float] = 0.0  # The seconds that a tick, anyone's, lately took for its frame.

    def __init__(
        self,
        lesson: Lesson,
        around: Callable[[], AbstractContextManager[Any]],
        add_periodic_callback: AddPeriodicCallback,
    ) -> None:
        self.lesson = lesson
        self.jobs: dict[str, Job] = {}
        self.until = 0  # The epoch at which training is to pause by itself, if any.
        self._pace: float = 0  # Epochs a second on the way there.
        self.is_awaited = False  # Whether the visitor is waiting for one of its jobs.
        self.dragged = 0  # Ticks that are still to be brief.
        self._around = around  # Entered for the length of each tick.
        self._add_periodic_callback = add_periodic_callback
        self._callback: Any = None
        self.waiting = 0.0  # The seconds that lately passed between one tick and the next.
        self._rested_since = 0.0
        self._allowance = Allowance(most=0.05)
        self._last_tick = 0.0
        self._owed = 0.0  # Epochs that the speed allows and that have not been run yet.

    @classmethod
    def crowd(cls) -> int:
        """Return how many visitors this process is working for, and at least 1."""
        return max(len(cls._busy), 1)

    def start(self, name: str, job: Job) -> None:
        """Run a job between frames, in place of any other of that name."""
        self.cancel(name)
        self.jobs[name] = job
        self.refresh()

    def run_to(self, epoch: int, seconds: float) -> None:
        """Train up to an epoch in about so many seconds, whatever the lesson's speed."""
        if epoch > self.lesson.epoch:
            self.lesson.running = True
            self.until, self._pace = epoch, (epoch - self.lesson.epoch) / seconds

    def cancel(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            job.close()

    def refresh(self) -> None:
        """Start or stop the callback, to match the work at hand."""
        self.until *= self.lesson.running
        if not (self.lesson.running or self.jobs):
            self.stop()
        elif self._callback is None:
            self._last_tick = self._rested_since = perf_counter()
            self._owed = 0.0 if self.lesson.long_epochs else 1.0
            self._busy.add(self)
            self._callback = self._add_periodic_callback(self.tick, PERIOD_MS)

    def stop(self) -> None:
        if self._callback is not None:
            self._callback.stop()
            self._callback, self.waiting = None, 0.0
            self._busy.discard(self)

    def close(self) -> None:
        """Stop the timer and its jobs. Training goes on only if another page shows the lesson."""
        self.jobs.clear()
        self.stop()
        if not any(other.lesson is self.lesson for other in self._busy):
            self.lesson.running = False

    def tick(self) -> None:
        crowd, began = self.crowd(), thread_time()
        # One whose epochs or frames cost far more than a turn sits out until that is made up.
        if crowd > 1 and not (self.is_awaited or self._allowance.remains(2 / crowd)):
            return
        self.waiting += (perf_counter() - self._rested_since - self.waiting) / 4
        share = self._share(crowd)
        if self.dragged:  # The next move of the pointer should not wait behind a long turn.
            share, self.dragged = min(share, BRIEF_TURN), self.dragged - 1
        if self.lesson.running and self.jobs:
            share /= 2
        worked = began
        with self._around():
            if self.lesson.running and self._is_the_trainer():
                self._train(share)
            if self.jobs:
                self._work(max(share, self._awaited_share()))
            worked = thread_time()
        ended, self._rested_since = thread_time(), perf_counter()
        Ticker._drawing += (ended - worked - Ticker._drawing) / (8 * crowd)
        self._allowance.spend(ended - began if crowd > 1 and not self.is_awaited else 0)
        self.refresh()

    def _share(self, crowd: int) -> float:
        """Return the seconds of work in one tick, which follow from the measured cost of frames."""
        turn = min(SMOOTH / crowd, LONGEST_TURN)
        return max(turn - self._drawing, TRAINING_TO_DRAWING * self._drawing)

    def _awaited_share(self) -> float:
        """Return the seconds in a tick for a job that a visitor is waiting for.

        With only an equal share, reading a table would take minutes in a class that trains.
        """
        if not self.is_awaited:
            return 0
        return min(self.waiting, AWAITED_TURN) / sum(
            each.is_awaited for each in {self, *self._busy}
        )

    def _is_the_trainer(self) -> bool:
        """Return whether this ticker is the one that trains its lesson.

        A notebook may show one lesson several times. If each ticker trained it, their speeds would
        add up.
        """
        return next((other for other in self._busy if other.lesson is self.lesson), self) is self

    def _train(self, seconds: float) -> None:
        lesson, now = self.lesson, perf_counter()
        elapsed, self._last_tick = now - self._last_tick, now
        speed = self._pace if self.until else lesson.speed
        if speed == "max":
            lesson.train(MAX_EPOCHS, seconds)
            return
        # The least that a tick trains, in epochs: a whole one, or a batch of a long one.
        size = lesson.make_recipe().batch_size if lesson.long_epochs else len(lesson.data.X)
        least = min(size / len(lesson.data.X), 1)
        # Speed is a ceiling: time lost to a slow machine is not made up in a burst.
        self._owed = min(self._owed + elapsed * speed, least + speed / 4)
        before, last = lesson.run.time, self.until or MAX_EPOCHS
        if self._owed >= 1:
            lesson.train(min(int(self._owed), max(last - lesson.epoch, 0)), seconds)
        elif self._owed >= least:
            lesson.train_batches(int(self._owed / least), seconds)
        self._owed -= lesson.run.time - before
        lesson.running &= lesson.epoch < last

    def _work(self, seconds: float) -> None:
        """Give the job that has waited longest its turn."""
        deadline = perf_counter() + seconds
        name = next(iter(self.jobs))
        job = self.jobs.pop(name)
        for _ in job:
            if perf_counter() > deadline:
                self.jobs[name] = job
                return
