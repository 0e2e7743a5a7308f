"""Sharing tables, so that a large one is read and held once however many visitors bring it.

A table is found only by the whole of its file or packed text, so nobody gets what they did not
bring. Each visitor gets a `Table` of their own, around the same cells.
"""

from collections.abc import Callable

from geoapp.data.tables.gaps import with_gaps_named
from geoapp.data.tables.kinds import kind_of
from geoapp.data.tables.packing import UNPACKED, packing, unpacking
from geoapp.data.tables.table import Table
from geoapp.slices import Line, Slices, stretch

# Bytes. A smaller table is cheap, and is the kind whose cells might be guessed and then confirmed
# by how quickly it is read.
SHARED_FROM = 100_000
GROWTH = 3  # A table and its points take at least so many times the bytes that they came in.

MakeRoom = Callable[[int], None]  # Raises NoRoomError unless so many more bytes can be held.

READING_LINE = Line()


def unpack_shared(text: str, make_room: MakeRoom) -> Slices[Table | None]:
    """Unpack a large table in slices, or return None for a small one.

    For as long as the result is held, `unpack_table` has no work to do on this text.
    """

    def unpack() -> Slices[Table]:
        make_room(GROWTH * len(text))
        table = yield from stretch(unpacking(text), 0, 0.9)
        yield from stretch(prepare(table), 0.9, 1)
        return UNPACKED.setdefault(text, table)

    if len(text) < SHARED_FROM / GROWTH:
        return None
    return UNPACKED.get(text) or (yield from READING_LINE.take(text, unpack()))


def prepare(table: Table) -> Slices[None]:
    """Fill a table's caches in slices, so that a lesson and its page need not do so in one go."""
    for k, column in enumerate(table.columns):
        if kind_of(column).usable:
            with_gaps_named(column)
        yield k / len(table.columns) / 2
    yield from stretch(packing(table), 0.5, 1)
