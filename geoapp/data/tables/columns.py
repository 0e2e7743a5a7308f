"""From a column's cells to numbers or labels.

A table can hold millions of cells, so a column is handled as one string, a cell to a line. With
every digit turned to 0 it has only a few distinct *shapes*, such as "-0.00", and those are judged.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from geoapp.data.tables.cells import (
    NO_LABEL,
    NUMBER,
    OTHER_MARK,
    SPACERS,
    SPELLINGS,
    UNITS,
    is_missing,
    plain,
    tidy,
)
from geoapp.data.tables.table import MAX_NUMBER, Column, parse_cells
from geoapp.errors import InputError, quote

_SHAPE = str.maketrans("123456789", "0" * 9)
_UNIT = re.compile(rf" ?[{UNITS}] ?")
_MARK_NAMES = {".": "point", ",": "comma"}

# Either a little over one or over a thousand.
_DOUBTFUL = {mark: rf"[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$" for mark in ".,"}
# A mark that can only be a decimal mark, as in 1,5 or 0,125 or 1.234,5.
_DECIMAL = {
    mark: re.compile(rf"(?m)^(?!{_DOUBTFUL[mark]})[+\d{SPACERS}{other}-]*+[{mark}]\d++([eE].*)?$")
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Tally:
    """A first look at a column, taken before the table's decimal mark is known."""

    cells: list[str]
    text: str  # The cells, a line each, without a unit that they all share.
    unit: str
    numbers: set[str]  # The shapes of the cells that hold numbers.
    missing: set[str]  # The shapes of those that mark a gap.
    n_words: int  # Cells that are neither.
    numeric: bool
    marks: set[str]  # The decimal marks that some cell proves.


def _one_to_a_line(cells: list[str]) -> str:
    text = "\n".join(map(str.strip, cells))
    if text.count("\n") >= len(cells):
        text = "\n".join(" ".join(cell.split()) for cell in cells)
    return plain(text)


def _shapes(text: str) -> list[str]:
    return text.translate(_SHAPE).split("\n")


def survey(cells: list[str]) -> Tally:
    text = _one_to_a_line(cells)
    shapes = Counter(_shapes(text))
    numbers = set(filter(NUMBER.fullmatch, shapes))
    if not numbers:
        return Tally(cells, "", "", set(), set(), len(cells), False, set())
    missing = set(filter(is_missing, shapes.keys() - numbers))
    n_numbers = sum(shapes[shape] for shape in numbers)
    n_words = len(cells) - n_numbers - sum(shapes[shape] for shape in missing)
    units = {"".join(_UNIT.findall(shape)).strip() for shape in numbers}
    unit = units.pop() if len(units) == 1 else ""
    if unit:
        text = _UNIT.sub("", text)
    numeric = n_numbers >= n_words
    marks = {mark for mark in ".," if numeric and mark in text and _DECIMAL[mark].search(text)}
    return Tally(cells, text, unit, numbers, missing, n_words, numeric, marks)


@dataclass(frozen=True)
class ColumnReader:
    """Turns a survey into a column, or into the fault that names its first unusable cell."""

    name: str
    found: Tally
    lines: list[int]
    table_marks: set[str]  # The decimal marks in use anywhere in the table.

    def read(self) -> Column:
        try:
            return self._numbers() if self.found.numeric else self._labels()
        except InputError as error:
            return replace(self._labels(), numeric=True, fault=str(error))

    def _fault(self, row: int, complaint: str) -> InputError:
        cell = quote(self.found.cells[row].strip())
        return InputError(f"Line {self.lines[row]}, column {quote(self.name)}: {cell} {complaint}")

    def _first(self, test: Callable[[str], object]) -> int:
        """The first row whose shape passes the test."""
        shapes = _shapes(_one_to_a_line(self.found.cells))
        return shapes.index(next(filter(test, dict.fromkeys(shapes))))

    def _labels(self) -> Column:
        labels = {cell: tidy(cell) for cell in set(self.found.cells)}
        classes = tuple(sorted(set(labels.values()) - NO_LABEL))
        codes = {label: str(code) for code, label in enumerate(classes)}
        cells = ",".join([codes.get(labels[cell], "") for cell in self.found.cells])
        return Column(self.name, False, classes, cells=cells, values=parse_cells(cells))

    def _numbers(self) -> Column:
        text, missing = self.found.text, self.found.missing
        mark = self._decimal_mark()
        self._refuse_mixed(mark)
        self._refuse_misspelled(mark)
        self._refuse_doubtful(mark)
        if missing - {""}:
            text = "\n".join(["" if cell in missing else cell for cell in text.split("\n")])
        for spacer in SPACERS + OTHER_MARK[mark]:
            text = text.replace(spacer, "")
        cells = text.replace(mark, ".").replace("\n", ",")
        values = parse_cells(cells)
        if (huge := np.abs(values) > MAX_NUMBER).any():
            raise self._fault(
                int(huge.argmax()),
                f"is too large: the limit is {MAX_NUMBER:.0e}. Use larger units, or leave this "
                "column out.",
            )
        return Column(self.name, True, cells=cells, values=values)

    def _decimal_mark(self) -> str:
        for mark, other in OTHER_MARK.items():
            if self._groups_thousands(other):
                return mark
        if self.found.marks:  # If both occur, the rarer one is the typo.
            return max(".,", key=self.found.text.count)
        return "," if self.table_marks == {","} else "."

    def _groups_thousands(self, mark: str) -> bool:
        """Whether some cell proves it, as 1,234.5 and 1,234,567 do for the comma."""
        proof = re.compile(rf"0[{mark}]000[.,]0")
        return any(map(proof.search, self.found.numbers))

    def _refuse_mixed(self, mark: str) -> None:
        other, text = OTHER_MARK[mark], self.found.text
        if other in self.found.marks and (match := _DECIMAL[other].search(text)):
            raise self._fault(
                text.count("\n", 0, match.start()),
                f"has a decimal {_MARK_NAMES[other]}, but other cells have a decimal "
                f"{_MARK_NAMES[mark]}. Use the same throughout.",
            )

    def _refuse_misspelled(self, mark: str) -> None:
        found = self.found
        bare = {shape: _UNIT.sub("", shape) if found.unit else shape for shape in found.numbers}
        sound = {shape for shape in bare if SPELLINGS[mark].fullmatch(bare[shape])}
        if sound == found.numbers and not found.n_words:
            return
        row = self._first(lambda shape: shape not in sound and shape not in found.missing)
        raise self._fault(
            row,
            f"is not a plain, finite number such as -1{mark}5. Correct it, empty the cell, or "
            "leave this column out.",
        )

    def _refuse_doubtful(self, mark: str) -> None:
        other = OTHER_MARK[mark]
        doubtful = {shape for shape in self.found.numbers if other in shape}
        if doubtful and not self._groups_thousands(other):
            row = self._first(doubtful.__contains__)
            cell = self.found.text.split("\n")[row]
            whole, fraction = cell.replace(other, ""), cell.replace(other, mark)
            raise self._fault(
                row, f"is ambiguous. Write {quote(whole)} or {quote(fraction)}, and so throughout."
            )
