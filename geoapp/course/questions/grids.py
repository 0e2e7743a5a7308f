"""The grid of boxes into which a student types a vector or a matrix.

The reply is one text, such as [1, 2; 3, 4], so it is kept, handed in and reported like any other.
Only a comma or semicolon with a space after it parts two cells, which leaves 0,5 one number.
"""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from geoapp.arrays import Array
from geoapp.course.files.keys import check_keys
from geoapp.course.questions.replies import NO_NUMBER, number_text
from geoapp.data.numerals import number_in
from geoapp.errors import InputError, at, quote
from geoapp.model.settings import read_number

MOST_A_SIDE, MOST_ENTRIES = 16, 100


@dataclass(frozen=True)
class AnswerGrid:
    """The headings, possibly empty, of a grid's rows and columns. A vector is one column."""

    rows: tuple[str, ...]
    columns: tuple[str, ...] = ("",)

    def __post_init__(self) -> None:
        if max(self.shape) > MOST_A_SIDE or not 0 < math.prod(self.shape) <= MOST_ENTRIES:
            raise InputError(
                f"It has {self.size_text} entries, and a grid has 1 to {MOST_ENTRIES}, with at "
                f"most {MOST_A_SIDE} on a side. Ask for a smaller one, or for single entries."
            )

    @classmethod
    def around(cls, numbers: Array) -> "AnswerGrid":
        return cls(*(("",) * side for side in numbers.shape))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def size_text(self) -> str:
        return f"{len(self.rows)} × {len(self.columns)}"

    def cell_name(self, row: int, column: int) -> str:
        """Name a cell in words, as in “row 2, column 1”. The arguments count from 0."""
        if 1 in self.shape:
            return f"entry {row + column + 1}"
        return f"row {row + 1}, column {column + 1}"

    def read(self, reply: str) -> Array:
        """Return the numbers of a reply, or raise an InputError that names the cell at fault."""
        cells = cells_of(reply)
        if [len(row) for row in cells] != [len(self.columns)] * len(self.rows):
            raise InputError(f"The reply does not have the {self.size_text} entries asked for.")
        numbers = np.full(self.shape, np.nan)
        for row, column in product(*map(range, self.shape)):
            if text := cells[row][column]:
                with at(self.cell_name(row, column).capitalize()):
                    numbers[row, column] = read_cell(text)
        if len(empty := np.argwhere(np.isnan(numbers))):
            raise InputError(f"{self.cell_name(*empty[0]).capitalize()} is still empty.")
        return numbers


def read_cell(text: str) -> float:
    """Return the number in one box, or raise an InputError that says why there is none."""
    if (number := number_in(text)) is None:
        raise InputError(f"{quote(text)} {NO_NUMBER}")
    return number


def cells_of(reply: str) -> list[list[str]]:
    rows = reply.strip().removeprefix("[").removesuffix("]").split("; ")
    return [[cell.strip() for cell in row.split(", ")] for row in rows]


def grid_text(numbers: Array) -> str:
    """Write a matrix in the form of a reply, such as [1, 2; 3, 4]."""
    return as_written([list(map(number_text, row)) for row in numbers.tolist()])


def as_written(answer: object) -> str:
    """Write an `answer` in the form of a reply, with each number as its author typed it."""
    if not isinstance(answer, list):
        return str(answer)
    return f"[{'; '.join(', '.join(map(str, row)) for row in _rows_of(answer))}]"


def _rows_of(answer: list[object]) -> list[list[object]]:
    return [each if isinstance(each, list) else [each] for each in answer]


def read_matrix(value: list[object], limit: float) -> Array:
    """Read an `answer` that is a list of rows, or a list of numbers, which makes one column."""
    rows = _rows_of(value)
    if len({len(row) for row in rows}) != 1:
        raise InputError("Write a vector as [1, 2], and a matrix in equal rows: [[1, 2], [3, 4]].")
    return np.array([[read_number(n, "Each entry", -limit, limit) for n in row] for row in rows])


def read_grid(value: object) -> AnswerGrid:
    """Read the grid that a site's copy of a question has in place of its answer."""
    fields = check_keys(value, {"rows", "columns"})
    sides = [fields.get(key) for key in ("rows", "columns")]
    return AnswerGrid(*(tuple(map(str, side)) if isinstance(side, list) else () for side in sides))
