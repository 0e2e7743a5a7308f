"""The user's own data as fields of a saved run: a table, images, or what was painted.

Each kind but the table packs itself, with `to_fields` and `from_fields`.
"""

import zlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from geoapp.data.own import FileData, MakeRoom, kind_of_packed, unpack_in_turn
from geoapp.data.tables import Table, pack_table, unpack_table
from geoapp.data.tables.cache import unpack_shared
from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.packing import PREFIX
from geoapp.errors import InputError, NoRoomError
from geoapp.slices import Slices, finish, stretch

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson


def write_own(own: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: pack_table(value) if isinstance(value, Table) else value.to_fields()
        for name, value in own.items()
        if value
    }


def write_whole(own: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields for an exercise's own copy, with all that a student's run leaves out."""
    whole = {
        name: finish(each.packing()) for name, each in own.items() if isinstance(each, FileData)
    }
    return write_own(own) | whole


def read_own(fields: Mapping[str, Any], kind: type["Lesson"]) -> dict[str, Any]:
    given = (name for name in kind.own_data if fields.get(name) is not None)
    return {name: _read(kind.own_data[name], fields[name]) for name in given}


def _read(own_kind: Any, packed: object) -> object:
    if own_kind is Table:
        return unpack_table(str(packed))
    if issubclass(own_kind, FileData):
        return own_kind.from_fields(packed)
    try:
        return own_kind.from_fields(packed)
    except (KeyError, TypeError, ValueError, zlib.error):
        raise InputError("The painted points are damaged.") from None


def file_kinds(kind: type["Lesson"]) -> dict[str, type[FileData]]:
    """Return the `FileData` that a lesson takes, by the name of its parameter. One is usual."""
    return {name: each for name, each in kind.own_data.items() if issubclass(each, FileData)}


def table_start(kind: type["Lesson"], settings: Mapping[str, Any]) -> FirstLines:
    """Return the header and first row in these settings, which a table may need to be read."""
    names = [name for name in FirstLines._fields if name in settings]
    return FirstLines(**{name: kind.setting(name).read(settings[name]) for name in names})


def is_packed(value: object) -> bool:
    """Return whether a field's value is the packed text of a table, of images or the like."""
    return isinstance(value, str) and bool(value.startswith(PREFIX) or kind_of_packed(value))


def unpack_ahead(fields: object, make_room: MakeRoom) -> Slices[list[object]]:
    """Unpack the data in a file or kept work, so that reading it is quick while they are held.

    Data that are too large for a page are replaced in the fields by a sample.
    """
    places, held = list(_packed_places(fields)), list[object]()
    for k, (parent, key) in enumerate(places):
        span = k / len(places), (k + 1) / len(places)
        try:
            held.append((yield from stretch(_unpack(parent, key, make_room), *span)))
        except NoRoomError:
            raise
        except InputError:  # It is reported when it is read, if anything uses it.
            break
    return held


def _unpack(parent: dict[str, Any], key: str, make_room: MakeRoom) -> Slices[object]:
    if not (own_kind := kind_of_packed(parent[key])):
        return (yield from unpack_shared(parent[key], make_room))
    whole = yield from unpack_in_turn(own_kind, parent[key], make_room)
    if (sample := whole.for_page()) is not whole:
        parent[key] = yield from sample.packing()
        parent |= {"position": 0} if "position" in parent else {}  # An epoch is shorter now.
    return sample


def _packed_places(fields: object, depth: int = 3) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each dictionary and key that hold packed data, as deep as a hand-in's steps lie."""
    for key, value in fields.items() if isinstance(fields, dict) and depth else ():
        if is_packed(value):
            yield fields, key  # type: ignore[misc]
        yield from _packed_places(value, depth - 1)
