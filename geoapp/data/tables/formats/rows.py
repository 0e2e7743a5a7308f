"""Rows of cells as text, which is what every format is first turned into."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from geoapp.data.tables.formats.outline import Row
from geoapp.data.tables.table import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from geoapp.errors import InputError
from geoapp.slices import Slices

SAMPLE = 200  # Rows from which the separator and the header are told.
CELLS_AT_ONCE = 500  # A workbook's take 5 ms.
TOO_LONG = f"The table is too long: the limit is {MAX_ROWS:,} rows. Keep a sample of them."
# Characters in all cells. A workbook's can share one text many times over.
MAX_TEXT = 4 * MAX_BYTES


@dataclass
class RawTable:
    rows: list[Row]
    place: str = "Line"  # What a row's number counts.
    separator: str = ""  # None in a format whose numbers always have a decimal point.
    header: list[str] | None = None  # If the format says which it is.
    notes: list[str] = field(default_factory=list)


def collect(rows: Iterable[Row], about: int) -> Slices[list[Row]]:
    """Collect the rows that are not blank, raising an InputError as soon as a limit is passed.

    `about` is roughly the number of the last row.
    """
    kept, n_cells, n_characters, pause = [], 0, 0, 0
    for number, cells in rows:
        n_cells += len(cells)
        if n_cells + number > pause:
            pause = n_cells + number + CELLS_AT_ONCE
            yield min(number / max(about, 1), 1)
        if (n_characters := n_characters + sum(map(len, cells))) > MAX_TEXT:
            raise InputError(
                f"The table's cells hold over {MAX_TEXT // 2**20} MB of text. Delete the columns "
                "with long texts, or keep fewer rows."
            )
        if number > 4 * MAX_ROWS or n_cells > MAX_BYTES:
            raise InputError("The table has too many blank rows or cells. Delete them.")
        if len(cells) > MAX_COLUMNS and "".join(cells[MAX_COLUMNS:]).strip():
            raise InputError(f"The table has {len(cells):,} columns: the limit is {MAX_COLUMNS}.")
        if any(map(str.strip, cells)):
            kept.append((number, cells))
        if len(kept) > MAX_ROWS + SAMPLE:  # The exact count waits until titles are set aside.
            raise InputError(TOO_LONG)
    return kept
