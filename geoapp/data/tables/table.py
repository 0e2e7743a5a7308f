"""A table once it has been read, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.tables.formats.outline import AUTOMATIC, FirstLines, Outline
from geoapp.errors import InputError, quote, suggest

MAX_BYTES = 10 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 2000  # More than MAX_INPUTS, so that a few can be chosen from a wide table.
MAX_INPUTS = 1024
# Rows times inputs. Each category is an input, so a small file can pass it.
MAX_CELLS = 128 * MAX_ROWS
MAX_CLASSES = 64
MAX_NAME = 100  # Characters in the name of a column or of a class.
MAX_NUMBER = 1e15  # Sums of squares stay far from overflow, and whole numbers stay exact.


@dataclass(frozen=True, eq=False)
class Column:
    """A table's column, whose values are numbers or, if there are `labels`, indices into them.

    Numbers with a fault among them are kept as labels, so that they can still be shown. Version 1
    kept no cells for those, nor for more than 8 labels: such a column has a fault and no values.
    """

    name: str
    numeric: bool  # At least half of its values are numbers.
    labels: tuple[str, ...] = ()  # Sorted, and of any number and length.
    # Raised only if the column is chosen, so that a flaw in another column stops nobody.
    fault: str = ""
    # "1.5,,2e3". Kept for packing: digits as typed are exact, and shorter than eight bytes each.
    cells: str = field(default="", repr=False)
    mark: str = "."  # The decimal mark that the user typed.
    # For each row the user's own cell, such as "$1,200" or "NA", or "" if `cells` says it all.
    # The tuple is empty if that goes for every row.
    typed: tuple[str, ...] = field(default=(), repr=False)
    gap_label: str = ""  # The label that stands for an empty cell, once gaps have been named.
    # What version 1 made of it, if that did not take the 1.544 in it for 1544. It is not packed.
    former: "Column | None" = field(default=None, repr=False)

    @cached_property
    def values(self) -> Array:
        """Each row's number or label index, with NaN where it is missing."""
        cells = [] if self.fault and not self.cells else self.cells.split(",")
        return frozen(np.array([float(cell or "nan") for cell in cells]))

    @cached_property
    def _commas(self) -> Array:
        """The commas' places in `cells`, with one more at each end. Row k follows comma k."""
        characters = np.frombuffer(f",{self.cells},".encode(), np.uint8)
        return np.flatnonzero(characters == ord(",")).astype(np.int32)

    def text(self, row: int) -> str:
        """Return a cell as the user typed it, without the spaces around it."""
        if self.typed and self.typed[row]:
            return self.typed[row]
        if not self.values.size:
            return ""
        return self.spell(self.cells[self._commas[row] : self._commas[row + 1] - 1])

    def spell(self, cell: str) -> str:
        """Return one of `cells` as it is usually typed: a label, or a number with its mark."""
        if self.labels and cell:
            return self.labels[int(float(cell))]
        return cell.replace(".", self.mark)


def name_columns(headings: Sequence[str]) -> list[str]:
    """Return a different name for each column, numbering blank and repeated headings."""
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = stem = heading or f"column {number}"
        copy = 1
        while name in names or (name != heading and name in headings):
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def counts_rows(values: Array) -> bool:
    """Return whether the values go 0, 1, 2, … or 1, 2, 3, …"""
    return len(values) > 1 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    n_rows: int
    notes: tuple[str, ...]  # What the reader set aside or assumed.
    headings: tuple[str, ...] = ()  # As the file has them, perhaps blank. They are not packed.
    # JSON and ARFF have none, since they name their columns. Nor has a table saved by version 2.
    outline: Outline | None = field(default=None, repr=False)
    cache: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _lender: "Table | None" = field(default=None, init=False, repr=False)

    @property
    def held(self) -> "Table":
        """The table that owns the memory: this one, or the one that lent it its cells."""
        return self._lender or self

    def lent(self, headings: tuple[str, ...] | None = None) -> "Table":
        """Return a table that shares these cells, but that a lesson takes for a new one."""
        table = replace(self, headings=self.headings if headings is None else headings)
        object.__setattr__(table, "_lender", self.held)
        return table

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def start(self) -> FirstLines:
        """The header and first row that it was asked to be read with."""
        return self.outline.asked if self.outline else AUTOMATIC

    def place(self, row: int) -> str:
        """Return where a user finds this row of data, such as "line 12"."""
        if self.outline:
            return f"{self.outline.place.lower()} {self.outline.lines[row]}"
        return f"row {row + 1}"

    @cached_property
    def nbytes(self) -> int:
        """The rough number of bytes that the table holds, with room for its packed text."""
        texts = sum(len(c.cells) + sum(len(t) + 25 for t in c.labels) for c in self.columns)
        texts += sum(4 * len(c.typed) + sum(len(t) + 25 for t in {*c.typed}) for c in self.columns)
        for _, cells in self.outline.aside if self.outline else ():
            texts += sum(len(t) + 25 for t in cells)
        return 8 * self.n_rows * len(self.columns) + 2 * texts

    def column(self, name: str) -> Column:
        if name not in self.names:
            advice = suggest(quote(name), map(quote, self.names))
            raise InputError(f"The table has no column {quote(name)}. {advice}")
        return self.columns[self.names.index(name)]
