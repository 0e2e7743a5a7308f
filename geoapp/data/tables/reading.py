"""Reading a table: bytes to rows, rows to a header and a body, the body to columns."""

import re
from dataclasses import replace

import numpy as np

from geoapp.data.decoding import decode
from geoapp.data.tables.cells import tidy
from geoapp.data.tables.columns import Cells
from geoapp.data.tables.formats.header import HeaderAndBody, find_layout
from geoapp.data.tables.formats.outline import AUTOMATIC, FirstLines, Outline, Row
from geoapp.data.tables.formats.records import ARFF, JSON, read_arff, read_json
from geoapp.data.tables.formats.rows import RawTable, collect
from geoapp.data.tables.formats.separated import read_separated
from geoapp.data.tables.formats.workbook import ZIP, read_workbook
from geoapp.data.tables.packing import packing
from geoapp.data.tables.table import MAX_BYTES, MAX_NAME, Column, Table, name_columns
from geoapp.errors import InputError, quote
from geoapp.slices import Slices, finish, stretch

ROWS_AT_ONCE = 5000
_NOT_TEXT = re.compile(rb"\A\s*(%PDF|\{\\rtf|<\?xml|(?i:<!doctype|<html))|[\x01-\x08\x0e-\x19]")


def read_table(
    content: bytes | str, sheet: str = "", header: int | str = "", first_row: int | str = ""
) -> Table:
    """Read a table from a file's content, or raise an InputError that names the place at fault.

    `header` and `first_row` are lines of the file, counted from 1. The header may be "none".
    """
    return finish(reading(content, sheet, FirstLines(str(header), str(first_row))))


def reading(
    content: bytes | str, sheet: str = "", start: FirstLines = AUTOMATIC, version_2: bool = False
) -> Slices[Table]:
    """Read a table in slices. With `version_2`, find the rows and cells that version 2 found."""
    rows_end = 0.9 if content[: len(ZIP)] == ZIP else 0.5  # Their share of the time.
    grid = yield from stretch(_read_grid(content, sheet, version_2), 0, rows_end)
    return (yield from stretch(_read_rows(grid, start, version_2), rows_end, 1))


def rereading(table: Table, start: FirstLines) -> Slices[Table]:
    """Read a table's cells again with another header or first row, without its file."""
    if not (outline := table.outline):
        raise InputError(
            "header and first_row cannot be changed for this table. JSON and ARFF name their own "
            "columns, and a table from an older saved run must be loaded again from its file."
        )

    def row(k: int, line: int) -> Row:
        cells = [""] * outline.width
        for position, column in zip(outline.positions, table.columns, strict=True):
            cells[position] = column.text(k)
        return line, cells

    lines = outline.lines.tolist()
    body = yield from stretch(collect(map(row, range(len(lines)), lines), lines[-1]), 0, 0.5)
    rows = sorted([*body, *outline.aside])
    grid = RawTable(rows, outline.place, outline.separator, notes=[*outline.notes])
    return (yield from stretch(_read_rows(grid, start), 0.5, 1))


def _read_rows(grid: RawTable, start: FirstLines, version_2: bool = False) -> Slices[Table]:
    file_notes, layout = tuple(grid.notes), find_layout(grid, start, version_2)
    yield None
    lines = [line for line, _ in layout.body]
    is_data = set(lines)
    aside = tuple(row for row in grid.rows if row[0] not in is_data)
    table, positions = yield from _read_columns(grid, layout)
    if grid.header is None:
        outline = Outline(
            start, layout.header_line, np.array(lines), aside, positions, len(layout.header),
            grid.place, grid.separator, file_notes,
        )  # fmt: skip
        table = replace(table, outline=outline)
    if table.nbytes > MAX_BYTES:
        # What could not be saved is refused before any work is done on it.
        yield from stretch(packing(table), 1, 1)
    return table


def _read_columns(grid: RawTable, layout: HeaderAndBody) -> Slices[tuple[Table, tuple[int, ...]]]:
    """Return the table of the columns that are not empty, and their positions in a row."""
    header, body, _ = layout
    lines, width, notes = [line for line, _ in body], len(header), grid.notes
    # Slicing one flat list is several times quicker than visiting every row for every column.
    flat: list[str] = []
    for start in range(0, len(body), ROWS_AT_ONCE):
        for _, cells in body[start : start + ROWS_AT_ONCE]:
            flat += cells[:width]
        yield None
    grid.rows.clear()
    body.clear()

    headings, found, positions = [], [], []
    for index, heading in enumerate(map(tidy, header)):
        yield index / width / 2
        if any(map(str.strip, cells := flat[index::width])):
            headings.append(heading[:MAX_NAME].strip())
            found.append(Cells(cells, lines, grid))
            positions.append(index)
        elif heading:
            notes.append(f"Set aside column {quote(heading)}, which is empty.")
    marks = {mark for each in found for mark in each.marks} | (set() if grid.separator else {"."})
    likely = {mark for each in found for mark in each.used if mark == "," and grid.separator == ";"}
    usual, names = "," if (marks or likely) == {","} else ".", name_columns(headings)
    flat, columns = [], list[Column]()
    for name in names:  # Each column's cells are let go as it is read.
        yield (1 + len(columns) / len(names)) / 2
        columns.append(found.pop(0).read(name, usual, bool(marks)))
    return Table(tuple(columns), len(lines), tuple(notes), tuple(headings)), tuple(positions)


def _read_grid(content: bytes | str, sheet: str, version_2: bool) -> Slices[RawTable]:
    raw = content.encode(errors="replace") if isinstance(content, str) else content
    if len(raw) > MAX_BYTES:
        limit = MAX_BYTES // 2**20
        raise InputError(f"The table is too large: the limit is {limit} MB. Keep a part of it.")
    if raw.startswith(ZIP):
        return (yield from read_workbook(raw, sheet, fills_merged=not version_2))
    if sheet:
        raise InputError(f"This is not an .xlsx workbook, so it has no sheet {quote(sheet)}.")
    text, encoding = decode(raw)
    yield None
    # Some exports pad cells with NULs, and DOS ended a file with \x1a.
    text = text.replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
    if _NOT_TEXT.search(text[:4096].encode()):
        raise InputError(
            "This is not plain text, nor an .xlsx workbook without a password. If it is .xls or "
            "another kind of file, save it as .xlsx or “CSV UTF-8”, or paste its cells."
        )
    read = read_json if JSON.match(text) else read_arff if ARFF.search(text) else read_separated
    yield None
    grid = yield from read(text)
    if encoding.startswith("cp"):
        grid.notes.append(f"Read as Windows-{encoding[2:]}. If letters look wrong, save as UTF-8.")
    return grid
