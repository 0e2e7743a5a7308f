"""Reading a column's cells as numbers or as labels.

A table can hold millions of cells, so a column is handled as one string, a cell to a line. With
every digit turned to 0 it has only a few distinct *shapes*, such as "-0.00", and those are judged.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

from geoapp.data.tables import cells as cell
from geoapp.data.tables.cells import OTHER_MARK, SPACERS
from geoapp.data.tables.formats.rows import RawTable
from geoapp.data.tables.table import MAX_NUMBER, Column
from geoapp.errors import quote

_SHAPE = str.maketrans("123456789", "0" * 9)
_UNIT = re.compile(rf" ?[{cell.UNITS}] ?")
_MARK_NAMES = {".": "point", ",": "comma"}
# A mark that can only be a decimal mark, as in 1,5 or 0,125 or 1.234,5, but not in 1,234.
_DECIMAL = {
    mark: re.compile(
        rf"(?m)^(?![+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$)[+\d{SPACERS}{other}-]*+[{mark}]\d++([eE].*)?$"
    )
    for mark, other in OTHER_MARK.items()
}


class Cells:
    """A column as typed. It is surveyed first, and read once the table's decimal mark is known."""

    def __init__(self, cells: list[str], lines: list[int], grid: RawTable) -> None:
        self.cells, self.lines, self.grid = cells, lines, grid
        text = cell.plain("\n".join(map(str.strip, cells)))
        if text.count("\n") >= len(cells):
            text = cell.plain("\n".join(" ".join(each.split()) for each in cells))
        shapes = Counter(text.translate(_SHAPE).split("\n"))
        numbers = set(filter(cell.NUMBER.fullmatch, shapes))
        self.missing = set(filter(cell.is_missing, shapes))
        n_numbers, n_missing = (sum(map(shapes.__getitem__, s)) for s in (numbers, self.missing))
        self.numeric = 0 < n_numbers >= len(cells) - n_numbers - n_missing
        units = {"".join(_UNIT.findall(shape)).strip() for shape in numbers}
        self.unit = units.pop() if len(units) == 1 else ""
        self.typed, self.text = text, _UNIT.sub("", text) if self.unit else text
        self.shapes = {s: _UNIT.sub("", s) if self.unit and s in numbers else s for s in shapes}
        self.used = {mark for mark in ".," if self.numeric and mark in "".join(numbers)}
        self.marks = {mark for mark in self.used if _DECIMAL[mark].search(self.text)}
        # As 1,234.5 and 1,234,567 prove of the comma.
        self.grouping = [m for m in ",." if re.search(rf"0[{m}]000[.,]0", "\n".join(numbers))]

    def read(self, name: str, usual: str, is_proven: bool) -> Column:
        """Return the column. `usual` is the table's decimal mark, which its cells may prove."""
        column = self._read(name, usual, is_proven)
        former = column.former and self._with_typed(column.former)
        return replace(self._with_typed(column), former=former)

    def _with_typed(self, column: Column) -> Column:
        """Return the column with the cells that its values would not spell as they were typed."""
        typed = list(map(str.strip, self.cells))
        if column.labels:
            spelt = list(map(cache(column.spell), column.cells.split(",")))
        else:
            spelt = column.spell(column.cells.replace(",", "\n")).split("\n")
        if typed == spelt:
            return column
        once = {each: each for each in typed}  # Equal cells share one string.
        others = ("" if a == b else once[a] for a, b in zip(typed, spelt, strict=True))
        return replace(column, typed=tuple(others))

    def _read(self, name: str, usual: str, is_proven: bool) -> Column:
        if not self.numeric:
            return self._labels(name)
        if self.unit:
            self.grid.notes.append(f"Column {quote(name)} was read without its {quote(self.unit)}.")
        if self.grouping:
            return self._numbers(name, OTHER_MARK[self.grouping[0]], grouped=True)
        if self.marks or len(self.used) != 1:  # If both marks occur, the rarer one is the typo.
            return self._numbers(name, max(".,", key=self.text.count))
        # Each cell with the mark, such as 1,544, is a little over one or over a thousand.
        # It is the latter in money, or beside a cell such as 883.
        (mark,), column = self.used, self._numbers(name, usual)
        if mark == usual and (is_proven or self.grid.separator == ","):
            return column
        is_large = self.unit not in ("", "%") or bool(re.search(r"(?m)^-?[1-9]\d\d$", self.text))
        if mark == usual:  # Semicolons go with decimal commas, though not in dollars or pounds.
            thousands = "," if self.unit in ("$", "£", "¥") else "."
            is_large = is_large and (self.grid.separator, mark) == (";", thousands)
        if is_large and not (whole := self._numbers(name, OTHER_MARK[mark], grouped=True)).fault:
            column = replace(whole, former=column)
        if not column.fault:
            role = "separating thousands" if column.former else "a decimal mark"
            self.grid.notes.append(f"In {quote(name)}, the {_MARK_NAMES[mark]} was read as {role}.")
        return column

    def _labels(self, name: str) -> Column:
        labels = {typed: cell.tidy(typed) for typed in set(self.cells)}
        classes = tuple(sorted(set(labels.values()) - cell.NO_LABEL))
        codes = {label: str(code) for code, label in enumerate(classes)}
        cells = ",".join([codes.get(labels[typed], "") for typed in self.cells])
        return Column(name, False, classes, cells=cells)

    def _numbers(self, name: str, mark: str, grouped: bool = False) -> Column:
        """Read the cells as numbers, or else as labels with a fault naming the first bad cell."""

        def faulty(row: int, complaint: str) -> Column:
            place = f"{self.grid.place} {self.lines[row]}, column {quote(name)}"
            fault = f"{place}: {quote(self.cells[row].strip())} {complaint}"
            return replace(self._labels(name), numeric=True, fault=fault)

        text, other = self.text, OTHER_MARK[mark]
        if other in self.marks and (match := _DECIMAL[other].search(text)):
            return faulty(
                text.count("\n", 0, match.start()),
                f"has a decimal {_MARK_NAMES[other]}, but other cells have a decimal "
                f"{_MARK_NAMES[mark]}. Use the same throughout.",
            )
        for shape, bare in self.shapes.items():
            is_sound = cell.SPELLINGS[mark].fullmatch(bare)
            if shape in self.missing or (is_sound and (grouped or other not in bare)):
                continue
            row = self.typed.translate(_SHAPE).split("\n").index(shape)
            whole, fraction = (quote(text.split("\n")[row].replace(other, m)) for m in ("", mark))
            return faulty(
                row,
                f"is ambiguous. Write {whole} or {fraction}, and so throughout."
                if is_sound
                else f"is not a plain, finite number such as -1{mark}5. Correct it, empty the "
                "cell, or leave this column out.",
            )
        if self.missing - {""}:
            text = "\n".join(["" if each in self.missing else each for each in text.split("\n")])
        cells = text.translate(str.maketrans(mark + "\n", ".,", SPACERS + other))
        column = Column(name, True, cells=cells, mark=mark)
        if (huge := abs(column.values) > MAX_NUMBER).any():
            return faulty(int(huge.argmax()), f"is too large: the limit is {MAX_NUMBER:.0e}.")
        return column
