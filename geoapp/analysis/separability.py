"""Whether one unit can compute a boolean function: weights that do, or a proof that none do.

If true rows p, q and false rows r, s have p + q = r + s, then w·x + b summed over the first pair
equals its sum over the second, so it cannot be positive on one and negative on the other. Up to
8 inputs, every function without such rows is separable (Muroga, Tsuboi and Baugh, 1970).
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, truth_table
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.nn.network import Architecture, Layer

STEPS_A_ROW = 4  # The least work that the perceptron does.


@dataclass(frozen=True)
class Separable:
    """Weights for which, on inputs of 0 and 1, w·x + b is > 0 on true rows and < 0 on false."""

    weights: tuple[int, ...]
    bias: int


@dataclass(frozen=True)
class Inseparable:
    """A proof that no weights exist: two true rows whose inputs add up to two false rows'."""

    true_rows: tuple[int, int]
    false_rows: tuple[int, int]


@lru_cache(maxsize=256)
def verdict(table: TruthTable) -> Separable | Inseparable:
    data = table.data()
    X, is_true = data.X, data.T[:, 0] == 1
    if is_true.all() or not is_true.any():
        return Separable((0,) * X.shape[1], 1 if is_true[0] else -1)
    return _equal_sums(X, is_true) or _smallest_rounding(_perceptron(X, is_true), X, is_true)


def apply_weights(lesson: Lesson) -> None:
    """Drop the hidden layers, and set the least multiple of the verdict's weights that solves."""
    found = verdict(truth_table(lesson.settings["expression"]))
    if isinstance(found, Inseparable):
        raise InputError("No weights can do that: this function needs a hidden layer.")
    W, b = np.array([found.weights]), np.array([found.bias])
    single = Architecture((W.size, 1), output=lesson.architecture.output)
    # Every sum is at least 1 away from 0, and σ(−3)² < 0.01, so this ends by the third multiple.
    multiples = (single.network([Layer(k * W, k * b)]) for k in count(1))
    solving = next(each for each in multiples if lesson.status_of(each) == "solved")
    lesson.take_help("why", hidden=(), layers=solving.layers, running=False)


def _equal_sums(X: Array, is_true: Array) -> Inseparable | None:
    # Read in base 3, two rows add without a carry, so one number stands for their sum.
    codes = X.astype(int) @ 3 ** np.arange(X.shape[1])
    rows = np.flatnonzero(is_true), np.flatnonzero(~is_true)
    sums = [np.add.outer(codes[side], codes[side]) for side in rows]
    shared = sums[0][np.isin(sums[0], sums[1], kind="table")]
    if not shared.size:
        return None
    (p, q), (r, s) = (
        side[np.argwhere(pairs == shared[0])[0]].tolist()
        for side, pairs in zip(rows, sums, strict=True)
    )
    return Inseparable((p, q), (r, s))


def _perceptron(X: Array, is_true: Array) -> Array:
    """Return weights that separate the rows, found by always mending the worst row."""
    signed = np.column_stack([2 * X - 1, np.ones(len(X))]) * np.where(is_true, 1, -1)[:, None]
    w = signed.sum(axis=0)  # Each input's agreement with the output: a good first guess.
    steps = 0
    while True:
        margins = signed @ w
        worst = margins.argmin()
        # Going on after the first success widens the margin, which then survives coarser rounding.
        if margins[worst] > 0 and steps >= STEPS_A_ROW * len(X):
            return w[:-1]
        w += signed[worst]
        steps += 1


def _smallest_rounding(w: Array, X: Array, is_true: Array) -> Separable:
    """Round w at ever larger scales, until it separates. At the latest, w itself does."""
    largest, X_true, X_false = np.abs(w).max(), X[is_true], X[~is_true]
    scale = gap = 0
    while gap < 1:
        scale += 1
        weights = np.round(w * scale / largest)
        highest_false = int((X_false @ weights).max())
        gap = int((X_true @ weights).min()) - highest_false
    factor = 2 if gap == 1 else 1  # No whole number lies between neighbours.
    bias = -(factor * highest_false + factor * gap // 2)
    return Separable(tuple(factor * int(weight) for weight in weights), bias)
