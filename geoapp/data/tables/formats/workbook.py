"""Reading Excel's workbooks, through openpyxl."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile

from geoapp.data.tables.formats.outline import Row
from geoapp.data.tables.formats.rows import SAMPLE, TOO_LONG, RawTable, collect
from geoapp.data.tables.table import MAX_BYTES, MAX_ROWS
from geoapp.errors import InputError, quote, suggest
from geoapp.slices import Slices

if TYPE_CHECKING:
    from geoapp.data.tables.formats.sheets import Book

ZIP = b"PK\x03\x04"
MAX_UNPACKED = 4 * MAX_BYTES
BLOCK = 500_000  # Bytes that are unpacked in one slice.
TOO_LARGE = f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MB. Save the sheet as CSV."
_ROW_NUMBER = re.compile(rb'<row [^>]*?\br="(\d{1,9})"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,9}):[A-Z]{1,3}(\d{1,9})"')
_UNCALCULATED = re.compile(rb'><f>(?<!t="str"><f>)[^<]*+</f>(<v ?/>|<v></v>)?</c>')


def listing_sheets(content: bytes) -> Slices[tuple[str, ...]]:
    """Return the names of a workbook's sheets, or () if the content is no workbook."""
    if not content.startswith(ZIP):
        return ()
    with _clear_errors():
        book, _ = yield from _open(content)
    return tuple(book.sheets)


def read_workbook(content: bytes, name: str, fills_merged: bool) -> Slices[RawTable]:
    """Read the sheet of that name, or else the first with more than one column."""
    with _clear_errors():
        return (yield from _read(content, name, fills_merged))


@contextmanager
def _clear_errors() -> Iterator[None]:
    """Turn the library's errors into messages, and mute its warnings of styles and charts."""
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except InputError:
        raise
    except ImportError:  # The browser edition fetches it with the first workbook.
        raise InputError("The reader of workbooks did not arrive. Try again.") from None
    except Exception:  # The library has no error of its own for a damaged file.
        raise InputError("The workbook is damaged. Save it again, as .xlsx or CSV.") from None


def _read(content: bytes, name: str, fills_merged: bool) -> Slices[RawTable]:
    book, parts = yield from _open(content)
    sheets = book.sheets
    if name and name not in sheets:
        known = suggest(quote(name), map(quote, sheets))
        raise InputError(f"The workbook has no sheet {quote(name)}. {known}")
    is_uncalculated = False
    for sheet in sheets.values():
        is_uncalculated |= bool(_UNCALCULATED.search(parts[sheet.file_name]))
        yield None
    yield from book.read_words()
    for title in [name] if name else sheets:
        xml = parts[sheets[title].file_name]
        if xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>") > MAX_ROWS + SAMPLE:
            raise InputError(TOO_LONG)  # At once, where counting by reading would take seconds.
        yield None
        last = _last_filled_row(xml)
        rows = ([*map(_text, row)] for row in islice(sheets[title].values, last))
        kept = yield from collect(enumerate(rows, 1), last or MAX_ROWS)
        width = max((len(cells) for _, cells in kept), default=0)
        if width > 1 and kept[1:]:
            notes = [f"Read sheet {quote(title)}, of {len(sheets)}."] * (len(sheets) > 1)
            if is_uncalculated:
                notes.append("Formulas with no stored result are empty. Save it in Excel.")
            padded = ((n, cells + [""] * (width - len(cells))) for n, cells in kept)
            filled = _fill_merged(padded, xml if fills_merged else b"")
            return RawTable((yield from collect(filled, 1)), "Row", notes=notes)
    where = f"on sheet {quote(name)}" if name else "in the workbook"
    raise InputError(f"There is no table {where}. It needs two columns and two rows, or more.")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _last_filled_row(xml: bytes) -> int | None:
    """Return the number of a sheet's last row with a value, or None if the XML does not say."""
    last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
    found = _ROW_NUMBER.match(xml, max(xml.rfind(b"<row", 0, last_value), 0))
    return int(found[1]) if found and b"</worksheet>" in xml[-100:] else None


def _fill_merged(rows: Iterator[Row], xml: bytes) -> Iterator[Row]:
    """Copy each merged cell's value, which is stored in its top row only, to the rows below."""
    from openpyxl.utils import column_index_from_string  # noqa: PLC0415 (as in `_open`)

    starting: dict[int, dict[int, int]] = {}  # By top row and column, the bottom row.
    for letters, top, bottom in _MERGED.findall(xml):
        column = column_index_from_string(letters.decode()) - 1
        starting.setdefault(int(top), {})[column] = int(bottom)
    merged: dict[int, tuple[int, str]] = {}  # By column, the bottom row and the value.
    for number, cells in rows:
        for column, (bottom, value) in merged.items():
            if number <= bottom:
                cells[column] = value
        for column, bottom in starting.get(number, {}).items():
            if column < len(cells):
                merged[column] = bottom, cells[column]
        yield number, cells


def _open(content: bytes) -> Slices[tuple["Book", dict[str, bytes]]]:
    """Open a workbook, and return it with the files in its archive."""
    from geoapp.data.tables.formats.sheets import Book  # noqa: PLC0415 (slow to import, and seldom needed)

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
