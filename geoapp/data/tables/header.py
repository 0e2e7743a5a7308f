"""Telling a table's header from the titles above it and the data below it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from geoapp.data.tables.cells import is_number, is_word

_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[gmslLVAW]|[\w°µ]{1,3}/\w{1,3}|°[CF]?|min|h|[%$€£-]")


def filled(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


@dataclass(frozen=True)
class _Pattern:
    """What a row of data looks like. Columns are given by index."""

    numeric: list[int]
    usual: list[int]  # Filled in most rows.
    labels: set[tuple[int, str]]  # Each word that occurs in a column of text.

    def count(self, row: list[str]) -> tuple[int, int]:
        """How many words, and how many numbers, stand where the data have numbers."""
        cells = [row[j] for j in self.numeric]
        return sum(map(is_word, cells)), sum(map(is_number, cells))

    def is_complete(self, row: list[str]) -> bool:
        words, numbers = self.count(row)
        return numbers > 0 and not words and all(row[j].strip() for j in self.usual)

    def has_label(self, row: list[str]) -> bool:
        return not self.labels.isdisjoint(enumerate(row))

    def is_heading(self, row: list[str]) -> bool:
        words, numbers = self.count(row)
        # "1.5x" beside a known label is a typo in the data, not a name.
        is_typo = self.has_label(row) and any(re.match(r"[-+]?\d", row[j]) for j in self.numeric)
        return words > numbers and not is_typo


def _pattern(rows: list[list[str]]) -> _Pattern:
    columns = list(enumerate(zip(*(r for r in rows if any(map(is_number, r))), strict=True)))
    numeric = [j for j, c in columns if sum(map(is_number, c)) >= max(1, sum(map(is_word, c)))]
    usual = [j for j, c in columns if 2 * len(filled(c)) > len(c)]
    labels = {(j, cell) for j, c in columns if j not in numeric for cell in c if is_word(cell)}
    return _Pattern(numeric, usual, labels)


def find_header(sample: list[list[str]], width: int) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data.

    The lower half of the sample shows what data look like. The header stands above the first
    complete row of that kind, and has words where the data have numbers.
    """
    rows = [(cells + [""] * width)[:width] for cells in sample]
    middle = len(rows) // 2
    pattern = _pattern(rows[middle:])
    if not pattern.numeric:
        at = next(i for i, cells in enumerate(sample) if len(cells) >= width)
        return at, at + 1

    def merit(i: int) -> tuple[bool, bool, bool, int, int]:
        # Titles rarely fit the columns, and names of groups have gaps or repeat themselves.
        names = filled(sample[i])
        fits = len(names) <= width <= len(sample[i]) + 1
        units = all(map(_UNIT.fullmatch, names))
        return fits, not pattern.has_label(rows[i]), not units, len(set(names)), i

    first = next((i for i, row in enumerate(rows) if pattern.is_complete(row)), middle)
    headings = [i for i in range(first) if pattern.is_heading(rows[i])]
    if candidates := [i for i in headings if len(filled(sample[i])) > 1]:
        at = max(candidates, key=merit)
        start = at + 1
        while start in headings and _is_subheading(rows[start], pattern):
            start += 1
        return at, start
    start = next(i for i in range(first + 1) if i == first or not is_remark(sample[i], width))
    if _numbers_are_names(rows[start], rows[start + 1 :]):
        return start, start + 1
    return None, start


def _is_subheading(row: list[str], pattern: _Pattern) -> bool:
    """Units or the like, as against a first row of data with a typo in it."""
    return not any(map(is_number, row)) and not pattern.has_label(row)


def is_remark(cells: list[str], width: int) -> bool:
    """Whether a row outside the data is a title or a footnote."""
    given = filled(cells)
    return (len(given) == 1 or len(cells) < width) and is_word(given[0])


def _numbers_are_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row names columns by year, or by 0, 1, 2, … as pandas does."""
    places = [j for j, cell in enumerate(row) if is_number(cell)]
    numbers = [row[j].strip() for j in places]
    if len(numbers) < 2 or not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    if numbers != [str(int(numbers[0]) + step) for step in range(len(numbers))]:
        return False
    words = [j for j, cell in enumerate(row) if is_word(cell)]
    if not below or any(row[j] == other[j] for j in words for other in below):
        return False
    if numbers[0] != "0" or len(numbers) >= 5 or any(is_number(below[0][j]) for j in words):
        return True
    # Data may well begin 0, 1, but hardly if nearly all that follow are fractions.
    return fmean(bool(re.search("[.,]", other[j])) for j in places[:2] for other in below) > 0.9
