"""Sharing tables, so that a large one is read and held once however many visitors bring it.

A table is found only by the whole of its file or packed text, so nobody gets what they did not
bring. Each visitor gets a `Table` of their own, around the same cells.
"""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from geoapp.data.own import GROWTH, SHARED_FROM, MakeRoom
from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.formats.workbook import listing_sheets
from geoapp.data.tables.gaps import with_gaps_named
from geoapp.data.tables.kinds import kind_of
from geoapp.data.tables.packing import UNPACKED, packing, unpacking
from geoapp.data.tables.reading import reading, rereading
from geoapp.data.tables.table import Table
from geoapp.slices import Line, Slices, stretch

_line = Line()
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
        file.sheets = yield from _line.take(file.key, listing_sheets(file.content))
    return file.sheets if file.sheets and file.sheets[1:] else ()


def read_shared(file: File, sheet: str, make_room: MakeRoom) -> Slices[Table]:
    def read() -> Slices[Table]:
        table = yield from _prepared(reading(file.content, sheet), make_room, GROWTH * file.nbytes)
        _read[file.key, sheet] = table
        if file.nbytes >= SHARED_FROM and not any(column.former for column in table.columns):
            UNPACKED.setdefault((yield from packing(table)), table)  # For the reloads to come.
        return table

    table = _read.get((file.key, sheet)) or (yield from _line.take((file.key, sheet), read()))
    return table.lent()


def reread(table: Table, start: FirstLines, make_room: MakeRoom) -> Slices[Table]:
    """Read a table again with another header or first row, in turn with other readings."""
    return _line.take(object(), _prepared(rereading(table, start), make_room, table.nbytes))


def unpack_shared(text: str, make_room: MakeRoom) -> Slices[Table | None]:
    """Unpack a large table in slices, or return None for a small one.

    For as long as the result is held, `unpack_table` has no work to do on this text.
    """

    def unpack() -> Slices[Table]:
        table = yield from _prepared(unpacking(text), make_room, GROWTH * len(text))
        return UNPACKED.setdefault(text, table)

    if len(text) < SHARED_FROM / GROWTH:
        return None
    return UNPACKED.get(text) or (yield from _line.take(text, unpack()))


def _prepared(making: Slices[Table], make_room: MakeRoom, nbytes: int) -> Slices[Table]:
    """Make room for a table, make it, and fill its caches in slices so that a page need not."""
    make_room(nbytes)
    table = yield from stretch(making, 0, 0.9)
    for column in table.columns:
        if kind_of(column).usable:
            with_gaps_named(column)
        yield None
    yield from stretch(packing(table), 0.9, 1)
    return table
