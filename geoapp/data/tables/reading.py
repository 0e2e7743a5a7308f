"""Reading a table: bytes to rows, rows to a header and a body, the body to columns."""

import re

import numpy as np

from geoapp.data.tables.cells import tidy
from geoapp.data.tables.columns import ColumnReader, survey
from geoapp.data.tables.layout import find_layout
from geoapp.data.tables.rows import decode, find_separator, split_rows
from geoapp.data.tables.table import MAX_NAME, Column, Table, counts_rows
from geoapp.errors import quote

# Includes no name at all, and “PassengerId”, but not “NO”, which is a gas.
_ROW_NUMBER_NAME = re.compile(
    r"(?i:|#|№|unnamed: 0|\.\.\.1|index|idx|id|no\.|nr\.?|obs|row.?(no\.?|num(ber)?|names?)?"
    r"|.*[ _.]id)|.*[a-z]I[dD]|[Nn]o"
)


def read_table(content: bytes | str) -> Table:
    """Raises InputError, naming the place, if the content is not a table."""
    text = decode(content)
    separator = find_separator(text)
    layout = find_layout(split_rows(text, separator))
    notes = list(layout.notes)
    lines = [row.line for row in layout.body]
    width = len(layout.header)
    # Slicing one flat list is several times quicker than visiting every row for every column.
    flat: list[str] = []
    for row in layout.body:
        flat += row.cells[:width]

    headings, surveys = [], []
    for index, heading in enumerate(map(tidy, layout.header)):
        if any(map(str.strip, cells := flat[index::width])):
            headings.append(heading[:MAX_NAME].strip())
            surveys.append(survey(cells))
        elif heading:
            notes.append(f"Set aside column {quote(heading)}, which is empty.")

    marks = {mark for found in surveys for mark in found.marks}
    if not marks and separator == ";" and any("," in s.text for s in surveys if s.numeric):
        marks = {","}
        notes.append("Commas were read as decimal marks, since semicolons separate the columns.")

    first = ColumnReader(_names(headings)[0], surveys[0], lines, marks).read()
    if len(surveys) > 2 and _is_row_numbers(first, headings):
        named = f" ({quote(headings[0])})" if headings[0] else ""
        notes.append(f"Set aside the first column{named}, which numbers the rows.")
        del headings[0], surveys[0]

    columns = []
    for name, found in zip(_names(headings), surveys, strict=True):
        columns.append(ColumnReader(name, found, lines, marks).read())
        if found.numeric and found.unit:
            notes.append(f"Column {quote(name)} was read without its {quote(found.unit)}.")
    return Table(tuple(columns), len(lines), tuple(notes))


def _names(headings: list[str]) -> list[str]:
    """A different name for each column."""
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = stem = heading or f"column {number}"
        copy = 1
        while name in names or (name != heading and name in headings):
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def _is_row_numbers(first: Column, headings: list[str]) -> bool:
    values = first.values
    if not first.numeric or first.fault or not _ROW_NUMBER_NAME.fullmatch(headings[0]):
        return False
    if not any(headings):  # With no name to go by, a short count may be chance.
        return len(values) >= 4 and counts_rows(values)
    # Rows that were filtered or shuffled keep their numbers.
    return bool(np.all(values == np.round(values))) and len(np.unique(values)) == len(values)
