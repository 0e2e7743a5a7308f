"""The perceptron's mistakes, and Novikoff's bound on them."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.history import Run

from .problems import CORNERS, SIDES
from .routes import RecipeOf, route


def widest_margin(signed: Array) -> float:
    """Return the margin γ by which the best boundary through the origin clears every point.

    Each row of `signed` is a point's t·x.

    γ is the distance from the origin to the hull of the rows, which is nearest on one of its edges.
    """
    nearest = (
        a + np.clip(a @ (a - b) / ((a - b) @ (a - b)), 0, 1) * (b - a)
        for a, b in combinations(signed, 2)
    )
    return min(float(np.hypot(*point)) for point in nearest)


RADIUS = float(np.hypot(*CORNERS.T).max())
MARGIN = widest_margin(CORNERS * SIDES[:, None])
MISTAKE_BOUND = (RADIUS / MARGIN) ** 2  # It holds for a start at w = 0.


def follows_the_rule(run: Run) -> bool:
    """Return whether a run uses the perceptron's rule: plain descent on one point at a time."""
    names = "problem", "optimizer", "batch_size"
    return tuple(run.settings[name] for name in names) == ("perceptron", "sgd", 1)


def count_mistakes(runs: Sequence[Run], recipe_of: RecipeOf) -> int:
    """Count the mistakes by replaying the steps, since the rule moves the weights once for each."""
    count = 0
    for before, after in pairwise(runs):
        if before.status != "solved":
            leg = route(before.progress, recipe_of(before.settings), before.data)
            places = leg.places(leg.steps_to(after.progress))
            count += int(np.diff(places, axis=0).any(axis=1).sum())
    return count


def tally(count: int) -> str:
    return f"{counted(count, 'mistake')} so far. (R/γ)² = {MISTAKE_BOUND:.0f}."
