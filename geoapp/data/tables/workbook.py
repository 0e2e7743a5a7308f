"""Excel's workbooks, through openpyxl."""

import re
import warnings
from contextlib import closing
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile

from geoapp.data.tables.grid import SAMPLE, TOO_LONG, Grid, collect
from geoapp.data.tables.table import MAX_BYTES, MAX_ROWS
from geoapp.errors import InputError, quote, suggest
from geoapp.slices import Slices, T, finish

ZIP = b"PK\x03\x04"
MAX_UNPACKED = 4 * MAX_BYTES
BLOCK = 500_000  # Bytes that are unpacked in one slice.
TOO_LARGE = f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MB. Save the sheet as CSV."
_UNCALCULATED = re.compile(rb'(?<!t="str")><f>[^<]*+</f>(<v ?/>|<v></v>)?</c>')


def sheet_names(content: bytes | str) -> tuple[str, ...]:
    """Empty unless the content is a workbook."""
    return () if isinstance(content, str) else finish(listing_sheets(content))


def listing_sheets(content: bytes) -> Slices[tuple[str, ...]]:
    if not content.startswith(ZIP):
        return ()
    return tuple((yield from _guarded(_open(content)))[0])


def read_workbook(content: bytes, name: str) -> Slices[Grid]:
    """The sheet of that name, or else the first with more than one column."""
    return _guarded(_read(content, name))


def _guarded(slices: Slices[T]) -> Slices[T]:
    """Warnings are filtered a slice at a time, since other work goes on between two."""
    with closing(slices):
        while True:
            try:
                with warnings.catch_warnings(action="ignore"):  # Of styles and charts left out.
                    share = next(slices)
            except StopIteration as end:
                return cast(T, end.value)
            except InputError:
                raise
            except ImportError:  # The browser edition fetches it with the first workbook.
                raise InputError("The reader of workbooks did not arrive. Try again.") from None
            except Exception:  # The library has no error of its own for a damaged file.
                raise InputError(
                    "The workbook is damaged. Save it again, as .xlsx or CSV."
                ) from None
            yield share


def _read(content: bytes, name: str) -> Slices[Grid]:
    sheets, parts = yield from _open(content)
    if name and name not in sheets:
        known = suggest(quote(name), map(quote, sheets))
        raise InputError(f"The workbook has no sheet {quote(name)}. {known}")
    # A sheet's stated size may be mere formatting, so it counts only if the rows are there.
    most_rows = max(part.count(b"</row>") for part in parts)
    yield None
    is_uncalculated = any(_UNCALCULATED.search(part) for part in parts if b"<f>" in part)
    parts.clear()
    for title in [name] if name else sheets:
        n_rows = min(sheets[title].max_row or 0, most_rows)
        if n_rows > MAX_ROWS + SAMPLE:
            raise InputError(TOO_LONG)
        sheets[title].reset_dimensions()
        rows = (
            ["" if value is None else str(value).removesuffix(" 00:00:00") for value in row]
            for row in sheets[title].values
        )
        kept = yield from collect(enumerate(rows, 1), n_rows if n_rows > 1 else most_rows)
        width = max((len(cells) for _, cells in kept), default=0)
        if width > 1 and kept[1:]:
            notes = [f"Read sheet {quote(title)}, of {len(sheets)}."] * (len(sheets) > 1)
            if is_uncalculated:
                notes.append("Formulas with no stored result are empty. Save it in Excel.")
            padded = ((n, cells + [""] * (width - len(cells))) for n, cells in kept)
            return Grid((yield from collect(padded, 1)), "Row", notes=notes)
    where = f"on sheet {quote(name)}" if name else "in the workbook"
    raise InputError(f"There is no table {where}. It needs two columns and two rows, or more.")


def _open(content: bytes) -> Slices[tuple[dict[str, Any], list[bytes]]]:
    """Its sheets by name, the hidden ones last, and the files in its archive."""
    from openpyxl import load_workbook  # noqa: PLC0415 (slow to import, and seldom needed)

    parts = yield from _unpack(ZipFile(BytesIO(content)))
    book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return {sheet.title: sheet for sheet in sheets}, parts


def _unpack(archive: ZipFile) -> Slices[list[bytes]]:
    entries, parts, room = archive.infolist(), [], MAX_UNPACKED
    if not any("workbook" in entry.filename for entry in entries):
        raise InputError("This is a .zip, .ods or .numbers file. Save its table as .xlsx or CSV.")
    if sum(entry.file_size for entry in entries) > room:
        raise InputError(TOO_LARGE)
    for entry in entries:
        if entry.compress_type > ZIP_DEFLATED:  # Other methods cannot be stopped at a size.
            raise ValueError
        entry.file_size = room + 2  # The declared size may be false.
        file, blocks = archive.open(entry), []
        while room >= 0 and (block := file.read(BLOCK)):
            blocks.append(block)
            room -= len(block)
            yield None
        parts.append(b"".join(blocks))
        if room < 0 or b"<!ENTITY" in parts[-1]:
            raise InputError(TOO_LARGE)
    return parts
