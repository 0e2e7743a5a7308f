"""From a file's bytes to rows of cells."""

import csv
import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from geoapp.data.tables.cells import is_number
from geoapp.data.tables.table import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from geoapp.errors import InputError

# What Excel writes as "CSV UTF-8", "Unicode Text" and "CSV".
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = "\t;,|"  # The first wins a tie: a comma may be a decimal mark, but a tab may not.
SAMPLE = 200  # Rows from which the separator and the header are told.
MAX_LINES = 4 * MAX_ROWS  # Blank lines take time too.

TOO_LONG = f"The table is too long: the limit is {MAX_ROWS:,} rows. Keep a sample of them."


class Row(NamedTuple):
    line: int  # Where it starts, as an editor counts.
    cells: list[str]


def decode(content: bytes | str) -> str:
    size = len(content)
    if isinstance(content, str) and size <= MAX_BYTES:
        size = len(content.encode(errors="replace"))
    if size > MAX_BYTES:
        raise InputError(
            f"The table is too large: the limit is {MAX_BYTES // 2**20} MB. "
            "Keep fewer rows or columns."
        )
    text = content if isinstance(content, str) else _text_of(content)
    if text is None or re.search(r"^%PDF|[\x01-\x08\x0e-\x19]", text[:4096]):
        raise InputError(
            "This is not a text table in a known encoding. If it is a workbook (.xlsx, .xls, "
            ".ods, .numbers) or another kind of file, open it and save it as “CSV UTF-8”, "
            "or copy its cells and paste them."
        )
    # Some exports pad cells with NULs, and DOS ended a file with \x1a.
    return text.replace("\0", "").lstrip("\ufeff").rstrip("\x1a")


def _text_of(content: bytes) -> str | None:
    from charset_normalizer import from_bytes  # noqa: PLC0415 (most runs read no table)

    # Left to judge how much like prose each reading looks, it takes a UTF-8 “α” or “−1” among
    # digits for cp1252. With one byte to judge by, it goes by which encodings fit the whole file.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def find_separator(text: str) -> str:
    """The one that leaves the most digits in whole, readable numbers."""

    def merit(separator: str) -> tuple[int, int]:
        sample: list[Row] = []
        with suppress(InputError):  # Reported later, if this separator is the right one.
            sample.extend(islice(_rows(text[:100_000], separator), SAMPLE))
        split = [row.cells[:MAX_COLUMNS] for row in sample if len(row.cells) > 1]
        return sum(len(c.strip()) for cells in split for c in cells if is_number(c)), len(split)

    return max(SEPARATORS, key=merit)


def split_rows(text: str, separator: str) -> list[Row]:
    """The rows that are not blank."""
    rows = []
    for row in _rows(text, separator):
        rows.append(row)
        if len(rows) > MAX_ROWS + SAMPLE:  # The exact count waits until titles are set aside.
            raise InputError(TOO_LONG)
        if len(row.cells) > MAX_COLUMNS and "".join(row.cells[MAX_COLUMNS:]).strip():
            raise InputError(
                f"Line {row.line} has {len(row.cells):,} columns, and the limit is "
                f"{MAX_COLUMNS}. Delete those that you do not need."
            )
    return rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if line > MAX_LINES:
                raise InputError(f"The table has over {MAX_LINES:,} lines. Delete the blank ones.")
            if reader.line_num > line:
                _refuse_swallowed_rows(Row(line, cells), separator)
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} has a cell that is far too long. Look for a quotation mark that is "
            "never closed."
        ) from None


def _refuse_swallowed_rows(row: Row, separator: str) -> None:
    """A quoted cell may hold line breaks, so a stray quote would quietly take in whole rows."""
    for index, cell in enumerate(row.cells[:MAX_COLUMNS]):
        for later_line in cell.splitlines()[1:3]:
            pieces = later_line.split(separator)
            if len(pieces) >= max(2, len(row.cells)) and any(map(is_number, pieces)):
                raise InputError(
                    f"Line {row.line}, column {index + 1}: a quotation mark opens here and takes "
                    "in the rows below. Close it or delete it."
                )
