"""How many hidden units are sure to be enough for a boolean function, shown by building it."""

from functools import lru_cache

import numpy as np

from geoapp.analysis.boolean_formulas import essence
from geoapp.analysis.separability import Separable, verdict
from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, all_rows


@lru_cache(maxsize=256)
def units_enough(table: TruthTable) -> int:
    """Return a width of the first hidden layer that is sure to be enough for a truth table.

    Fewer units may do. Later layers only pass the answer on.
    """
    if isinstance(verdict(table), Separable):
        return 1
    names, cube = essence(table)
    rows, is_true = all_rows(len(names)).astype(int), cube.ravel()
    return min(_terms(rows, is_true), _terms(rows, ~is_true), _steps(rows, is_true))


def _terms(rows: Array, is_true: Array) -> int:
    """Return the units needed for an OR of ANDs, with one for each AND.

    Each AND drops as many of its letters as it can.
    """
    left, n_terms = is_true.copy(), 0
    while left.any():
        agrees, kept = rows == rows[left.argmax()], np.ones(rows.shape[1], bool)
        for letter in range(len(kept)):
            kept[letter] = False
            kept[letter] = not is_true[agrees[:, kept].all(axis=1)].all()
        left &= ~agrees[:, kept].all(axis=1)
        n_terms += 1
    return n_terms


def _steps(rows: Array, is_true: Array) -> int:
    """Return the units needed if a count of the inputs decides the answer, as in parity.

    It takes one unit for each count at which the answer flips.
    """
    fewest = len(rows)
    for origin in rows[: len(rows) // 2]:  # Which inputs are counted when they are false.
        counts = (rows != origin).sum(axis=1)
        shares = np.bincount(counts, is_true) / np.bincount(counts)
        if not (shares % 1).any():
            fewest = min(fewest, int(np.count_nonzero(np.diff(shares))))
    return fewest
