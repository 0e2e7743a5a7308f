"""CSV files, of marks above all, that are safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from geoapp.course.exercise import Exercise
from geoapp.course.marking import Result
from geoapp.course.tour import Tour

MOST_TWINS = 5
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
# Where the decimal mark is a comma, Excel splits lines at semicolons and ignores our quotes. So a
# cell may also begin after a semicolon or a line break. Japanese Excel takes the wide signs too.
FORMULA = re.compile(r'(^|[;\t\n])(?=(?:[^\S\t\n]|")*[=+\-@＝＋－＠])')
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def write_sheet(exercise: Exercise, marks: Sequence[Result]) -> bytes:
    labels = [_inert(goal.label) for goal in Tour(exercise).goals()]
    rows = [["file", "student", "passed", "reason", *labels, "answer", "identical_to", "notes"]]
    for mark in marks:
        before = mark.file, mark.cover.student, str(mark.passed).lower(), mark.reason
        values = map(_number, mark.values or [math.nan] * len(labels))
        after = mark.cover.answer, _twins(mark), " ".join(mark.notes)
        rows.append([*map(_inert, before), *values, *map(_inert, after)])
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


def _twins(mark: Result) -> str:
    others = [file for file in mark.twins[: MOST_TWINS + 1] if file != mark.file][:MOST_TWINS]
    more = len(mark.twins) - 1 - len(others)
    return ", ".join(others) + (f" and {more} more" if more > 0 else "")
