"""Training one lesson from many seeds, to tell an impossible task from an unlucky start."""

from collections.abc import Generator
from dataclasses import replace
from time import perf_counter
from weakref import WeakSet

import numpy as np

from geoapp.analysis.many_runs.stack import SLICE, Stack, groups
from geoapp.arrays import Array, frozen
from geoapp.errors import InputError
from geoapp.model.changes import starting_network
from geoapp.model.declarations import MAX_SEED
from geoapp.model.history import (
    CURVE_POINTS,
    HISTORY_RUNS,
    Run,
    curve_until,
    extend_curve,
    is_due,
    stride,
)
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import read_whole
from geoapp.nn.descent import Progress
from geoapp.nn.network import Network

MAX_SEEDS = 100
PAST_BYTES = 8_000_000  # For the earlier epochs of all runs together.


class Seeds:
    """Runs of one lesson from consecutive seeds, each exactly as it would go alone.

    Run k starts from the lesson's seed + k at epoch 0, and trains for at most `epochs`.
    """

    def __init__(self, lesson: Lesson, n: int, epochs: int, past_bytes: int = PAST_BYTES) -> None:
        lesson.check_training()
        self.n = n = read_whole(n, "The number of seeds", 1, MAX_SEEDS)
        self.seeds = list(range(lesson.seed, lesson.seed + n))
        if self.seeds[-1] > MAX_SEED:
            raise InputError(f"For {n} seeds, seed must be at most {MAX_SEED - n + 1:,}.")
        epochs = read_whole(epochs, "epochs", 0, MAX_EPOCHS)
        self.epochs: int = min(epochs, lesson.settings.get("stop_epoch") or epochs)
        self.epoch = 0  # Every run has finished this epoch, or stopped before it.
        self.done = False

        self.lesson = twin = lesson.twin()  # The user's lesson is free to change meanwhile.
        self._first_run, self._criterion = twin.run, twin.criterion()
        self.criterion = self._criterion.phrase
        starts = [self._start(seed) for seed in self.seeds]
        self._stack = Stack(starts, self.seeds, twin.make_recipe(), twin.data)

        self._scores = np.zeros((n, len(twin.curves)))  # As last measured.
        self._test_losses = np.full(n, np.nan)
        self._meets_goal = np.zeros(n, bool)
        self._is_solved = np.zeros(n, bool)  # By the lesson's own stop rule, if it has one.
        self._diverged = np.zeros(n, bool)
        self._curve = np.empty((0, 1 + self._scores.size))  # Rows of (epoch, all runs' scores).
        self._ended: dict[int, Array] = {}  # The curves of stopped runs, which are thinned no more.
        self._past: dict[int, tuple[list[int], Progress]] = {}  # By epoch: which runs, and how far.
        fitting = past_bytes // (n * self._first_run.progress.nbytes)
        self._most_past = int(np.clip(fitting, 1, HISTORY_RUNS))
        self._handed_out = WeakSet[Progress]()
        self._training = self._train()

    @property
    def has_begun(self) -> bool:
        """Whether the runs' starting networks have been measured."""
        return len(self._curve) > 0

    def work(self) -> Generator[None, None, None]:
        """Train, yielding every few milliseconds. A new call goes on where a closed one stopped."""
        deadline = perf_counter() + SLICE
        for _ in self._training:
            if perf_counter() > deadline:
                yield
                deadline = perf_counter() + SLICE

    def curves(self) -> tuple[Array, Array]:
        """Return epochs (m,) and losses (m, n), which are empty until the starts are measured."""
        curve = self._curve
        if self.done:
            curve = extend_curve(curve, self.epoch, self._scores.ravel().tolist())
        return curve[:, 0], curve[:, 1 :: self._scores.shape[1]]

    def networks(self) -> list[Network]:
        return [self._stack.network(k) for k in range(self.n)]

    def solved(self) -> Array:
        """Return a mask of the runs that met the `criterion` when they were last measured."""
        return self._meets_goal & ~self._diverged

    def diverged(self) -> Array:
        return self._diverged.copy()

    def losses(self) -> Array:
        """Return each run's loss, as last measured."""
        return self._scores[:, 0].copy()

    def test_losses(self) -> Array:
        """Return each run's last measured test loss, or NaN if the lesson has none."""
        return self._test_losses.copy()

    def path(self, k: int) -> Array:
        """Return a row for each θ that is remembered of run k, ending with the latest."""
        earlier = [stacked.network.theta[row] for stacked, row in self._past_of(k)]
        return np.array([*earlier, self._stack.theta[k]])

    def finished(self) -> Array:
        """Return a mask of the runs that have stopped for good. The others may yet succeed."""
        return np.array([self.done or k in self._ended for k in range(self.n)])

    def run(self, k: int) -> Run:
        k = read_whole(k, "The run", 0, self.n - 1)
        run = self._run_at(k, self._stack.progress(k))
        self._handed_out.add(run.progress)
        return replace(run, status="diverged") if self._diverged[k] else run

    def index_of(self, run: Run) -> int | None:
        """Return the k for which `run(k)` gave this very run, or None if there is none."""
        return self.seeds.index(run.settings["seed"]) if run.progress in self._handed_out else None

    def earlier_runs(self, k: int) -> list[Run]:
        """Return the remembered runs that led to `run(k)`, to rewind to."""
        return [self._run_at(k, stacked.of(row)) for stacked, row in self._past_of(k)]

    def _past_of(self, k: int) -> list[tuple[Progress, int]]:
        last = int(self._stack.epochs[k])
        return [(each, runs.index(k)) for epoch, (runs, each) in self._past.items() if epoch < last]

    def _run_at(self, k: int, progress: Progress) -> Run:
        curve = self._ended[k] if k in self._ended else self._curve_of(k)
        curve = curve_until(curve, progress.epoch)
        run = replace(
            self._first_run,
            settings={**self._first_run.settings, "seed": self.seeds[k]},
            progress=progress,
            status=self.lesson.status_of(progress.network),
            curve=curve if len(curve) else self.lesson.curve_to(progress, curve),
        )
        return run.in_training(self.lesson.with_role("display")) if progress.epoch else run

    def _remember(self, going: Array) -> None:
        if is_due(self.epoch, self._most_past):
            step = stride(self.epoch, self._most_past)
            self._past = {epoch: each for epoch, each in self._past.items() if epoch % step == 0}
            self._past[self.epoch] = going.tolist(), self._stack.progress(going)

    def _start(self, seed: int) -> Network:
        self.lesson.publish(seed=seed)  # `change` would also measure, which a table makes slow.
        if self.lesson.rules and "seed" in self.lesson.rules.locked:
            return starting_network(self.lesson)  # New weights would be a way round the lock.
        architecture = self.lesson.network.architecture
        return architecture.network(self.lesson.make_layers(architecture))

    def _curve_of(self, k: int) -> Array:
        width = self._scores.shape[1]
        return frozen(self._curve[:, [0, *range(1 + k * width, 1 + (k + 1) * width)]])

    def _train(self) -> Generator[None, None, None]:
        """Train all the runs that are still going an epoch at a time, as `Lesson.train` would."""
        going = np.arange(self.n)
        yield from self._measure(going)
        self._record()
        while len(going) and self.epoch < self.epochs:
            self._remember(going)
            epoch, was_solved = self.epoch + 1, self._is_solved[going]
            yield from self._stack.train_epoch(going)
            self._diverged[going] = diverged = self._stack.epochs[going] < epoch
            due = is_due(epoch, CURVE_POINTS)
            yield from self._measure(going, due or epoch == self.epochs)
            self.epoch = epoch
            for k in going[diverged].tolist():
                self._ended[k] = self._curve_of(k)
            if due:
                self._record()
            stopped = diverged | (self._is_solved[going] & ~was_solved)
            for k in going[stopped].tolist():
                self._ended.setdefault(k, self._curve_of(k))
            going = going[~stopped]
        self.done = True

    def _record(self) -> None:
        self._curve = extend_curve(self._curve, self.epoch, self._scores.ravel().tolist())

    def _measure(self, runs: Array, scores_due: bool = True) -> Generator[None, None, None]:
        """Apply the stop rule. Scores can cost more than an epoch, so they wait until due."""
        lesson = self.lesson
        if lesson.measure_stack:
            for group in groups(runs, len(lesson.data.X) * sum(lesson.sizes)):
                stacked = lesson.measure_stack(self._stack.network(group))
                self._scores[group] = np.column_stack([stacked[name] for name in lesson.curves])
                self._test_losses[group] = stacked.get("test_loss", np.nan)
                self._meets_goal[group] = self._criterion.is_met(stacked)
                self._is_solved[group] = self._meets_goal[group] & lesson.stops_when_solved
                yield
            return
        for k in runs.tolist():
            network = self._stack.network(k)
            self._is_solved[k] = lesson.status_of(network) == "solved"
            if scores_due or self._is_solved[k] or self._diverged[k]:
                scores = lesson.scores_of(network)
                self._scores[k] = [scores.get(name, 0) for name in lesson.curves]
                self._test_losses[k] = scores.get("test_loss", np.nan)
                self._meets_goal[k] = self._criterion.is_met(scores)
            yield
