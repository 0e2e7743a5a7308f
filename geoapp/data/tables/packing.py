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
from weakref import WeakValueDictionary

import numpy as np

from geoapp.data.tables.cells import INVISIBLE
from geoapp.data.tables.formats.outline import FirstLines, Outline
from geoapp.data.tables.table import MAX_BYTES, MAX_COLUMNS, MAX_NUMBER, MAX_ROWS, Column, Table
from geoapp.errors import InputError
from geoapp.slices import Slices, finish

PREFIX = "table1:"
MAX_PACKED = 11_000_000  # Leaves room for the weights in a saved run.
MAX_UNPACKED = 4 * MAX_BYTES
MAX_TEXT = 1000  # Characters in a name, a note or a fault.
BLOCK = 250_000  # Bytes that are compressed in one slice.

# The tables that cache.py has in memory, by their packed texts.
UNPACKED: WeakValueDictionary[str, Table] = WeakValueDictionary()


def pack_table(table: Table) -> str:
    return finish(packing(table))


def packing(table: Table) -> Slices[str]:
    table = table.held
    if PREFIX not in table.cache:
        columns = [*map(_write_column, table.columns)]
        head = {"rows": table.n_rows, "notes": table.notes, "columns": columns}
        if outline := table.outline:  # The steps from line to line compress better than the lines.
            head["outline"] = vars(outline) | {"lines": np.diff(outline.lines, prepend=0).tolist()}
        lines = [json.dumps(head, ensure_ascii=False, separators=(",", ":"))]
        content = "\n".join([*lines, *(c.cells for c in table.columns)]).encode(errors="replace")
        # Cells use 16 characters, so Huffman codes alone halve them, and quickly. Words recur.
        is_wordy = len(lines[0]) > MAX_BYTES // 10 or len(content) < BLOCK
        packer = zlib.compressobj(strategy=zlib.Z_FILTERED if is_wordy else zlib.Z_HUFFMAN_ONLY)
        blocks = []
        for start in range(0, len(content), BLOCK):
            blocks.append(packer.compress(content[start : start + BLOCK]))
            yield start / len(content)
        packed = b"".join([*blocks, packer.flush()])
        if len(content) > MAX_UNPACKED or len(packed) * 4 / 3 > MAX_PACKED - len(PREFIX) - 4:
            raise InputError("The table holds too much to be saved. Keep fewer rows or columns.")
        table.cache[PREFIX] = PREFIX + base64.b64encode(packed).decode()
    return table.cache[PREFIX]


def _write_column(column: Column) -> dict[str, object]:
    entry = {key: getattr(column, key) for key in ("name", "numeric", "labels", "fault")}
    entry |= {"mark": column.mark} if column.mark != "." else {}
    return entry | ({"typed": column.typed} if column.typed else {})


def unpack_table(text: str) -> Table:
    """Return the table in a packed text, or raise an InputError if it is damaged or too large."""
    if isinstance(text, str) and (table := UNPACKED.get(text)):
        return table.lent(headings=())
    return finish(unpacking(text))


def unpacking(text: str) -> Slices[Table]:
    try:
        table = yield from _unpack(text)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error):
        advice = "Load the table again from its own file."
        raise InputError(f"The saved table is damaged, or from a newer geoapp. {advice}") from None
    table.cache[PREFIX] = text
    return table


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _unpack(text: str) -> Slices[Table]:
    _require(isinstance(text, str) and text.startswith(PREFIX) and len(text) <= MAX_PACKED)
    packed = base64.b64decode(text.removeprefix(PREFIX), validate=True)
    yield None
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(packed, MAX_UNPACKED)
    _require(unpacker.eof and not unpacker.unused_data)
    first, *lines = content.split(b"\n", MAX_COLUMNS)
    head = json.loads(first.decode())
    n_rows = head["rows"]
    _require(lines and type(n_rows) is int and 1 <= n_rows <= MAX_ROWS)
    columns: list[Column] = []
    for entry, line in zip(head["columns"], lines, strict=True):
        yield len(columns) / len(lines)
        columns.append(_column(entry, line.decode(), n_rows))
    _require(len({column.name for column in columns}) == len(columns))
    outline = _outline(head["outline"], n_rows, len(columns)) if "outline" in head else None
    return Table(tuple(columns), n_rows, _texts(head["notes"], 3 * MAX_COLUMNS), outline=outline)


def _outline(entry: Any, n_rows: int, n_columns: int) -> Outline:
    steps = np.array(entry["lines"], int).reshape(n_rows)
    aside = tuple((line, _cells(cells)) for line, cells in entry["aside"])
    header_line, width, positions = entry["header_line"], entry["width"], tuple(entry["positions"])
    _require(all(type(n) is int for n in (header_line, width, *positions, *dict(aside))))
    _require(steps.min() > 0 and width <= MAX_COLUMNS and len(positions) == n_columns)
    _require(all(0 <= position < width for position in positions))
    _require(all("".join(cells).strip() for _, cells in aside))
    _require(entry["place"] in ("Line", "Row") and isinstance(entry["separator"], str))
    return Outline(
        FirstLines(*_texts(entry["asked"], 2)), header_line, steps.cumsum(), aside, positions,
        width, entry["place"], entry["separator"], _texts(entry["notes"], MAX_COLUMNS),
    )  # fmt: skip


def _cells(items: Any) -> list[str]:
    """Return a list of cells as they were typed, after checking that all are valid text."""
    _require(isinstance(items, list))
    "".join(items).encode()
    return list(items)


def _texts(items: Any, limit: int, length: int = MAX_TEXT) -> tuple[str, ...]:
    _require(isinstance(items, list) and len(items) <= limit)
    _require(not INVISIBLE.search("".join(items)) and all(len(item) <= length for item in items))
    return tuple(items)


def _column(entry: Any, cells: str, n_rows: int) -> Column:
    name, fault = _texts([entry["name"], entry["fault"]], 2)
    numeric, labels = entry["numeric"], _texts(entry["labels"], n_rows, MAX_UNPACKED)
    _require(name and name == name.strip() and isinstance(numeric, bool))
    mark, typed = entry.get("mark", "."), tuple(_cells(entry.get("typed", [])))
    _require(mark in (".", ",") and len(typed) in (0, n_rows))
    column = Column(name, numeric, labels, fault, cells, mark, typed)
    has_numbers = numeric and not fault
    _require(list(labels) == sorted(set(labels)) and not (has_numbers and labels))
    _require(re.fullmatch(r"[0-9eE+.,-]*", cells) and len(column.values) in (0, n_rows))
    given = column.values[~np.isnan(column.values)]
    sound = np.abs(given) <= MAX_NUMBER if has_numbers else np.isin(given, np.arange(len(labels)))
    _require(sound.all())
    return column
