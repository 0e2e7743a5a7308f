"""Notes on what makes a score suspect. They name the cells, and change nothing."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.data.tables.choosing import Chosen, listed
from geoapp.data.tables.kinds import ENOUGH_ROWS
from geoapp.data.tables.table import Column, Table
from geoapp.errors import quote

FAR = 3  # A value is far out if it lies this many times the others' range beyond them.
FEW_VALUES = 5  # A column with fewer different values has no range to speak of.
UNEXPLAINED = 0.002  # The share of a numeric target's variance that a give-away may leave.
MISTAKEN = 0.02  # The share of the baseline's mistakes that a give-away may still make.
MOST_NAMED = 5


def suspicions(table: Table, chosen: Chosen) -> tuple[str, ...]:
    if len(chosen.rows) < ENOUGH_ROWS:
        return ()
    return (*_give_aways(chosen), *_lone_classes(table, chosen), *_far_values(table, chosen))


def _give_aways(chosen: Chosen) -> list[str]:
    """Return a note on inputs that give the target away. A table's only input is meant to."""
    some = sample(len(chosen.rows))
    rows, y = chosen.rows[some], chosen.y[some]
    names = [c.name for c in chosen.columns if _decides(c, rows, y, bool(chosen.classes))]
    if not names or len(chosen.columns) < 2:
        return []
    subject = f"Each of {listed(names)}" if names[1:] else quote(names[0])
    return [
        f"{subject} gives the target away, with no other input. Leave it out of the inputs if it "
        "would not be known for a new case."
    ]


def _decides(column: Column, rows: Array, y: Array, is_class: bool) -> bool:
    """Return whether the target follows from this column, by lookup, a line or thresholds."""
    is_given = ~np.isnan(column.values[rows])
    x, y = column.values[rows][is_given], y[is_given]
    if len(x) < max(2 * ENOUGH_ROWS, len(rows) / 2) or not (np.ptp(x) and np.ptp(y)):
        return False
    distinct, group = np.unique(x, return_inverse=True)
    recurs = len(x) >= 3 * len(distinct)
    if not is_class:
        if not column.labels:
            return _is_a_line(x, y)
        means = np.bincount(group, y) / np.bincount(group)
        return recurs and bool((y - means[group]).var() < UNEXPLAINED * y.var())
    counts = np.zeros((len(distinct), int(y.max()) + 1))  # By the column's value, and by class.
    np.add.at(counts, (group, y.astype(int)), 1)
    mistakes, baseline = len(y) - counts.max(axis=1).sum(), len(y) - counts.sum(axis=0).max()
    in_bands = np.count_nonzero(np.diff(counts.argmax(axis=1))) < len(np.unique(y))
    is_rule = recurs or (in_bands and not column.labels)
    return bool(is_rule and baseline >= FEW_VALUES and mistakes <= MISTAKEN * baseline)


def _is_a_line(x: Array, y: Array) -> bool:
    """Return whether y is a line in x, ignoring y's extremes, since one far row can fake one."""
    inner = (y.min() < y) & (y < y.max())
    if inner.sum() < ENOUGH_ROWS or not (np.ptp(x[inner]) and np.ptp(y[inner])):
        return False
    return bool(1 - np.corrcoef(x[inner], y[inner])[0, 1] ** 2 < UNEXPLAINED)


def _lone_classes(table: Table, chosen: Chosen) -> list[str]:
    """Return a note on a class of one row at either end, which may be a header or a footnote."""
    if not chosen.classes:
        return []
    codes = chosen.y.astype(int)
    is_lone, notes = np.bincount(codes)[codes] == 1, []
    if is_lone[0]:
        mend = "delete it"
        if outline := table.outline:
            after = outline.lines[chosen.rows[is_lone.argmin()]]
            mend = f"set first_row={after}" if outline.header_line else f"set header={after - 1}"
        notes.append((0, "top", f"If that is a part of the header, {mend}."))
    if is_lone[-1]:
        notes.append((-1, "bottom", "If that is a total or a footnote, delete it."))
    return [
        f"The class {quote(chosen.classes[codes[k]])} has only one row, at the {end} "
        f"({table.place(chosen.rows[k])}). {advice}"
        for k, end, advice in notes
    ]


def _far_values(table: Table, chosen: Chosen) -> list[str]:
    columns = [*chosen.columns, *([] if chosen.classes else [table.column(chosen.target)])]
    found = []
    for column in (each for each in columns if not each.labels):
        values = column.values[chosen.rows]
        for value in _far_ends(values[~np.isnan(values)]):
            rows = chosen.rows[values == value].tolist()
            where = f"{len(rows):,} rows" if rows[1:] else table.place(rows[0])
            found.append(f"{quote(column.text(rows[0]))} in {quote(column.name)} ({where})")
    if not found:
        return []
    more = f" and {len(found) - MOST_NAMED} more" * (len(found) > MOST_NAMED)
    return [
        f"Far outside the rest of the column: {', '.join(found[:MOST_NAMED])}{more}. If that is a "
        "total or a code for “unknown”, delete its row or empty the cell."
    ]


def _far_ends(values: Array) -> list[float]:
    """Return the least and the greatest value, if they are far from all that lie between."""
    if len(np.unique(values[sample(len(values))])) < FEW_VALUES:
        return []
    low, high = values.min(), values.max()
    inner = values[(low < values) & (values < high)]
    beyond = {low: inner.min() - low, high: high - inner.max()}
    return [end for end, distance in beyond.items() if distance > FAR * np.ptp(inner)]
