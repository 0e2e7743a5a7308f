"""CSV files, of marks above all, that are safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from geoapp.course.assignment import COLUMNS, Assignment, Marks, some_of
from geoapp.course.exercise import Exercise
from geoapp.course.marking import Result
from geoapp.course.points import as_mark, has_points, marked_questions, name_of
from geoapp.course.tour import Tour

MOST_IN_CELL = 30_000  # Excel's limit is 32,767 characters.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
# Where the decimal mark is a comma, Excel splits lines at semicolons and ignores our quotes. So a
# cell may also begin after a semicolon or a line break. Japanese Excel takes the wide signs too.
FORMULA = re.compile(r'(^|[;\t\n])(?=(?:[^\S\t\n]|")*[=+\-@＝＋－＠])')
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def write_sheet(exercise: Exercise, marks: Sequence[Result]) -> bytes:
    """A row for each hand-in. Points and questions have columns only where there are any."""
    labels, asked = [goal.label for goal in Tour(exercise).goals()], marked_questions(exercise)
    more = [*map(name_of, asked), "points"] if has_points(exercise) else []
    heads = "file", "student", "passed", "reason", *labels, "answer", "identical_to", "notes"
    rows = [[*map(_inert, (*heads, *more))]]
    for mark in marks:
        before = mark.file, mark.cover.student, str(mark.passed).lower(), mark.reason
        values = map(_number, mark.values or [math.nan] * len(labels))
        after = mark.cover.answer, some_of(mark.twins), " ".join(mark.notes)
        replies = [inert_cell(mark.cover.replies.get(question.key, "")) for question in asked]
        rows.append([*map(_inert, before), *values, *map(_inert, after)])
        rows[-1] += [*replies, as_mark(mark.points)] if more else []
    return _for_excel(rows)


def write_marks(assignment: Assignment, marks: Sequence[Marks]) -> bytes:
    """A row for each student."""
    rows = [[*COLUMNS[:2], *map(_inert, assignment.markers), *COLUMNS[2:]]]
    for each in marks:
        student, notes = each.student, " ".join(assignment.notes(each))[:MOST_IN_CELL]
        points = map(as_mark, (*map(each.points, assignment.markers), each.total))
        late = str(student.is_late).lower()
        rows.append([_inert(student.name), _inert(student.id), *points, late, _inert(notes)])
    return _for_excel(rows)


def _for_excel(rows: Iterable[Iterable[str]]) -> bytes:
    return as_csv(rows).encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    return sheet.getvalue()


def inert_cell(text: str) -> str:
    """For a table's cell, where a negative number must stay a number."""
    return text if NUMBER.fullmatch(text) else _inert(text)


def _inert(text: str) -> str:
    """An apostrophe goes wherever a formula could begin."""
    return FORMULA.sub(r"\1'", UNPRINTABLE.sub(" ", text.replace("\r\n", "\n")).strip())


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.12g}"
