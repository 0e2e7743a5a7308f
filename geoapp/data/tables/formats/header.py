"""Finding which rows are the title, the header, the data and the footer."""

import re
from statistics import fmean, multimode
from typing import NamedTuple

from geoapp.data.tables.cells import is_number, is_word, tidy
from geoapp.data.tables.formats.outline import NO_HEADER, FirstLines, Row
from geoapp.data.tables.formats.rows import SAMPLE, TOO_LONG, RawTable
from geoapp.data.tables.table import MAX_COLUMNS, MAX_ROWS
from geoapp.errors import InputError, quote

MAX_FOOTER = 10  # Rows.
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):*", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[gmslLVAW]|[\w°µ]{1,3}/\w{1,3}|°[CF]?|min|h|[%$€£-]")


class HeaderAndBody(NamedTuple):
    header: list[str]  # It may be blank.
    body: list[Row]
    header_line: int = 0  # It is 0 if no line of the grid is the header.


def find_layout(grid: RawTable, asked: FirstLines, version_2: bool = False) -> HeaderAndBody:
    """Find the header and the rows of data. Any other rows are reported in the grid's notes."""
    if not grid.rows:
        raise InputError("The table is empty. Give one row for each point.")
    if grid.header is not None and any(asked):
        raise InputError("JSON and ARFF name their own columns. Leave out header and first_row.")
    found = (
        HeaderAndBody(grid.header, grid.rows) if grid.header else _search(grid, asked, version_2)
    )
    header, body, _ = found
    if len(body) > MAX_ROWS:
        raise InputError(TOO_LONG)
    width = len(header)
    for line, cells in body:
        if len(cells) < width:
            column = quote(name) if (name := tidy(header[len(cells)])) else len(cells) + 1
            raise InputError(
                f"Line {line} ends before column {column}: it has {len(cells)} of {width} cells. "
                "Add what is missing, or delete the line."
            )
        if len(cells) > width and (extra := _filled(cells[width:])):
            raise InputError(
                f"Line {line}, column {width + 1}: {quote(extra[0])} lies beyond the table's "
                f"{width} columns. Name its column, or, if a cell holds the separator (as a "
                "decimal comma may), put that cell in quotation marks."
            )
    return found


