"""Five sparse features, after "Toy Models of Superposition" (Elhage and others, 2022)."""

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data
from geoapp.nn.losses import Loss

FEATURES, POINTS = 5, 2000
IMPORTANCE = frozen(0.9 ** np.arange(FEATURES))
WEIGHTED_ERROR = Loss(
    "Weighted squared error",
    terms=lambda Z, Y, T, output: IMPORTANCE / FEATURES * (Y - T) ** 2,
    delta=lambda Z, Y, T, output: output.pull_back(Z, Y, 2 * IMPORTANCE / FEATURES * (Y - T)),
    torch=f"(tensor({IMPORTANCE.tolist()}) * (y - t) ** 2).mean()",
)


def sparse_points(presence: float) -> Data:
    """Return points in which each feature is from U(0, 1) with this chance, and otherwise 0.

    The draws are multiples of irrational numbers, which fill space more evenly than random ones.
    So no feature is commoner by luck, and no two go together.
    """
    draws = np.arange(1, POINTS + 1)[:, None] * np.sqrt([2, 3, 5, 7, 11]) % 1
    X = frozen(np.where(draws < presence, draws / presence, 0))
    return Data(X, X)


def surviving(W: Array) -> Array:
    """Return the columns that carry their feature: those that are at least half a unit long."""
    return W.T[np.hypot(*W) >= 0.5]
