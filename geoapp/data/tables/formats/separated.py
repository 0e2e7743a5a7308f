"""Text whose cells are separated by a character, or aligned with spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from geoapp.data.tables.cells import is_number
from geoapp.data.tables.formats.outline import Row
from geoapp.data.tables.formats.rows import SAMPLE, RawTable, collect
from geoapp.data.tables.table import MAX_COLUMNS
from geoapp.errors import InputError
from geoapp.slices import Slices

SEPARATORS = "\t;,|"  # The first wins a tie: a comma may be a decimal mark, but a tab may not.


def read_separated(text: str) -> Slices[RawTable]:
    separator, gap = _find_separator(text)
    rows = _aligned_rows(text, gap) if gap else _rows(StringIO(text), separator)
    return RawTable((yield from collect(rows, text.count("\n"))), separator=separator)


def _find_separator(text: str) -> tuple[str, str]:
    """Return the separator and, if it is a space, the pattern of the gaps between columns."""
    start = text[:100_000]
    separator = max(SEPARATORS, key=lambda each: _merit(_sample(start, each)))
    usual = _sample(start, separator)
    is_split = 2 * sum(len(cells) > 1 for cells in usual) >= len(usual)
    may_align = "  " in start or min(map(len, usual[:1]), default=0) == 1
    # Where single spaces give ragged rows, they may lie within names such as “sepal length”.
    for gap in (r"[ \t\xa0]+", r"[ \t\xa0]{2,}|\t"):
        spaced = _sample("".join(_tabbed(start, gap)), "\t")
        if _is_even(spaced) and (not is_split or (may_align and _is_better(spaced, usual))):
            return " ", gap
    if not is_split and not _merit(usual)[0]:
        return " ", r"[ \t\xa0]+"
    return separator, ""


def _tabbed(text: str, gap: str) -> Iterator[str]:
    """Yield lines with a tab for each gap, and without the # that numpy puts before a header."""
    gaps = re.compile(gap)
    return (gaps.sub("\t", line.strip().removeprefix("# ")) + "\n" for line in StringIO(text))


def _aligned_rows(text: str, gap: str) -> Iterator[Row]:
    """Yield the rows of text aligned with spaces. A gap in a quoted cell becomes one space."""
    for line, cells in _rows(_tabbed(text, gap), "\t"):
        yield line, [cell.replace("\t", " ") for cell in cells]


def _sample(text: str, separator: str) -> list[list[str]]:
    rows: list[Row] = []
    with suppress(InputError):  # Reported later, if this separator is the right one.
        filled = (row for row in _rows(StringIO(text), separator) if any(row[1]))
        rows.extend(islice(filled, SAMPLE))
    # The last line of a long text's start may be cut short.
    return [cells[: MAX_COLUMNS + 1] for _, cells in rows[: -1 if len(text) > 50_000 else None]]


def _merit(sample: list[list[str]]) -> tuple[int, int]:
    """Score a separator by the characters that it leaves in numbers, and the rows it splits."""
    split = [cells for cells in sample if len(cells) > 1]
    return sum(len(c.strip()) for cells in split for c in cells if is_number(c)), len(split)


def _is_even(sample: list[list[str]]) -> bool:
    """Return whether all rows have one width of 2 or more. A header may be one cell short."""
    widths = {len(cells) for cells in sample[1:]}
    return len(widths) == 1 and min(widths) > 1 and min(widths) - len(sample[0]) in (0, 1)


def _is_better(spaced: list[list[str]], usual: list[list[str]]) -> bool:
    """Return whether spaces split better, as when the commas are decimal or tabs only align."""
    if any(re.search(r"[;|]|,\D|\D,|,$", cell) for cells in spaced for cell in cells):
        return False
    return _merit(spaced)[0] > _merit(usual)[0] and len(spaced[0]) == len(spaced[1])


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quoted cell may hold line breaks, so a stray quote would quietly take in whole rows.
            for index, cell in enumerate(cells[:MAX_COLUMNS] if reader.line_num > line else ()):
                for pieces in (later.split(separator) for later in cell.splitlines()[1:3]):
                    if len(pieces) >= max(2, len(cells)) and any(map(is_number, pieces)):
                        raise InputError(
                            f"Line {line}, column {index + 1}: a quotation mark opens here and "
                            "takes in the rows below. Close it or delete it."
                        )
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Line {line} has a cell too long to read. Is a quote open?") from None
