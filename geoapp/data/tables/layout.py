"""Which rows are the title, the header, the data and the footer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import multimode

from geoapp.data.tables.cells import is_missing, is_number, is_word, tidy
from geoapp.data.tables.rows import SAMPLE, TOO_LONG, Row
from geoapp.data.tables.table import MAX_COLUMNS, MAX_ROWS
from geoapp.errors import InputError, quote

MAX_FOOTER = 10  # Rows.
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|mean|average", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    header: list[str]  # A cell for each column; all empty if the table has no header.
    body: list[Row]  # Each has a cell for each column, and perhaps blank ones beyond.
    notes: list[str]


def find_layout(rows: list[Row]) -> Layout:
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
    at, start = _find_header(sample, width)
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
    return Layout(header, body, notes + _set_aside(rows[end:], "below the table"))


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _find_header(sample: list[list[str]], width: int) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data.

    The lower half of the sample shows what data look like. The header stands above the first
    complete row of that kind, and has words where the data have numbers.
    """
    padded = [(cells + [""] * width)[:width] for cells in sample]
    lower = [row for row in padded[len(padded) // 2 :] if any(map(is_number, row))]
    if not lower:
        first = next(i for i, cells in enumerate(sample) if len(cells) >= width)
        return first, first + 1
    columns = list(enumerate(zip(*lower, strict=True)))
    numeric = [j for j, c in columns if sum(map(is_number, c)) >= max(1, sum(map(is_word, c)))]
    usual = [j for j, c in columns if 2 * len(_filled(c)) > len(c)]

    def count(i: int) -> tuple[int, int]:
        cells = [padded[i][j] for j in numeric]
        return sum(map(is_word, cells)), sum(map(is_number, cells))

    def is_complete(i: int) -> bool:
        words, numbers = count(i)
        return numbers > 0 and not words and all(padded[i][j].strip() for j in usual)

    def is_heading(i: int) -> bool:
        words, numbers = count(i)
        return words > numbers

    first = next(filter(is_complete, range(len(sample))), len(sample) // 2)
    headings = [i for i in range(first) if is_heading(i) and len(_filled(sample[i])) > 1]
    if headings:
        # Group names above the header, and units below it, have gaps or repeat themselves.
        at = max(headings, key=lambda i: (len(set(_filled(padded[i]))), len(sample[i]) >= width))
        start = at + 1
        while start < first and is_heading(start) and not count(start)[1]:
            start += 1
        return at, start
    start = next(i for i in range(first + 1) if i == first or not _is_remark(sample[i], width))
    if _numbers_are_names(padded[start], padded[start + 1 :]):
        return start, start + 1
    return None, start


def _is_remark(cells: list[str], width: int) -> bool:
    """Whether a row outside the data is a title or a footnote."""
    filled = _filled(cells)
    if len(filled) == 1:
        return is_word(filled[0])
    return len(cells) < width and not any(map(is_number, cells))


def _numbers_are_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row names columns by year, or by 0, 1, 2, … as pandas does."""
    places = [j for j, cell in enumerate(row) if is_number(cell)]
    numbers = [row[j].strip() for j in places]
    if len(numbers) < 2 or not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    if numbers != [str(int(numbers[0]) + step) for step in range(len(numbers))]:
        return False
    if any(cell == other[j] for j, cell in enumerate(row) if is_word(cell) for other in below):
        return False
    fractions = sum(bool(re.search("[.,]", other[j])) for j in places[:2] for other in below)
    return numbers[0] != "0" or fractions > 1.8 * len(below) > 0


def _find_footer(rows: list[Row], start: int, width: int) -> int:
    """The index that follows the last row of data."""
    end = len(rows)
    while end > max(start, len(rows) - MAX_FOOTER):
        cells = rows[end - 1].cells
        word = _filled(cells)[0]
        place = cells.index(next(filter(str.strip, cells)))
        # "average" is a class, and no summary, if it occurs in other rows.
        is_total = _TOTAL.fullmatch(word.rstrip(":")) and not any(
            cells[place] in row.cells for row in rows[start : end - 1]
        )
        if not is_total and not (place == 0 and _is_remark(cells, width)):
            break
        end -= 1
    return end


def _fit_header(header: list[str], body: list[Row], width: int) -> list[str]:
    """One cell for each column, though either the header or the rows may end in a separator."""
    if len(header) == width - 1 and all(
        row.cells[0].strip() == str(number) and _filled(row.cells[width - 1 :])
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
            column = len(cells) + 1 if is_missing(name) else quote(name)
            raise InputError(
                f"Line {line} ends before column {column}: it has {len(cells)} of {width} cells. "
                "Add what is missing (an empty cell will do), or delete the line."
            )
        if len(cells) > width and (extra := _filled(cells[width:])):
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
    return [f"Set aside {lines}, {where}: {quote(' '.join(_filled(rows[0].cells)))}."]
