"""Excel's workbooks, through openpyxl."""

import re
import warnings
from contextlib import closing
from io import BytesIO
from typing import TYPE_CHECKING, cast
from zipfile import ZIP_DEFLATED, ZipFile

from geoapp.data.tables.grid import SAMPLE, TOO_LONG, Grid, collect
from geoapp.data.tables.table import MAX_BYTES, MAX_ROWS
from geoapp.errors import InputError, quote, suggest
from geoapp.slices import Slices, T, finish

if TYPE_CHECKING:
    from geoapp.data.tables.sheets import Book

ZIP = b"PK\x03\x04"
MAX_UNPACKED = 4 * MAX_BYTES
BLOCK = 500_000  # Bytes that are unpacked in one slice.
TOO_LARGE = f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MB. Save the sheet as CSV."
_LAST_ROW = re.compile(rb'<dimension ref="\w+:[A-Z]+(\d{1,9})"')
_UNCALCULATED = re.compile(rb'><f>(?<!t="str"><f>)[^<]*+</f>(<v ?/>|<v></v>)?</c>')


def sheet_names(content: bytes | str) -> tuple[str, ...]:
    """Empty unless the content is a workbook."""
    return () if isinstance(content, str) else finish(listing_sheets(content))


def listing_sheets(content: bytes) -> Slices[tuple[str, ...]]:
    if not content.startswith(ZIP):
        return ()
    return tuple((yield from _guarded(_open(content)))[0].sheets)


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
    book, parts = yield from _open(content)
    sheets = book.sheets
    if name and name not in sheets:
        known = suggest(quote(name), map(quote, sheets))
        raise InputError(f"The workbook has no sheet {quote(name)}. {known}")
    stated, lengths, is_uncalculated = {}, {}, False
    for title, sheet in sheets.items():
        last = _LAST_ROW.search(parts[sheet.file_name][:4096])
        stated[title] = int(last[1]) if last else 0
        lengths[title] = parts[sheet.file_name].count(b"</row>")
        yield None
        is_uncalculated |= bool(_UNCALCULATED.search(parts[sheet.file_name]))
        yield None
    parts.clear()
    yield from book.read_words()
    for title in [name] if name else sheets:
        # A sheet's stated size may be mere formatting, so it counts only if the rows are there.
        if min(stated[title], lengths[title]) > MAX_ROWS + SAMPLE:
            raise InputError(TOO_LONG)
        rows = (
            ["" if value is None else str(value).removesuffix(" 00:00:00") for value in row]
            for row in sheets[title].values
        )
        kept = yield from collect(enumerate(rows, 1), lengths[title])
        width = max((len(cells) for _, cells in kept), default=0)
        if width > 1 and kept[1:]:
            notes = [f"Read sheet {quote(title)}, of {len(sheets)}."] * (len(sheets) > 1)
            if is_uncalculated:
                notes.append("Formulas with no stored result are empty. Save it in Excel.")
            padded = ((n, cells + [""] * (width - len(cells))) for n, cells in kept)
            return Grid((yield from collect(padded, 1)), "Row", notes=notes)
    where = f"on sheet {quote(name)}" if name else "in the workbook"
    raise InputError(f"There is no table {where}. It needs two columns and two rows, or more.")


def _open(content: bytes) -> Slices[tuple["Book", dict[str, bytes]]]:
    """Also the files in its archive."""
    from geoapp.data.tables.sheets import Book  # noqa: PLC0415 (slow to import, and seldom needed)

    parts = yield from _unpack(ZipFile(BytesIO(content)))
    return Book(content), parts


def _unpack(archive: ZipFile) -> Slices[dict[str, bytes]]:
    entries, parts, room = archive.infolist(), {}, MAX_UNPACKED
    if not any("workbook" in entry.filename for entry in entries):
        raise InputError("This is a .zip, .ods or .numbers file. Save its table as .xlsx or CSV.")
    if sum(entry.file_size for entry in entries) > room:
        raise InputError(TOO_LARGE)
    for entry in entries:
        if entry.compress_type > ZIP_DEFLATED:  # Other methods cannot be stopped at a size.
            raise ValueError
        entry.file_size = room + 2  # The declared size may be false.
        file, blocks = archive.open(entry), []
        while room >= 0 and (block := file.read(min(BLOCK, room + 1))):
            blocks.append(block)
            room -= len(block)
            yield None
        parts[entry.filename] = b"".join(blocks)
        if room < 0 or b"<!ENTITY" in parts[entry.filename]:
            raise InputError(TOO_LARGE)
    return parts
