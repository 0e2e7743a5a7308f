"""Excel's workbooks, through openpyxl."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from geoapp.data.tables.grid import SAMPLE, TOO_LONG, Grid, collect
from geoapp.data.tables.table import MAX_BYTES, MAX_ROWS
from geoapp.errors import InputError, quote, suggest

ZIP = b"PK\x03\x04"
MAX_UNPACKED = 4 * MAX_BYTES
TOO_LARGE = f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MB. Save the sheet as CSV."
_UNCALCULATED = re.compile(rb'(?<!t="str")><f>[^<]*+</f>(<v ?/>|<v></v>)?</c>')


def sheet_names(content: bytes | str) -> tuple[str, ...]:
    """Empty unless the content is a workbook."""
    if isinstance(content, str) or not content.startswith(ZIP):
        return ()
    with _opened(content) as (sheets, _):
        return tuple(sheets)


def read_workbook(content: bytes, name: str) -> Grid:
    """The sheet of that name, or else the first with more than one column."""
    with _opened(content) as (sheets, parts):
        if name and name not in sheets:
            known = suggest(quote(name), map(quote, sheets))
            raise InputError(f"The workbook has no sheet {quote(name)}. {known}")
        # A sheet's stated size may be mere formatting, so it counts only if the rows are there.
        most_rows = max(part.count(b"</row>") for part in parts)
        for title in [name] if name else sheets:
            if min(sheets[title].max_row or 0, most_rows) > MAX_ROWS + SAMPLE:
                raise InputError(TOO_LONG)
            sheets[title].reset_dimensions()
            rows = (
                ["" if value is None else str(value).removesuffix(" 00:00:00") for value in row]
                for row in sheets[title].values
            )
            kept = collect(enumerate(rows, 1))
            width = max((len(cells) for _, cells in kept), default=0)
            if width > 1 and kept[1:]:
                notes = [f"Read sheet {quote(title)}, of {len(sheets)}."] * (len(sheets) > 1)
                if any(map(_UNCALCULATED.search, parts)):
                    notes.append("Formulas with no stored result are empty. Save it in Excel.")
                padded = ((n, cells + [""] * (width - len(cells))) for n, cells in kept)
                return Grid(collect(padded), "Row", notes=notes)
    where = f"on sheet {quote(name)}" if name else "in the workbook"
    raise InputError(f"There is no table {where}. It needs two columns and two rows, or more.")


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[dict[str, Any], list[bytes]]]:
    """Its sheets by name, the hidden ones last, and the files in its archive."""
    try:
        from openpyxl import load_workbook  # noqa: PLC0415 (slow to import, and seldom needed)

        parts = _unpack(ZipFile(BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):  # Of styles and charts that it leaves out.
            book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
            sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            yield {sheet.title: sheet for sheet in sheets}, parts
    except InputError:
        raise
    except ImportError:  # The browser edition fetches it with the first workbook.
        raise InputError("The reader of workbooks did not arrive. Try again.") from None
    except Exception:  # The library has no error of its own for a damaged file.
        raise InputError("The workbook is damaged. Save it again, as .xlsx or CSV.") from None


def _unpack(archive: ZipFile) -> list[bytes]:
    entries, parts, room = archive.infolist(), [], MAX_UNPACKED
    if not any("workbook" in entry.filename for entry in entries):
        raise InputError("This is a .zip, .ods or .numbers file. Save its table as .xlsx or CSV.")
    if sum(entry.file_size for entry in entries) > room:
        raise InputError(TOO_LARGE)
    for entry in entries:
        if entry.compress_type > ZIP_DEFLATED:  # Other methods cannot be stopped at a size.
            raise ValueError
        entry.file_size = room + 2  # The declared size may be false.
        parts.append(archive.open(entry).read(room + 1))
        if (room := room - len(parts[-1])) < 0 or b"<!ENTITY" in parts[-1]:
            raise InputError(TOO_LARGE)
    return parts
