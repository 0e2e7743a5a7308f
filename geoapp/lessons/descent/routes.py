"""Descent step by step: the path so far, the way ahead, and the racers.

A run's history holds whole epochs, ever more thinly, which would hide each zigzag. But training
is exact, so the one training loop can take the steps between them again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.model.history import Run
from geoapp.nn.descent import DivergedError, Progress, Recipe, epoch_order, take_batch

MOST_STEPS = 400  # Of one route, and of a path in full detail.
MOST_ROUTES = 8  # Kept for one start.


class Route:
    """Where one recipe leads from one start. It is only worked out as far as it is asked for."""

    def __init__(self, start: Progress, recipe: Recipe, data: Data) -> None:
        self.recipe, self.data = recipe, data
        self._from = start.epoch, start.position
        self._last: Progress | None = replace(start)  # A copy, so that the start can be let go.
        self._places = np.empty((MOST_STEPS + 1, 2))
        self._places[0], self._known = start.network.theta[:2], 1

    def places(self, steps: int) -> Array:
        """The start, and the place after each step. There are fewer if it diverges."""
        X, T, size = self.data.X, self.data.T, self.recipe.batch_size
        while self._last and self._known <= min(steps, MOST_STEPS):
            last = self._last
            rows = epoch_order(self.recipe, last.epoch, len(X))[last.position :][:size]
            try:
                self._last = take_batch(last, self.recipe, X, T, rows)
            except DivergedError:
                self._last = None
            else:
                self._places[self._known] = self._last.network.theta[:2]
                self._known += 1
        return self._places[: min(steps + 1, self._known)]

    def steps_to(self, progress: Progress) -> int:
        """How many steps it takes to visit as many points as that run has."""
        (epoch, position), n, size = self._from, len(self.data.X), self.recipe.batch_size
        if progress.epoch == epoch:
            return _batches(progress.position - position, size)
        between = (progress.epoch - epoch - 1) * _batches(n, size)
        return _batches(n - position, size) + between + _batches(progress.position, size)


def _batches(points: int, size: int) -> int:
    return max(-(-points // size), 0)


_routes: WeakKeyDictionary[Progress, dict[tuple[Recipe, Data], Route]] = WeakKeyDictionary()


def route(start: Progress, recipe: Recipe, data: Data) -> Route:
    """One that is kept for as long as its start is. Another optimiser sets out from rest."""
    known = _routes.setdefault(start, {})
    if (recipe, data) not in known:
        if len(known) >= MOST_ROUTES:
            known.clear()
        if len(start.moments) != recipe.optimizer.n_moments:
            start = Progress.fresh(start.network, recipe.optimizer, start.epoch, start.position)
        known[recipe, data] = Route(start, recipe, data)
    return known[recipe, data]


def path_through(runs: Sequence[Run], recipe_of: Callable[[Mapping[str, Any]], Recipe]) -> Array:
    """Every run's place, with the first MOST_STEPS steps between them filled in.

    A new leg begins wherever the weights were edited or the recipe was changed.
    """
    pieces, spare, first = [], MOST_STEPS, 0
    while first < len(runs) and spare > 0:
        start = runs[first]
        leg, steps = route(start.progress, recipe_of(start.settings), start.data), 0
        for run in runs[first + 1 :]:
            further = leg.steps_to(run.progress)
            if further > spare or leg.places(further)[-1].tolist() != _place(run):
                spare *= further <= spare
                break
            first, steps = first + 1, further
        pieces.append(leg.places(steps))
        # The last run that this leg reached may lead on, under a recipe of its own.
        first, spare = first + (not steps), spare - steps
        pieces[-1] = pieces[-1][:-1] if steps else pieces[-1]
    return np.concatenate([*pieces, np.reshape([_place(run) for run in runs[first:]], (-1, 2))])


def _place(run: Run) -> list[float]:
    return list(run.progress.network.theta.tolist()[:2])