def _search(grid: RawTable, asked: FirstLines, version_2: bool) -> HeaderAndBody:
    """Find the header and the data in a grid whose format does not say where they are.

    With `version_2`, any first row of words is a header and a repeated header is data, as they were
    in that version.
    """
    rows, place = grid.rows, grid.place.lower()
    sample = [cells[:MAX_COLUMNS] for _, cells in rows[:SAMPLE]]
    if not (widths := [len(cells) for cells in sample if len(cells) > 1]):
        raise InputError(
            f"{grid.place} {rows[0][0]} has only one column, and a table needs an input and a "
            "target. Separate the columns with commas, semicolons, tabs or spaces."
        )
    width = multimode(widths[len(widths) // 2 :])[0]
    at, start = _find_header(sample, width)
    if at is not None and not version_2 and _recurs(sample[at], sample[start:]):
        start = at
        at = None
    at, start = _overrule(grid, asked, at, start)
    end = len(rows)
    while end > max(start, len(rows) - MAX_FOOTER) and _is_footer(rows[start:end], width):
        end -= 1
    if not (body := rows[start:end]):
        raise InputError(f"There are no rows of data below {place} {rows[start - 1][0]}. Add some.")

    above, units = (rows[:start], []) if at is None else (rows[:at], rows[at + 1 : start])
    aside = {"above the table": above, "below the header": units, "below the table": rows[end:]}
    for where, some in aside.items():
        if some:
            span = f"s {some[0][0]} to {some[-1][0]}" if some[1:] else f" {some[0][0]}"
            shown = quote(" ".join(_filled(some[0][1])))
            grid.notes.append(f"Set aside {place}{span}, {where}: {shown}.")
    if at is None:
        grid.notes.append(f"There is no header: {place} {body[0][0]} was read as data.")
        return HeaderAndBody([""] * width, body)
    line, header = rows[at]
    if not version_2:
        body = _without_repeats(header, body, grid)
    if len(header) == width - 1 and _are_named(body, width):
        return HeaderAndBody(["", *header], body, line)
    header = header[:MAX_COLUMNS]
    while len(header) > width and not header[-1].strip():
        header = header[:-1]
    return HeaderAndBody(header, body, line)


def _overrule(
    grid: RawTable, asked: FirstLines, at: int | None, start: int
) -> tuple[int | None, int]:
    """Return the indices of the header and first data row, with the user's choices applied."""
    indices = {str(line): i for i, (line, _) in enumerate(grid.rows)} if any(asked) else {}
    for name, line in asked._asdict().items():
        if line and line not in indices and (name, line) != ("header", NO_HEADER):
            raise InputError(
                f"{name} is {quote(line)}, but the table has no such {grid.place.lower()}, or it "
                f"is blank. The first is {grid.rows[0][0]}, and the last {grid.rows[-1][0]}."
            )
    if asked.header == NO_HEADER:
        start = start if at is None else at
        at = None
    elif asked.header and indices[asked.header] != at:
        at, start = indices[asked.header], indices[asked.header] + 1
    start = indices.get(asked.first_row, start)
    if at is not None and at >= start:
        if asked.header:
            raise InputError(f"first_row must come after the header, which is {asked.header}.")
        at = None
    return at, start


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Return whether most of a row's words recur in their columns, as names would not."""
    seen = {pair for cells in below if cells != row for pair in enumerate(cells)}
    again = [is_word(cell) and (j, cell) in seen for j, cell in enumerate(row) if cell.strip()]
    return 2 * sum(again) > len(again) > 1


def _without_repeats(header: list[str], body: list[Row], grid: RawTable) -> list[Row]:
    """Return the body without repeats of the header, which joined or paged files have."""
    lines = [line for line, cells in body if cells == header]
    if not lines or len(lines) == len(body) or not any(map(is_word, header)):
        return body
    more = f" and {len(lines) - 1:,} more" * (len(lines) > 1)
    grid.notes.append(f"Set aside {grid.place.lower()} {lines[0]}{more}: the header again.")
    return [row for row in body if row[1] != header]


def _filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _find_header(sample: list[list[str]], width: int) -> tuple[int | None, int]:
    """Return the index of the header, or None, and that of the first row of data.

    The lower half of the sample shows what data look like. The header stands above the first
    complete row of that kind, and has words where the data have numbers.
    """
    rows = [(cells + [""] * width)[:width] for cells in sample]
    lower = [row for row in rows[len(rows) // 2 :] if any(map(is_number, row))]
    columns = list(enumerate(map(list, zip(*lower, strict=True))))
    numeric = [j for j, c in columns if sum(map(is_number, c)) >= max(1, sum(map(is_word, c)))]
    if not numeric:
        wide = [i for i, cells in enumerate(sample) if len(cells) >= width]
        at = next((i for i in wide if len(_filled(sample[i])) > 1), wide[0])
        return at, at + 1
    usual = [j for j, c in columns if 2 * len(_filled(c)) > len(c)]
    labels = {(j, cell) for j, c in columns if j not in numeric for cell in c if is_word(cell)}
    has_label = [not labels.isdisjoint(enumerate(row)) for row in rows]

    headings, first = [], len(rows) // 2
    for i, row in enumerate(rows):
        words, numbers = (sum(test(row[j]) for j in numeric) for test in (is_word, is_number))
        if numbers and not words and all(row[j].strip() for j in usual):
            first = i
            break
        # "1.5x" beside a known label is a typo in the data, not a name.
        is_typo = has_label[i] and any(re.match(r"[-+]?\d", row[j]) for j in numeric)
        headings += [i] * (words > numbers and not is_typo)

    def merit(i: int) -> tuple[bool, bool, bool, int, int]:
        # Titles rarely fit the columns, and names of groups have gaps or repeat themselves.
        names = _filled(sample[i])
        fits = len(names) <= width <= len(sample[i]) + 1
        return fits, not has_label[i], not all(map(_UNIT.fullmatch, names)), len(set(names)), i

    headings = [i for i in headings if i < first]
    if candidates := [i for i in headings if len(_filled(sample[i])) > 1]:
        at = max(candidates, key=merit)
        start = at + 1
        while start in headings and not has_label[start] and not any(map(is_number, rows[start])):
            start += 1  # Units or the like.
        return at, start
    start = next(i for i in range(first + 1) if i == first or not _is_remark(sample[i], width))
    return (start, start + 1) if _are_names(rows[start], rows[start + 1 :]) else (None, start)


def _is_remark(cells: list[str], width: int) -> bool:
    """Return whether a row outside the data is a title or a footnote."""
    given = _filled(cells)
    return (len(given) == 1 or len(cells) < width) and is_word(given[0])


def _is_footer(rows: list[Row], width: int) -> bool:
    """Return whether the last row is a total or a footnote.

    A word such as "average" is a class, and no total, if it occurs in the other rows.
    """
    last = rows[-1][1]
    word = next(filter(str.strip, last))
    if _TOTAL.fullmatch(word.strip()) and not any(word in cells for _, cells in rows[:-1]):
        return True
    return word == last[0] and _is_remark(last, width) and not any(map(is_number, last))


def _are_named(body: list[Row], width: int) -> bool:
    """Return whether rows begin with a name or count, for which R and pandas omit a heading."""
    names = [cells[0].strip() for _, cells in body if _filled(cells[width - 1 :])]
    counts = ([str(n + first) for n in range(len(body))] for first in (0, 1))
    return names in counts or (len(set(names)) == len(body) and all(map(is_word, names)))


def _are_names(row: list[str], below: list[list[str]]) -> bool:
    """Return whether the row names columns by year, or by 0, 1, 2, … as pandas does."""
    places = [j for j, cell in enumerate(row) if is_number(cell)]
    numbers = [row[j].strip() for j in places]
    if len(numbers) < 2 or not re.fullmatch(r"0|(19|20)\d\d", numbers[0]) or not below:
        return False
    words = [j for j, cell in enumerate(row) if is_word(cell)]
    counts = numbers == [str(int(numbers[0]) + step) for step in range(len(numbers))]
    if not counts or any(row[j] == other[j] for j in words for other in below):
        return False
    if numbers[0] != "0" or len(numbers) >= 5 or any(is_number(below[0][j]) for j in words):
        return True
    # Data may well begin 0, 1, but hardly if nearly all that follow are fractions.
    return fmean(bool(re.search("[.,]", other[j])) for j in places[:2] for other in below) > 0.9
