"""Marks as CSV files that are safe to open in a spreadsheet."""

import math
from collections.abc import Iterable, Sequence

from geoapp.course.assignment import COLUMNS, Assignment, Marks, some_of
from geoapp.course.exercise import Exercise
from geoapp.course.marking import Result
from geoapp.course.points import as_mark, has_points, marked_questions, name_of
from geoapp.course.tour import Tour
from geoapp.data.spreadsheets import as_csv, inert, inert_cell

MOST_IN_CELL = 30_000  # Excel's limit is 32,767 characters.


def write_sheet(exercise: Exercise, marks: Sequence[Result]) -> bytes:
    """A row for each hand-in. Points and questions have columns only where there are any."""
    labels, asked = [goal.label for goal in Tour(exercise).goals()], marked_questions(exercise)
    more = [*map(name_of, asked), "points"] if has_points(exercise) else []
    heads = "file", "student", "passed", "reason", *labels, "answer", "identical_to", "notes"
    rows = [[*map(inert, (*heads, *more))]]
    for mark in marks:
        before = mark.file, mark.cover.student, str(mark.passed).lower(), mark.reason
        values = map(_number, mark.values or [math.nan] * len(labels))
        after = mark.cover.answer, some_of(mark.twins), " ".join(mark.notes)
        replies = [inert_cell(mark.cover.replies.get(question.key, "")) for question in asked]
        rows.append([*map(inert, before), *values, *map(inert, after)])
        rows[-1] += [*replies, as_mark(mark.points)] if more else []
    return _for_excel(rows)


def write_marks(assignment: Assignment, marks: Sequence[Marks]) -> bytes:
    """A row for each student."""
    rows = [[*COLUMNS[:2], *map(inert, assignment.markers), *COLUMNS[2:]]]
    for each in marks:
        student, notes = each.student, " ".join(assignment.notes(each))[:MOST_IN_CELL]
        points = map(as_mark, (*map(each.points, assignment.markers), each.total))
        late = str(student.is_late).lower()
        rows.append([inert(student.name), inert(student.id), *points, late, inert(notes)])
    return _for_excel(rows)


def _for_excel(rows: Iterable[Iterable[str]]) -> bytes:
    return as_csv(rows).encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.12g}"
