"""Gaps among words, which may mean something: NA can be North America, and a blank can be “no”."""

from collections import Counter
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.data.tables.cells import tidy
from geoapp.data.tables.table import Column

EMPTY = "(empty)"

_named: WeakKeyDictionary[Column, Column] = WeakKeyDictionary()


def spellings(column: Column) -> Counter[str]:
    """How often each way of writing a gap occurs in the column."""
    rows = np.flatnonzero(np.isnan(column.values)).tolist()
    return Counter(_spelling(column, row) for row in rows)


def has_word_gaps(column: Column) -> bool:
    return bool(column.labels) and bool(np.isnan(column.values).any())


def with_gaps_named(column: Column) -> Column:
    """A column of words in which each spelling of a gap has become a label like the others."""
    if not has_word_gaps(column):
        return column
    if column not in _named:
        words = [
            column.spell(code) if code else _spelling(column, row)
            for row, code in enumerate(column.cells.split(","))
        ]
        labels = tuple(sorted(set(words)))
        codes = {label: str(code) for code, label in enumerate(labels)}
        cells = ",".join(map(codes.__getitem__, words))
        gap = min(set(labels) - set(column.labels), default=EMPTY)
        _named[column] = replace(column, labels=labels, cells=cells, gap_label=gap)
    return _named[column]


def _spelling(column: Column, row: int) -> str:
    typed = column.typed[row] if column.typed else ""
    return (typed and tidy(typed)) or EMPTY
