"""Points for written answers, which the instructor types into the sheet of marks.

The sheet is then read back. Its column `key` says whose each row is and which answers it showed,
in letters and digits that no spreadsheet alters.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.course.points import as_mark
from geoapp.errors import InputError, at, quote
from geoapp.grading.gradebook.csv_cells import CsvCells, number_in_cell
from geoapp.grading.gradebook.names import bare_words
from geoapp.model.storage import files

KEY = "key"
HEADING = re.compile(r".+ written \(of [\d.]+\)")
OUTDATED = "was "  # It stands before points that were given for an answer that has since changed.


class Script(NamedTuple):
    """One student's written answers, with the key, name and id that identify their row."""

    key: str
    name: str
    id: str
    answers: Mapping[str, str]  # By the exercise's name.

    @property
    def stamp(self) -> str:
        """The text of its cell in the column `key`."""
        return "-".join([f"k{_digest(self.key)}", *map(_digest, self.answers.values())])


@dataclass
class Typed:
    """What the instructor has typed into one row."""

    stamp: str = ""
    cells: dict[str, str] = field(default_factory=dict)  # By the exercise's name.
    points: dict[str, float] = field(default_factory=dict)  # Those of the cells that count.
    awaited: list[str] = field(default_factory=list)  # The exercises that still need points.
    row: Sequence[str] = ()  # All of the row, with any columns that the instructor added.


def heading_of(exercise: Exercise) -> str:
    return f"{exercise.name} written (of {as_mark(exercise.question_points)})"


class TypedSheet:
    """A sheet of marks as the instructor saved it. Without content, nothing has been typed."""

    def __init__(self, content: bytes = b"") -> None:
        self.header, *rows = CsvCells(content).rows
        self._rows = [row for row in rows if any(row)]
        self.headings = [heading for heading in self.header if HEADING.fullmatch(heading)]

    def cell(self, row: Sequence[str], heading: str) -> str:
        return row[self.header.index(heading)] if row and heading in self.header else ""

    def filled_headings(self) -> list[str]:
        """List the headings under which the instructor has typed any points."""
        return [each for each in self.headings if any(self.cell(row, each) for row in self._rows)]

    def read(self, exercises: Iterable[Exercise], scripts: Sequence[Script]) -> list[Typed]:
        """Return what was typed for each script. `exercises` are those with written points."""
        asked = {heading_of(exercise): exercise for exercise in exercises}
        for heading in sorted(set(self.filled_headings()) - asked.keys()):
            choices = ", ".join(quote(each, 100) for each in asked) or "there is none"
            raise InputError(
                f"Its column {quote(heading, 100)} has points, and fits no written answer of the "
                f"exercises as they are now. Change that heading to the right one ({choices}), "
                "or use another file."
            )
        rows = self._rows_of(scripts)
        return [self._typed(*pair, asked) for pair in zip(scripts, rows, strict=True)]

    def left_over(self, typed: Sequence[Typed]) -> list[str]:
        """Name the students who have points here, and none of the scripts that were read."""
        used = {id(each.row) for each in typed}
        return [
            self.cell(row, "student")
            for row in self._rows
            if id(row) not in used and any(self.cell(row, heading) for heading in self.headings)
        ]

    def _rows_of(self, scripts: Sequence[Script]) -> list[Sequence[str]]:
        """Find rows by their keys, and then by names, since a key may depend on a file's path."""
        found = _paired(
            {k: script.stamp.partition("-")[0] for k, script in enumerate(scripts)},
            {r: self.cell(row, KEY).partition("-")[0] for r, row in enumerate(self._rows)},
        )
        taken = set(found.values())
        found |= _paired(
            {k: _who(s.name, s.id) for k, s in enumerate(scripts) if k not in found},
            {
                r: _who(self.cell(row, "student"), self.cell(row, "id"))
                for r, row in enumerate(self._rows)
                if r not in taken
            },
        )
        return [self._rows[found[k]] if k in found else () for k in range(len(scripts))]

    def _typed(self, script: Script, row: Sequence[str], asked: Mapping[str, Exercise]) -> Typed:
        typed, shown = Typed(script.stamp, row=row), self.cell(row, KEY).split("-")[1:]
        for heading, exercise in asked.items():
            name, text = exercise.name, self.cell(row, heading)
            if text and not text.startswith(OUTDATED):
                points = number_in_cell(text)
                if points is None or points > round(exercise.question_points, 4):
                    raise InputError(
                        f"For {quote(script.name)}, the column {quote(heading, 100)} has "
                        f"{quote(text)}. Give a number from 0 to {exercise.question_points:g}."
                    )
                if shown and _digest(script.answers[name]) not in shown:
                    text = OUTDATED + text
                else:
                    typed.points[name] = points
            typed.cells[name] = text
            if name not in typed.points and (text or script.answers[name]):
                typed.awaited.append(name)
        return typed


class EarlierSheet:
    """The file with the instructor's typed points, guarded against being overwritten."""

    def __init__(self, written: Path | None, output: Path, is_sheet: bool) -> None:
        """Read `written`, or else the existing output if `is_sheet` says it holds marks."""
        self._path = written or output
        self._is_rewritten = is_sheet and self._path.resolve() == output.resolve()
        self.sheet = TypedSheet()
        with at(output):
            content = files.read_file(output) if output.is_file() else b""
            is_ours = b" written (of " in content.replace(b"\0", b"")  # UTF-16 has NULs.
            existing = TypedSheet(content if is_ours else b"")
        if written:
            with at(written):
                self.sheet = TypedSheet(files.read_file(written))
                if not self.sheet.headings:
                    raise InputError("It has no column for a written answer's points.")
        elif is_sheet:
            self.sheet = existing
        if existing.filled_headings() and not self._is_rewritten:
            raise InputError(f"{output} has your points for written answers. Give -o another name.")

    def read(
        self, exercises: Iterable[Exercise], scripts: Sequence[Script], note: Callable[[str], None]
    ) -> list[Typed]:
        """Return what was typed for each script, unless rewriting the sheet would lose some."""
        with at(self._path):
            typed = self.sheet.read(exercises, scripts)
        if others := self.sheet.left_over(typed):
            names = quote(others[0]) + (f" and {len(others) - 1} more" if others[1:] else "")
            problem = f"{self._path} has points for {names}, whose row fits none of these hand-ins."
            if self._is_rewritten:
                raise InputError(f"{problem} Name all the hand-ins, or give -o another name.")
            note(problem)
        return typed


def _paired(left: Mapping[int, Hashable], right: Mapping[int, Hashable]) -> dict[int, int]:
    """Pair the places that have the same value, where each side has that value just once."""
    places: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((left, right)):
        for place, value in values.items():
            places[value][side].append(place)
    return {a[0]: b[0] for a, b in places.values() if len(a) == len(b) == 1}


def _who(name: str, id_: str) -> Hashable:
    return id_.lstrip("0") or tuple(sorted(bare_words(name)))  # Spreadsheets drop leading zeros.


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:10]
