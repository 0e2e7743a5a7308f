"""The user's own data as fields of a saved run: a table, painted points or a drawn curve."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from geoapp.data.tables import pack_table, unpack_table
from geoapp.data.tables.cache import MakeRoom, unpack_shared
from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.packing import PREFIX
from geoapp.errors import InputError, NoRoomError
from geoapp.model.lesson import Lesson
from geoapp.slices import Slices, stretch


def write_own(own: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if table := own.get("table"):
        fields["table"] = pack_table(table)
    if paint := own.get("paint"):
        fields["paint"] = paint.to_fields()
    return fields


def read_own(fields: Mapping[str, Any], kind: type[Lesson]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    if "table" in kind.own_data and fields.get("table") is not None:
        own["table"] = unpack_table(str(fields["table"]))
    if "paint" in kind.own_data and (paint := fields.get("paint")) is not None:
        paint_kind: Any = kind.own_data["paint"]
        try:
            own["paint"] = paint_kind.from_fields(paint)
        except (KeyError, TypeError, ValueError, zlib.error):
            raise InputError("The painted points are damaged.") from None
    return own


def table_start(kind: type[Lesson], settings: Mapping[str, Any]) -> FirstLines:
    """Return the header and first row in these settings, which a table may need to be read."""
    names = [name for name in FirstLines._fields if name in settings]
    return FirstLines(**{name: kind.setting(name).read(settings[name]) for name in names})


def unpack_ahead(fields: object, make_room: MakeRoom) -> Slices[list[object]]:
    """Unpack the tables in a file or kept work, so that reading it is quick while they are held."""
    texts, tables = list(dict.fromkeys(_packed_tables(fields))), list[object]()
    for k, text in enumerate(texts):
        span = k / len(texts), (k + 1) / len(texts)
        try:
            tables.append((yield from stretch(unpack_shared(text, make_room), *span)))
        except NoRoomError:
            raise
        except InputError:  # It is reported when it is read, if anything uses it.
            break
    return tables


def _packed_tables(fields: object, depth: int = 3) -> Iterator[str]:
    """Yield the packed tables in the fields, looking as deep as a hand-in's steps."""
    if isinstance(fields, str) and fields.startswith(PREFIX):
        yield fields
    elif isinstance(fields, dict) and depth:
        for value in fields.values():
            yield from _packed_tables(value, depth - 1)
