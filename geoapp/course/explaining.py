"""What an exercise gives to anyone, and so proves nothing about two students who both have it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.course.exercise import Exercise
from geoapp.course.tour import Tour
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named
from geoapp.model.history import CURVE_POINTS, Run
from geoapp.model.lesson import Lesson
from geoapp.nn.network import Network

TYPED_DECIMALS = 3
TYPED = np.union1d(np.arange(-20, 21) / 2, np.arange(-10, 11) / 10)  # What one edit may try.
MOST_TRIED = 40  # Weights, in a network where each is tried with each of those.
MOST_ROWS = 20_000  # Points that are visited, in training a start again.
MOST_EPOCHS = 2000


class Explainer:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.start = exercise, exercise.start
        self.kind = lesson_named(exercise.lesson)
        tour = Tour(exercise)
        self.given = {tour.name_of(k): tour.opening(k).run for k in range(tour.end)}
        self._runs = [self.start, *self.given.values()]
        self._runs += [tour.ending(k).run for k in range(tour.end)]
        self.seeds = {run.settings["seed"] for run in self._runs}
        self._weights = np.concatenate([run.progress.network.theta for run in self._runs])
        self._begun: dict[str, list[Run]] = {}
        self._trained: dict[str, tuple[Lesson, dict[float, float]]] = {}  # With losses by epoch.

    @staticmethod
    @lru_cache(maxsize=16)
    def of(exercise: Exercise) -> "Explainer":
        return Explainer(exercise)

    @cached_property
    def _lesson(self) -> Lesson:
        return self.exercise.begin()

    def course_of(self, settings: Mapping[str, Any]) -> str:
        """Equal for settings that train alike."""
        return repr([item for item in settings.items() if item[0] not in self.kind.display])

    def is_given(self, first_row: Array) -> bool:
        return any(_same(first_row, run.curve[0]) for run in self._runs)

    def unexplained(self, theta: Array, settings: object) -> list[float]:
        """The weights that are not round, nor the file's, nor what the settings or Solve give."""
        left = _without(theta[abs(theta - theta.round(TYPED_DECIMALS)) > 1e-9], self._weights)
        if len(left) and isinstance(settings, Mapping):
            with suppress(InputError):
                for run in self._starts(settings):
                    left = _without(left, run.progress.network.theta)
        return list(left.tolist())

    def could_begin(self, settings: Mapping[str, Any], first_row: Array) -> bool:
        """Whether the settings give this loss, as they are or with one round number typed in."""
        if any(_same(first_row, run.curve[0]) for run in self._starts(settings)):
            return True
        lesson = self._fresh(settings)
        architecture, theta = lesson.network.architecture, lesson.network.theta
        places = np.arange(len(theta))
        edits = (np.where(places == k, value, theta) for k in places for value in TYPED)
        losses = (lesson.scores_of(Network(architecture, edit))[lesson.curves[0]] for edit in edits)
        return len(theta) <= MOST_TRIED and any(_same(first_row[1], loss) for loss in losses)

    def departs(self, settings: Mapping[str, Any], curve: Array) -> bool:
        """Whether a curve begins as plain training does, and then leaves it."""
        if self.exercise.steps or not self.exercise.training:  # A step's own changes would count.
            return False
        if (course := self.course_of(settings)) not in self._trained:
            lesson = self._fresh(settings)
            self._trained[course] = lesson, {0: lesson.curve[0, 1]}
        lesson, losses = self._trained[course]
        if not _same(curve[0, 1], losses[0]):
            return False
        last = min(int(curve[-1, 0]), MOST_EPOCHS, MOST_ROWS // max(len(lesson.data.X), 1))
        while lesson.epoch < last and lesson.status != "diverged":
            lesson.train(min(last - lesson.epoch, CURVE_POINTS))  # Before the curve is thinned.
            losses.update(lesson.curve[:, :2].tolist())
        # Loosely, since rounding differs between machines and training magnifies it.
        return any(
            not math.isclose(loss, losses.get(epoch, loss), rel_tol=0.01, abs_tol=1e-6)
            for epoch, loss in curve[:, :2].tolist()
        )

    def _fresh(self, settings: Mapping[str, Any]) -> Lesson:
        given = self.start.settings
        read = {name: self.kind.setting(name).read(value) for name, value in settings.items()}
        return self._lesson.twin(**{n: value for n, value in read.items() if value != given[n]})

    def _starts(self, settings: Mapping[str, Any]) -> list[Run]:
        if (course := self.course_of(settings)) not in self._begun:
            self._begun[course] = list(self._begin(settings))
        return self._begun[course]

    def _begin(self, settings: Mapping[str, Any]) -> Iterator[Run]:
        lesson = self._fresh(settings)
        yield lesson.run
        if solve := getattr(lesson, "solve", None):
            lesson.rules = None
            with suppress(InputError):
                solve()
                yield lesson.run


def _same(a: Array | float, b: Array | float) -> bool:
    return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, rtol=1e-9, atol=0))


def _without(weights: Array, known: Array) -> Array:
    """Another machine may have drawn them, so the last digits do not count."""
    kept: Array = weights[~np.isin(weights.round(9), known.round(9))]
    return kept
