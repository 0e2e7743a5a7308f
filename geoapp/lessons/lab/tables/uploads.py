"""Reads the files that visitors upload. A large one is read once, however many bring it."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from geoapp.data.tables.cache import GROWTH, READING_LINE, SHARED_FROM, MakeRoom, prepare
from geoapp.data.tables.outline import FirstLines
from geoapp.data.tables.packing import UNPACKED, packing
from geoapp.data.tables.table import Table
from geoapp.slices import Slices, stretch

from ..formats.reading import reading, rereading
from ..formats.workbook import listing_sheets

_files: WeakValueDictionary[Hashable, "File"] = WeakValueDictionary()
_read: WeakValueDictionary[Hashable, Table] = WeakValueDictionary()


@dataclass(eq=False)
class File:
    content: bytes
    key: Hashable
    sheets: tuple[str, ...] | None = None

    @classmethod
    def of(cls, content: bytes) -> "File":
        key = hashlib.sha256(content).digest() if len(content) >= SHARED_FROM else object()
        return _files.setdefault(key, cls(content, key))

    @property
    def nbytes(self) -> int:
        return len(self.content)


def sheets_to_choose(file: File) -> Slices[tuple[str, ...]]:
    """Return the names of a workbook's sheets if it has several, or else ()."""
    if file.sheets is None and (file.key, "") not in _read:
        file.sheets = yield from READING_LINE.take(file.key, listing_sheets(file.content))
    return file.sheets if file.sheets and file.sheets[1:] else ()


def read_shared(file: File, sheet: str, make_room: MakeRoom) -> Slices[Table]:
    def read() -> Slices[Table]:
        make_room(GROWTH * file.nbytes)
        table = yield from stretch(reading(file.content, sheet), 0, 0.9)
        yield from stretch(prepare(table), 0.9, 1)
        _read[file.key, sheet] = table
        if file.nbytes >= SHARED_FROM and not any(column.former for column in table.columns):
            UNPACKED.setdefault((yield from packing(table)), table)  # For the reloads to come.
        return table

    table = _read.get((file.key, sheet)) or (
        yield from READING_LINE.take((file.key, sheet), read())
    )
    return table.lent()


def reread(table: Table, start: FirstLines, make_room: MakeRoom) -> Slices[Table]:
    """Read a table again with another header or first row, in turn with other readings."""

    def read() -> Slices[Table]:
        make_room(table.nbytes)
        other = yield from stretch(rereading(table, start), 0, 0.9)
        yield from stretch(prepare(other), 0.9, 1)
        return other

    return (yield from READING_LINE.take(object(), read()))
