"""Encoding columns as a network's inputs, with a unit for each category and no gaps."""

from collections.abc import Sequence

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Coding
from geoapp.data.sampling import sample
from geoapp.data.tables.table import Column


def unit_names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(name for c in columns for name in Coding(c.name, c.labels).names)


def learn_codings(columns: Sequence[Column], rows: Array) -> tuple[Coding, ...]:
    """Return the columns' codings, which fill gaps with these rows' median or commonest label.

    Where a column's gaps are a category, a gap in a new case is of that category too.
    """
    codings = []
    for column in columns:
        values, fill = column.values[rows], 0.0
        if column.gap_label:
            fill = column.labels.index(column.gap_label)
        elif len(given := values[~np.isnan(values)]):
            usual = np.bincount(given.astype(int)).argmax() if column.labels else np.median(given)
            fill = float(usual)
        codings.append(Coding(column.name, column.labels, fill))
    return tuple(codings)


def encode(columns: Sequence[Column], codings: Sequence[Coding], rows: Array) -> Array:
    return np.hstack([code(c.values[rows]) for c, code in zip(columns, codings, strict=True)])


def most_telling(columns: Sequence[Column], rows: Array, T: Array) -> tuple[str, ...]:
    """Name the input that explains most of T by least squares, and the one that adds most to it.

    Two categories would put all the points on four spots, so a number goes with one if it can.
    """
    names, some = unit_names(columns), sample(len(rows))
    if len(names) <= 2:
        return names
    X = encode(columns, learn_codings(columns, rows[some]), rows[some])
    X, T = X - X.mean(axis=0), T[some] - T[some].mean(axis=0)
    X /= np.maximum(np.linalg.norm(X, axis=0), 1e-300)
    is_category = np.array([bool(c.labels) for c in columns for _ in unit_names([c])])
    picked: list[int] = []
    for _ in range(2):
        # The small term keeps a copy of the first, of which only rounding is left, from winning.
        explained = ((X.T @ T) ** 2).sum(axis=1) / ((X**2).sum(axis=0) + 1e-6)
        if is_category[picked].any() and not is_category.all():
            explained[is_category] = -1
        explained[picked] = -1
        picked.append(best := int(explained.argmax()))
        X = X - np.outer(X[:, best], X[:, best] @ X)
    return tuple(names[k] for k in picked)
