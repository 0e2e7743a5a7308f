"""Which rows are the title, the header, the data and the footer."""

import re
from dataclasses import dataclass
from statistics import multimode

from geoapp.data.tables.cells import is_number, tidy
from geoapp.data.tables.header import filled, find_header, is_remark
from geoapp.data.tables.rows import SAMPLE, TOO_LONG, Row
from geoapp.data.tables.table import MAX_COLUMNS, MAX_ROWS
from geoapp.errors import InputError, quote

MAX_FOOTER = 10  # Rows.
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|mean|average", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    header: list[str]  # A cell for each column; all empty if the table has no header.
    body: list[Row]  # Each has a cell for each column, and perhaps blank ones beyond.
    notes: list[str]


def find_layout(rows: list[Row]) -> Dialect:
    if not rows:
        raise InputError("The table is empty. Give one row for each point.")
    sample = [row.cells[:MAX_COLUMNS] for row in rows[:SAMPLE]]
    widths = [len(cells) for cells in sample if len(cells) > 1]
    if not widths:
        raise InputError(
            f"Line {rows[0].line} has only one column, and a table needs an input and a target. "
            "Separate the columns with commas, semicolons or tabs."
        )
    width = multimode(widths[len(widths) // 2 :])[0]
    at, start = find_header(sample, width)
    end = _find_footer(rows, start, width)
    body = rows[start:end]
    if not body:
        raise InputError(f"There are no rows of data below line {rows[start - 1].line}. Add some.")
    if len(body) > MAX_ROWS:
        raise InputError(TOO_LONG)

    notes = _set_aside(rows[: start if at is None else at], "above the table")
    if at is None:
        header = [""] * width
        notes.append(f"There is no header: line {body[0].line} was read as data.")
    else:
        header = _fit_header(sample[at], body, width)
        notes += _set_aside(rows[at + 1 : start], "below the header")
    _refuse_ragged(header, body)
    return Dialect(header, body, notes + _set_aside(rows[end:], "below the table"))


def _find_footer(rows: list[Row], start: int, width: int) -> int:
    """The index that follows the last row of data."""
    end = len(rows)
    while end > max(start, len(rows) - MAX_FOOTER):
        cells = rows[end - 1].cells
        word = filled(cells)[0]
        place = cells.index(next(filter(str.strip, cells)))
        # "average" is a class, and no summary, if it occurs in other rows.
        is_total = _TOTAL.fullmatch(word.rstrip(":")) and not any(
            cells[place] in row.cells for row in rows[start : end - 1]
        )
        is_footnote = place == 0 and is_remark(cells, width) and not any(map(is_number, cells))
        if not is_total and not is_footnote:
            break
        end -= 1
    return end


def _fit_header(header: list[str], body: list[Row], width: int) -> list[str]:
    """One cell for each column, though either the header or the rows may end in a separator."""
    if len(header) == width - 1 and all(
        row.cells[0].strip() == str(number) and filled(row.cells[width - 1 :])
        for number, row in enumerate(body, 1)
    ):
        return ["", *header]  # R writes no cell above its row numbers.
    while len(header) > width and not header[-1].strip():
        header = header[:-1]
    return header


def _refuse_ragged(header: list[str], body: list[Row]) -> None:
    width = len(header)
    for line, cells in body:
        if len(cells) < width:
            name = tidy(header[len(cells)])
            column = quote(name) if name else len(cells) + 1
            raise InputError(
                f"Line {line} ends before column {column}: it has {len(cells)} of {width} cells. "
                "Add what is missing (an empty cell will do), or delete the line."
            )
        if len(cells) > width and (extra := filled(cells[width:])):
            raise InputError(
                f"Line {line}, column {width + 1}: {quote(extra[0])} lies beyond the table's "
                f"{width} columns. Name its column, or, if a cell holds the separator (as a "
                "decimal comma may), put that cell in quotation marks."
            )


def _set_aside(rows: list[Row], where: str) -> list[str]:
    if not rows:
        return []
    first, last = rows[0].line, rows[-1].line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    return [f"Set aside {lines}, {where}: {quote(' '.join(filled(rows[0].cells)))}."]
