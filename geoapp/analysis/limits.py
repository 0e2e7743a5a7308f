"""The best scores that the data allow to straight boundaries and to any network."""

from collections.abc import Callable
from functools import wraps
from itertools import combinations
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Scale
from geoapp.data.points import Data, class_of
from geoapp.data.sampling import sample

MOST_POINTS = 500  # The work here grows with the square of their number.
NEIGHBOURS = 3

Found = TypeVar("Found")


def remembered(measure: Callable[[Data], Found]) -> Callable[[Data], Found]:
    """Cache a measure for each set of data, without keeping a large table alive."""
    known: WeakKeyDictionary[Data, Found] = WeakKeyDictionary()

    @wraps(measure)
    def recall(data: Data) -> Found:
        if data not in known:
            known[data] = measure(data)
        return known[data]

    return recall


@remembered
def most_right_by_lines(data: Data) -> float:
    """Return a ceiling on the accuracy of straight boundaries, for one or two inputs.

    The points that are right in any two classes lie on either side of one line, so that pair's
    fewest errors are made at least. Errors among a sample are errors among all the points too.
    """
    rows = sample(len(data.X), MOST_POINTS)
    X, classes = data.X[rows], class_of(data.T[rows], 0)
    errors = 0
    for a, b in combinations(np.unique(classes), 2):
        pair = (classes == a) | (classes == b)
        errors = max(errors, fewest_errors(X[pair], np.where(classes[pair] == a, 1, -1)))
    return 1 - errors / len(data.X)


def fewest_errors(X: Array, signs: Array) -> int:
    """Return a number of errors that no line can beat on these two classes.

    Any line can slide until it meets a point, so it is enough to turn one about each point.
    """
    x, y = np.pad(X, ((0, 0), (0, 2 - X.shape[1]))).T
    dx, dy = x - x[:, None], y - y[:, None]
    side = np.where(dy == 0, np.sign(dx), np.sign(dy))  # 0 at the pivot, which counts as right.
    order = np.arctan2(np.abs(dy), side * dx).argsort(axis=1)
    votes = np.take_along_axis(side * signs, order, axis=1)
    # Each point that the turning line passes changes sides.
    lead = np.abs(votes.sum(axis=1, keepdims=True) - 2 * votes.cumsum(axis=1)).max(axis=1)
    return int((np.abs(votes).sum(axis=1) - lead).min() // 2)


@remembered
def most_explained_by_planes(data: Data) -> float:
    """Return the share of variance that least squares explains, which no linear network beats."""
    rows = sample(len(data.X))
    X, T = Scale.standard(data.X[rows]).apply(data.X[rows]), data.T[rows]
    X = np.column_stack([X, np.ones(len(X))])
    return explained(X @ np.linalg.lstsq(X, T)[0], T)


def explained(Y: Array, T: Array) -> float:
    return 1 - float(((Y - T) ** 2).mean() / T.var()) if T.var() else 1.0


def neighbours_score(X: Array, T: Array, is_classes: bool) -> float:
    """Return how well nearest neighbours predict the targets: accuracy, or variance explained.

    That needs no network, and is low where noise decides the targets.
    """
    if len(X) <= NEIGHBOURS:
        return 0.0
    rows = sample(len(X), MOST_POINTS)
    X, T = Scale.standard(X[rows]).apply(X[rows]), T[rows]
    distances = (X * X).sum(axis=1) - 2 * X @ X.T  # Squared, less a constant for each row.
    np.fill_diagonal(distances, np.inf)
    Y = T[distances.argpartition(NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]].mean(axis=1)
    return float((class_of(Y, 0) == class_of(T, 0)).mean()) if is_classes else explained(Y, T)
