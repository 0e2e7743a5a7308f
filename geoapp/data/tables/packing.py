"""A table as compressed ASCII, for saved runs.

The text is "table1:" and then, through zlib and base64, a line of JSON followed by a line of cells
for each column. It holds what was read and not the file, so a later reader that guesses
differently cannot change a saved run. Keep reading this format whatever else changes.
"""

import base64
import json
import re
import zlib
from typing import Any

import numpy as np

from geoapp.data.tables.cells import INVISIBLE
from geoapp.data.tables.table import (
    MAX_BYTES,
    MAX_CLASSES,
    MAX_COLUMNS,
    MAX_NUMBER,
    MAX_ROWS,
    Column,
    Table,
    parse_cells,
)
from geoapp.errors import InputError

PREFIX = "table1:"
MAX_PACKED = 9_000_000
MAX_HEAD = 2_000_000  # Bytes of JSON: room for the longest names and labels in every column.
MAX_TEXT = 1000  # Characters in any one string of the JSON.


def pack_table(table: Table) -> str:
    if PREFIX not in table.cache:
        columns = [
            {"name": c.name, "numeric": c.numeric, "labels": c.labels, "fault": c.fault}
            for c in table.columns
        ]
        head = {"rows": table.n_rows, "notes": table.notes, "columns": columns}
        lines = [json.dumps(head, ensure_ascii=False), *(c.cells for c in table.columns)]
        # Cells use 16 characters, so Huffman codes alone halve any table, and quickly.
        packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
        packed = packer.compress("\n".join(lines).encode()) + packer.flush()
        table.cache[PREFIX] = PREFIX + base64.b64encode(packed).decode()
    return table.cache[PREFIX]


def unpack_table(text: str) -> Table:
    """Raises InputError if the text is damaged, or holds more than a table may."""
    try:
        table = _unpack(text)
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
        raise InputError(
            "The saved table is damaged, or comes from a newer geoapp. Load the table again from "
            "its own file."
        ) from None
    table.cache[PREFIX] = text
    return table


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _unpack(text: str) -> Table:
    _require(isinstance(text, str) and text.startswith(PREFIX) and len(text) <= MAX_PACKED)
    packed = base64.b64decode(text.removeprefix(PREFIX), validate=True)
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(packed, MAX_HEAD + MAX_BYTES)
    _require(unpacker.eof and not unpacker.unused_data)
    first, *lines = content.split(b"\n", MAX_COLUMNS)
    _require(lines and len(first) <= MAX_HEAD)
    head = json.loads(first.decode())
    n_rows = head["rows"]
    _require(type(n_rows) is int and 1 <= n_rows <= MAX_ROWS)
    columns = [
        _column(entry, line.decode(), n_rows)
        for entry, line in zip(head["columns"], lines, strict=True)
    ]
    _require(len({column.name for column in columns}) == len(columns))
    return Table(tuple(columns), n_rows, _texts(head["notes"], 2 * MAX_COLUMNS))


def _texts(items: Any, limit: int) -> tuple[str, ...]:
    _require(isinstance(items, list) and len(items) <= limit)
    for item in items:
        _require(isinstance(item, str) and len(item) <= MAX_TEXT and not INVISIBLE.search(item))
    return tuple(items)


def _column(entry: Any, cells: str, n_rows: int) -> Column:
    name, fault = _texts([entry["name"], entry["fault"]], 2)
    numeric, labels = entry["numeric"], _texts(entry["labels"], MAX_CLASSES)
    _require(name and name == name.strip() and isinstance(numeric, bool))
    _require(list(labels) == sorted(set(labels)) and not (numeric and labels))
    if fault:
        _require(not cells)
        return Column(name, numeric, fault=fault)
    _require(cells.count(",") == n_rows - 1 and re.fullmatch(r"[0-9eE+.,-]*", cells))
    values = parse_cells(cells)
    given = values[~np.isnan(values)]
    _require(np.all(np.abs(given) <= MAX_NUMBER if numeric else np.isin(given, range(len(labels)))))
    return Column(name, numeric, labels, cells=cells, values=values)
