"""The user's own data as fields of a saved run: a table and painted points, compressed."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.paint import MAX_STROKES, Paint
from geoapp.data.tables import pack_table, unpack_table
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.model.weights import read_array


def write_own(own: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if table := own.get("table"):
        fields["table"] = pack_table(table)
    if paint := own.get("paint"):
        fields["paint"] = {"added": _pack(paint.added), "erased": _pack(paint.erased)}
        fields["paint"] |= {"blank": True} if paint.blank else {}
    return fields


def read_own(fields: Mapping[str, Any], kind: type[Lesson]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    if "table" in kind.own_data and fields.get("table") is not None:
        own["table"] = unpack_table(str(fields["table"]))
    if "paint" in kind.own_data and (paint := fields.get("paint")) is not None:
        try:
            added, erased = _unpack(paint["added"], 3), _unpack(paint["erased"], 2)
            own["paint"] = Paint(added, erased, blank=paint.get("blank") is True)
        except (KeyError, TypeError, ValueError, zlib.error):
            raise InputError("The painted points are damaged.") from None
    return own


def _pack(rows: Array) -> str:
    return base64.b64encode(zlib.compress(rows.astype("<f8").tobytes())).decode()


def _unpack(text: str, width: int) -> Array:
    unpacker = zlib.decompressobj()
    raw = unpacker.decompress(base64.b64decode(text), 8 * width * MAX_STROKES + 1)
    if not unpacker.eof:
        raise ValueError
    rows = np.frombuffer(raw, "<f8").reshape(-1, width)
    return read_array(rows, "The painted points", rows.shape, 100)
