"""A user's own table: reading it, choosing columns, and packing it for saved runs."""

from geoapp.data.tables.choosing import Chosen, choose
from geoapp.data.tables.packing import pack_table, unpack_table
from geoapp.data.tables.reading import read_table
from geoapp.data.tables.table import MAX_BYTES, MAX_CLASSES, MAX_INPUTS, MAX_ROWS, Table

__all__ = [
    "MAX_BYTES", "MAX_CLASSES", "MAX_INPUTS", "MAX_ROWS", "Chosen", "Table", "choose", "pack_table",
    "read_table", "unpack_table",
]  # fmt: skip
