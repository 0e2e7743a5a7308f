"""Marks as CSV files that are safe to open in a spreadsheet."""

import math
from collections.abc import Iterable, Sequence

from geoapp.course.exercise import Exercise
from geoapp.course.points import as_mark, has_points, marked_questions, name_of
from geoapp.course.tour import Tour
from geoapp.data.spreadsheets import as_csv, inert, inert_cell
from geoapp.grading.assignment import COLUMNS, Assignment, Marks, some_of
from geoapp.grading.marking import Result
from geoapp.grading.written_answers import KEY, Typed, TypedSheet, heading_of

MOST_IN_CELL = 30_000  # Excel's limit is 32,767 characters.


def write_sheet(
    exercise: Exercise, marks: Sequence[Result], earlier: TypedSheet, typed: Sequence[Typed]
) -> bytes:
    """Write a row for each hand-in. Points and questions have columns only where there are any."""
    labels, asked = [goal.label for goal in Tour(exercise).goals()], marked_questions(exercise)
    more = [*map(name_of, asked), "points"] if has_points(exercise) else []
    written = [heading_of(exercise)] if exercise.question_points else []
    more[-1:-1] = written
    heads = "file", "student", "passed", "reason", *labels, "answer", "identical_to", "notes"
    rows = [[*map(inert, (*heads, *more))]]
    for mark, own in zip(marks, typed, strict=True):
        before = mark.file, mark.cover.student, str(mark.passed).lower(), mark.reason
        values = map(_number, mark.values or [math.nan] * len(labels))
        after = mark.cover.answer, some_of(mark.twins), " ".join(mark.notes)
        replies = [inert_cell(mark.cover.replies.get(question.key, "")) for question in asked]
        rows.append([*map(inert, before), *values, *map(inert, after)])
        points = as_mark(mark.points + sum(own.points.values()))
        rows[-1] += [*replies, *map(inert, own.cells.values()), points] if more else []
    return _for_excel(_with_additions(rows, earlier, typed) if written else rows)


def write_marks(assignment: Assignment, marks: Sequence[Marks], earlier: TypedSheet) -> bytes:
    """Write a row for each student. A written answer stands beside the cell for its points."""
    written = [
        head for each in assignment.written for head in (f"{each.name} answer", heading_of(each))
    ]
    rows = [[*COLUMNS[:2], *map(inert, (*assignment.markers, *written)), *COLUMNS[2:]]]
    for each in marks:
        student, notes = each.student, assignment.notes(each)
        if each.typed.awaited:
            notes.append(f"The total lacks written points: {', '.join(each.typed.awaited)}.")
        row = [inert(student.name), inert(student.id)]
        row += [as_mark(each.computed_points(name)) for name in assignment.markers]
        for name, cell in each.typed.cells.items():
            row += [inert(each.answer(name)), inert(cell)]
        late = str(student.is_late).lower()
        rows.append([*row, as_mark(each.total), late, inert(" ".join(notes)[:MOST_IN_CELL])])
    typed = [each.typed for each in marks]
    return _for_excel(_with_additions(rows, earlier, typed) if written else rows)


def _with_additions(
    rows: Sequence[list[str]], earlier: TypedSheet, typed: Sequence[Typed]
) -> list[list[str]]:
    """Add the columns that the instructor put into the earlier sheet, and each row's key."""
    header, *body = rows
    added = [
        c
        for c, heading in enumerate(earlier.header)
        if heading not in (*header, KEY) and any(own.row and own.row[c] for own in typed)
    ]
    return [
        [*header, *(inert(earlier.header[c]) for c in added), KEY],
        *(
            [*row, *(inert_cell(own.row[c]) if own.row else "" for c in added), own.stamp]
            for row, own in zip(body, typed, strict=True)
        ),
    ]


def _for_excel(rows: Iterable[Iterable[str]]) -> bytes:
    return as_csv(rows).encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.12g}"
