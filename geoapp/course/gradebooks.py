"""Where each platform's gradebook export has its students, marks and feedback."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geoapp.course.platforms import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from geoapp.errors import InputError

Rows = Sequence[Sequence[str]]
NUMBER = r"\d+(?:[.,]\d+)?"
CANVAS_COLUMN = re.compile(r"(?s)(?P<title>.*) \(\d+\)")
# A total that Blackboard works out itself is "up to" some points.
BLACKBOARD_COLUMN = re.compile(
    rf"(?P<title>.*?)(?: \[[^\[\d]*?(?P<computed>up to )?(?P<most>{NUMBER})[^\[]*\])? ?\|\d+"
)
BRIGHTSPACE_COLUMN = re.compile(
    rf"(?P<title>.*) Points Grade(?: <(?:.*?MaxPoints:(?P<most>{NUMBER}))?.*>)?"
)
PARTICIPANT = re.compile(r"\D+(\d+)")
WHOLE_NAME = ("student", "full name", "name")
NAME_PARTS = ("first name", "firstname", "last name", "lastname", "surname")


class Person(NamedTuple):
    row: int
    id: str
    name: str


class Column(NamedTuple):
    place: int
    title: str
    most: str = ""  # The points that it is out of, as written.
    feedback: int | None = None


class Gradebook(NamedTuple):
    platform: str
    people: list[Person]
    columns: list[Column]  # Those that take marks.


def read_gradebook(rows: Rows) -> Gradebook:
    book = _canvas(rows) or _brightspace(rows) or _blackboard(rows) or _moodle(rows)
    book = book or Gradebook("", _people(rows, None, _name_columns(rows)), [])
    if not book.people:
        raise InputError(
            "It lists no students. Give the gradebook as Canvas, Blackboard or Brightspace exports "
            "it, Moodle's grading worksheet, or a CSV file with a column called Name."
        )
    return book


def _find(rows: Rows, *headings: str) -> list[int]:
    lowered = [heading.lower() for heading in rows[0]]
    return [lowered.index(heading) for heading in headings if heading in lowered]


def _name_columns(rows: Rows) -> list[int]:
    return _find(rows, *WHOLE_NAME)[:1] or _find(rows, *NAME_PARTS)


def _people(rows: Rows, id_column: int | None, name_columns: list[int]) -> list[Person]:
    everyone = [
        Person(
            r,
            "" if id_column is None else row[id_column].removeprefix("#"),
            " ".join(row[c] for c in name_columns).strip(),
        )
        for r, row in enumerate(rows)
    ]
    return [person for person in everyone[1:] if person.id or person.name]


def _canvas(rows: Rows) -> Gradebook | None:
    ids = _find(rows, "id")
    if not (ids and _find(rows, "section", "sis user id", "sis login id") and _name_columns(rows)):
        return None
    people = _people(rows, ids[0], _name_columns(rows))
    # Rows without an id hold the posting policy, and then the points possible.
    possible = [rows[person.row] for person in people if not person.id] or [[""] * len(rows[0])]
    columns = [
        Column(c, match["title"], possible[-1][c])
        for c, heading in enumerate(rows[0])
        if (match := CANVAS_COLUMN.fullmatch(heading)) and possible[-1][c] != "(read only)"
    ]
    return Gradebook(CANVAS, [person for person in people if person.id], columns)


def _brightspace(rows: Rows) -> Gradebook | None:
    ids = _find(rows, "username", "orgdefinedid")
    if not (ids and _find(rows, "end-of-line indicator")):
        return None
    columns = [
        Column(c, match["title"], match["most"] or "")
        for c, heading in enumerate(rows[0])
        if (match := BRIGHTSPACE_COLUMN.fullmatch(heading))
    ]
    return Gradebook(BRIGHTSPACE, _people(rows, ids[0], _name_columns(rows)), columns)


def _blackboard(rows: Rows) -> Gradebook | None:
    matches = {c: m for c, cell in enumerate(rows[0]) if (m := BLACKBOARD_COLUMN.fullmatch(cell))}
    if not (matches and (ids := _find(rows, "username"))):
        return None
    # The export of a single column may have its feedback too.
    feedback = next(iter(_find(rows, "feedback to learner")), None) if len(matches) == 1 else None
    columns = [
        Column(c, match["title"], match["most"] or "", feedback)
        for c, match in matches.items()
        if not match["computed"]
    ]
    return Gradebook(BLACKBOARD, _people(rows, ids[0], _name_columns(rows)), columns)


def _moodle(rows: Rows) -> Gradebook | None:
    """Its headings are in the teacher's language, but their order is always the same."""
    header, body = rows[0], [row for row in rows[1:] if any(row)]
    modified = [c for c, heading in enumerate(header) if heading.endswith((")", "）"))]
    ids = {r: m[1] for r, row in enumerate(rows) if r and (m := PARTICIPANT.fullmatch(row[0]))}
    if not (ids and len(ids) == len(body) and (_find(rows, "identifier") or len(modified) > 1)):
        return None
    # The grade stands before its maximum, which is the same decimal in every row.
    constant = [
        c
        for c in range(2, len(header))
        if re.fullmatch(r"\d+[.,]\d+", body[0][c]) and all(row[c] == body[0][c] for row in body)
    ]
    grades = _find(rows, "grade") or [c - 1 for c in constant[-1:]]
    after = [c + 1 for c in modified[1:] if c + 2 == len(header)]
    feedback = next(iter(_find(rows, "feedback comments") or after), None)
    columns = [Column(c, header[c], (*body[0], "")[c + 1], feedback) for c in grades]
    names = _name_columns(rows) or [min(1, len(header) - 1)]
    people = [Person(r, id_, " ".join(rows[r][c] for c in names)) for r, id_ in ids.items()]
    return Gradebook(MOODLE, people, columns)
