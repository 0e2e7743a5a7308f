"""Descent step by step: the path so far, the way ahead, and the racers.

A run's history holds whole epochs, ever more thinly, which would hide each zigzag. But training
is exact, so the one training loop can take the steps between them again.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.model.history import Run
from geoapp.nn.descent import MAX_WEIGHT, Progress, Recipe, epoch_order, take_steps

MOST_STEPS = 400  # Of one route, and of a path in full detail.
MOST_ROUTES = 8  # Kept for one start.

RecipeOf = Callable[[Mapping[str, Any]], Recipe]  # Gives the recipe that some settings make.


class Route:
    """The places that one recipe leads through from one start, worked out only as far as asked."""

    def __init__(self, start: Progress, recipe: Recipe, data: Data) -> None:
        self.recipe, self.data = recipe, data
        self._from = start.epoch, start.position
        self._last: Progress | None = replace(start)  # A copy, so that the start can be let go.
        self.known = start.network.theta[None, :2]  # The start, and the place after each step.

    def places(self, steps: int) -> Array:
        """Return the start and the place after each of so many steps, or fewer if it diverges."""
        steps = min(steps, MOST_STEPS)
        while self._last and len(self.known) <= steps:
            self._go_on(self._last, steps + 1 - len(self.known))
        return self.known[: steps + 1]

    def diverges_within(self, steps: int) -> bool:
        """Return whether one of so many steps is already known to diverge."""
        return self._last is None and len(self.known) <= min(steps, MOST_STEPS)

    def _go_on(self, last: Progress, steps: int) -> None:
        """Take more steps. Where no batch is cut short, epochs are laid end to end for speed."""
        recipe, X, T, size = self.recipe, self.data.X, self.data.T, self.recipe.batch_size
        epochs = 1 if len(X) % size or last.position % size else _batches(steps * size, len(X))
        rows = np.concatenate([epoch_order(recipe, last.epoch + k, len(X)) for k in range(epochs)])
        visited: list[Array] = []
        after = take_steps(last, recipe, X, T, rows[last.position :], path=visited)
        places = np.array(visited)[:, :2]
        is_sound = np.logical_and.accumulate((np.abs(places) <= MAX_WEIGHT).all(axis=1))
        self.known = np.concatenate([self.known, places[is_sound]])
        self._last = after if is_sound[-1] else None

    def steps_to(self, progress: Progress) -> int:
        """Return how many steps it takes to visit as many points as that run has."""
        (epoch, position), n, size = self._from, len(self.data.X), self.recipe.batch_size
        if progress.epoch == epoch:
            return _batches(progress.position - position, size)
        between = (progress.epoch - epoch - 1) * _batches(n, size)
        return _batches(n - position, size) + between + _batches(progress.position, size)


def _batches(points: int, size: int) -> int:
    return max(-(-points // size), 0)


_routes: WeakKeyDictionary[Progress, dict[tuple[Recipe, Data], Route]] = WeakKeyDictionary()


def route(start: Progress, recipe: Recipe, data: Data) -> Route:
    """Return the route of a recipe from a start, cached for as long as that start exists.

    An optimiser other than the start's own sets out from rest.
    """
    known = _routes.setdefault(start, {})
    if (recipe, data) not in known:
        if len(known) >= MOST_ROUTES:
            known.clear()
        if len(start.moments) != recipe.optimizer.n_moments:
            start = Progress.fresh(start.network, recipe.optimizer, start.epoch, start.position)
        known[recipe, data] = Route(start, recipe, data)
    return known[recipe, data]


def path_through(runs: Sequence[Run], recipe_of: RecipeOf) -> Array:
    """Return every run's place, with the first MOST_STEPS steps between them filled in.

    A new leg begins wherever the weights were edited or the recipe was changed.
    """
    pieces: list[Array] = []
    spare, first = MOST_STEPS, 0
    while first < len(runs) and spare:
        start, steps = runs[first], 0
        leg = route(start.progress, recipe_of(start.settings), start.data)
        for run in runs[first + 1 :]:
            if (further := leg.steps_to(run.progress)) > spare:
                spare = steps
                break
            if math.dist(leg.places(further)[-1].tolist(), _place(run)) > 1e-9:
                break
            first, steps = first + 1, further
        # The last run that this leg reached begins the next, since it may have a new recipe.
        pieces.append(leg.places(max(steps - 1, 0)))
        first, spare = first + (not steps), spare - steps
    return np.concatenate([*pieces, np.reshape([_place(run) for run in runs[first:]], (-1, 2))])


def _place(run: Run) -> list[float]:
    return list(run.progress.network.theta.tolist()[:2])
