"""Gaps among words, which may mean something: NA can be North America, and a blank can be “no”."""

from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.data.tables.cells import tidy
from geoapp.data.tables.table import Column

EMPTY = "(empty)"

_named: WeakKeyDictionary[Column, Column] = WeakKeyDictionary()


def spellings(column: Column) -> list[str]:
    """Return the ways in which the column's gaps are written."""
    rows = np.flatnonzero(np.isnan(column.values)).tolist()
    typed = set(map(column.typed.__getitem__, rows)) if column.typed else {""}
    return sorted({tidy(cell) or EMPTY for cell in typed})


def has_word_gaps(column: Column) -> bool:
    return bool(column.labels) and bool(np.isnan(column.values).any())


def with_gaps_named(column: Column) -> Column:
    """Return a column of words in which each spelling of a gap has become a label."""
    if not has_word_gaps(column):
        return column
    if column not in _named:
        label = cache(lambda cell, typed: column.spell(cell) or tidy(typed) or EMPTY)
        words = [*map(label, column.cells.split(","), column.typed or [""] * len(column.values))]
        labels = tuple(sorted(set(words)))
        codes = {label: str(code) for code, label in enumerate(labels)}
        cells = ",".join(map(codes.__getitem__, words))
        gap = min(set(labels) - set(column.labels), default=EMPTY)
        _named[column] = replace(column, labels=labels, cells=cells, gap_label=gap)
    return _named[column]
