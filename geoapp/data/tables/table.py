"""A table once it has been read, and the limits on its size."""

from dataclasses import dataclass, field

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError, quote, suggest

MAX_BYTES = 10 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 256  # More than MAX_INPUTS, so that a few can be chosen from a wide table.
MAX_INPUTS = 32
MAX_CLASSES = 8
MAX_NAME = 100  # Characters in a column's name or in a label.
MAX_NUMBER = 1e15  # Sums of squares stay far from overflow, and whole numbers stay exact.


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or text labels by their index. A column that is of no use keeps only the reason."""

    name: str
    numeric: bool
    labels: tuple[str, ...] = ()
    # Raised only if the column is chosen, so that a flaw in another column stops nobody.
    fault: str = ""
    # "1.5,,2e3". Kept for packing: digits as typed are exact, and shorter than eight bytes each.
    cells: str = field(default="", repr=False)
    values: Array = field(default_factory=lambda: np.empty(0), repr=False)  # NaN where missing.


def parse_cells(cells: str) -> Array:
    """The values that `Column.cells` spells out."""
    numbers = cells.split(",")
    if "" in numbers:
        numbers = [number or "nan" for number in numbers]
    return frozen(np.fromiter(map(float, numbers), np.float64, len(numbers)))


def counts_rows(values: Array) -> bool:
    """Whether the values go 0, 1, 2, … or 1, 2, 3, …"""
    return len(values) > 1 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    n_rows: int
    notes: tuple[str, ...]  # What the reader set aside or assumed.
    cache: dict[str, str] = field(default_factory=dict, init=False, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, with room for the packed text, which is below the cells'."""
        return sum(column.values.nbytes + 2 * len(column.cells) for column in self.columns)

    def column(self, name: str) -> Column:
        if name not in self.names:
            known = [quote(known) for known in self.names]
            raise InputError(
                f"The table has no column {quote(name)}. {suggest(quote(name), known)}"
            )
        return self.columns[self.names.index(name)]

    def is_numeric(self, name: str) -> bool:
        """True also of numbers with a typo among them: choosing that column reports the typo."""
        return self.column(name).numeric
