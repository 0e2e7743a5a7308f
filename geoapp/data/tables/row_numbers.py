"""A first column that only numbers the rows, which version 1 dropped as it read a file."""

import re
from dataclasses import replace

import numpy as np

from geoapp.data.tables.table import Table, counts_rows, name_columns

# Includes no name at all, and “PassengerId”, but not “NO”, which is a gas.
_NAME = re.compile(
    r"(?i:|#|№|unnamed: 0|\.\.\.1|index|idx|id|no\.|nr\.?|obs|row.?(no\.?|num(ber)?|names?)?"
    r"|.*[ _.]id)|.*[a-z]I[dD]|[Nn]o"
)


def without_row_numbers(table: Table) -> Table:
    """The columns that version 1 read from the same file: names, order and values.

    It dropped a first column of distinct whole numbers with a name such as “id”, or a blank one,
    if two columns remained. Only then did it name the unnamed, so “column 2” was its “column 1”.
    An unpacked table has no headings, and comes back as it is: it holds what was read at the time.
    """
    if len(table.headings) < 3 or not _numbers_rows(table):
        return table
    headings = table.headings[1:]
    named = zip(table.columns[1:], name_columns(headings), strict=True)
    columns = tuple(replace(column, name=name) for column, name in named)
    return replace(table, columns=columns, headings=headings)


def _numbers_rows(table: Table) -> bool:
    first = table.columns[0]
    values = first.values
    if not first.numeric or first.fault or not _NAME.fullmatch(table.headings[0]):
        return False
    if not any(table.headings):  # With no name to go by, a short count may be chance.
        return len(values) >= 4 and counts_rows(values)
    # Rows that were filtered or shuffled keep their numbers.
    return bool(np.all(values == np.round(values))) and len(np.unique(values)) == len(values)
