"""The version of saved runs, links and exercises, and how older ones are brought up to date.

Old work is given the settings that it used to get by default. From there on it is like any other.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.reading import reading
from geoapp.data.tables.table import Table, counts_rows, name_columns
from geoapp.errors import InputError
from geoapp.model.settings import read_whole
from geoapp.slices import finish

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson

VERSION = 3

# Includes no name at all, and “PassengerId”, but not “NO”, which is a gas.
_ROW_NUMBER_NAME = re.compile(
    r"(?i:|#|№|unnamed: 0|\.\.\.1|index|idx|id|no\.|nr\.?|obs|row.?(no\.?|num(ber)?|names?)?"
    r"|.*[ _.]id)|.*[a-z]I[dD]|[Nn]o"
)


def read_version(value: object, what: str) -> int:
    version = read_whole(value, f"The {what}'s version", 1, 10**9)
    if version > VERSION:
        raise InputError(
            f"This {what} was saved by a newer geoapp, in format version {version}. "
            f"This one reads up to version {VERSION}: update it to open the {what}."
        )
    return version


def implied_settings(
    version: int, kind: type["Lesson"], given: Mapping[str, Any], own: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the settings that work of this version omits and today's defaults would get wrong."""
    return kind.older_defaults(version, given, own) if version < VERSION else {}


def read_as(version: int, content: bytes | str, sheet: str, start: FirstLines) -> Table:
    """Read a table's file as this version of the format did, for an exercise that names it."""
    table = finish(reading(content, sheet, start, version_2=version <= 2))
    return as_read_by(version, table)


def as_read_by(version: int, table: Table) -> Table:
    """Return the table as this version read it.

    Only version 1 differs: it read 1.544 as a fraction, and took off row numbers before it named
    the columns.
    """
    if version == 1 and any(column.former for column in table.columns):
        table = replace(table, columns=tuple(c.former or c for c in table.columns))
    if version > 1 or len(table.columns) <= 2 or not _starts_with_row_numbers(table):
        return table
    names = name_columns(table.headings[1:])
    columns = (replace(c, name=name) for c, name in zip(table.columns[1:], names, strict=True))
    return replace(table, columns=tuple(columns), headings=table.headings[1:], outline=None)


def _starts_with_row_numbers(table: Table) -> bool:
    first, values = table.columns[0], table.columns[0].values
    if not table.headings or first.labels or not _ROW_NUMBER_NAME.fullmatch(table.headings[0]):
        return False
    if not any(table.headings):
        return len(values) >= 4 and counts_rows(values)
    return bool(np.all(values == np.round(values))) and len(np.unique(values)) == len(values)
