"""What a column holds, and so whether a network can learn from it."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.tables.gaps import has_word_gaps
from geoapp.data.tables.table import MAX_NAME, Column, counts_rows

MAX_CATEGORIES = 64
MAX_GRADES = 16
ENOUGH_ROWS = 10  # In fewer, a column may count the rows or never repeat by chance.
COUNTS_UP = "it counts up by one in each row"

# The last word of a name such as “CustomerId”, “Sample code number” or pandas' “Unnamed: 0”.
_IDENTIFIER = re.compile(
    r"(^| )(id|index|idx|key|nr|number|code|serial|ticket|sample|patient|obs|rows?|rownames?)$"
    r"|^unnamed 0$|^$"
)
_NUMBERED = re.compile(r"(^|[ _.])[Nn]o\.?$")  # “NO” is a gas.
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?i)\d{{4}}-\d\d$|\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?!\d|\.\d)|\d\d?:\d\d"
    rf"|\d\d?[- ]{_MONTH}[- ,]+\d\d|{_MONTH} \d\d?,? \d{{4}}"
)


class Kind(NamedTuple):
    name: str  # number, category, identifier, text, date, constant, empty or unusable.
    reason: str = ""  # Why it is no input unless it is asked for, to follow “since”.

    @property
    def usable(self) -> bool:
        return not self.reason


_known: WeakKeyDictionary[Column, Kind] = WeakKeyDictionary()


def kind_of(column: Column) -> Kind:
    if column not in _known:
        _known[column] = _judge(column)
    return _known[column]


def kind_with_gaps(column: Column) -> Kind:
    """Return a column's kind if gaps count as categories, so a tick or nothing is two values."""
    kind = kind_of(column)
    return Kind("category") if kind.name == "constant" and has_word_gaps(column) else kind


def words_of(name: str) -> list[str]:
    """Split a name into words, the same two for “PassengerId” and “passenger_id”."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _judge(column: Column) -> Kind:
    given = column.values[~np.isnan(column.values)]
    if column.fault and not _is_graded(column, given):
        return Kind("unusable", column.fault)
    if not len(given):
        return Kind("empty", "it is empty")
    if given.min() == given.max():
        return Kind("constant", "it has only one value")
    return _of_words(column.labels, len(given)) if column.labels else _of_numbers(column, given)


def _is_graded(column: Column, given: Array) -> bool:
    """Return whether a column holds grades such as 1, 2 and 3+. Unlike a typo, 3+ recurs."""
    if not 0 < len(column.labels) <= min(MAX_GRADES, len(given) / 3):
        return False
    counts = np.bincount(given.astype(int), minlength=len(column.labels))
    odd = [n for label, n in zip(column.labels, counts, strict=True) if not label.isdecimal()]
    return bool(min(odd, default=0) > 1)


def _of_numbers(column: Column, given: Array) -> Kind:
    if len(given) >= ENOUGH_ROWS and counts_rows(given):
        return Kind("identifier", "it counts the rows")
    words = words_of(column.name)
    if np.all(given == np.round(given)):
        if "date" in words and given.min() > 1800_00_00 and given.max() < 2200_00_00:
            return Kind("date", "it holds dates")
        is_named_so = _IDENTIFIER.search(" ".join(words)) or _NUMBERED.search(column.name)
        # A patient may have come twice, but a shop's number that recurs often is a category's code.
        if is_named_so and len(np.unique(given)) >= 0.8 * len(given):
            return Kind("identifier", "it identifies the rows")
        if len(given) >= ENOUGH_ROWS and np.all(np.diff(given) == 1):
            return Kind("identifier", COUNTS_UP)
    return Kind("number")


def _of_words(labels: tuple[str, ...], n_rows: int) -> Kind:
    some = labels[:: max(1, len(labels) // 100)]
    if sum(bool(_DATE.match(label)) for label in some) >= 0.9 * len(some):
        return Kind("date", "it holds dates or times")
    recurs = len(labels) <= max(n_rows / 2, 2) or len(labels) < n_rows < ENOUGH_ROWS
    if recurs and len(labels) <= MAX_CATEGORIES and max(map(len, labels)) <= MAX_NAME:
        return Kind("category")
    if sum(label.count(" ") for label in some) >= 3 * len(some):
        return Kind("text", "it is free text")
    if len(labels) >= 0.9 * n_rows:
        return Kind("identifier", "it names the rows")
    return Kind("text", f"it has {len(labels):,} different values, too many for categories")
