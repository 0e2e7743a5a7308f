"""Where each platform's gradebook export has its students, marks and feedback."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geoapp.errors import InputError, quote
from geoapp.grading.submissions.platforms import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

Rows = Sequence[Sequence[str]]
NUMBER = r"\d+(?:[.,]\d+)?"
CANVAS_COLUMN = re.compile(r"(?s)(?P<title>.*) \(\d+\)")
# A total that Blackboard works out itself is "up to" some points.
BLACKBOARD_COLUMN = re.compile(
    rf"(?P<title>.*?)(?: \[[^\[\d]*?(?P<computed>up to )?(?P<most>{NUMBER}) ?(?P<kind>[^\[]*)\])?"
    r" ?\|\d+"
)
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*) (?P<form>Points Grade|Scheme Symbol|Text Grade)"
    rf"(?: <(?P<kind>\w*)(?:.*?MaxPoints:(?P<most>{NUMBER}))?.*>)?"
)
PARTICIPANT = re.compile(r"\D+(\d+)")
WHOLE_NAME = ("student", "full name", "name")
NAME_PARTS = ("first name", "firstname", "last name", "lastname", "surname")
IDENTIFYING = (
    *WHOLE_NAME, *NAME_PARTS, "id", "sis user id", "sis login id", "integration id", "root account",
    "section", "username", "student id", "orgdefinedid", "email", "end-of-line indicator",
)  # fmt: skip
NOT_POINTS = re.compile(rf"(?i:(in)?complete|pass|fail)|{NUMBER} ?%|[A-F][-+−]?")
# What Moodle has under "Grade can be changed" for a locked grade, in its commoner languages.
NO = ("no", "nein", "non", "nee", "nej", "nei", "não", "nie", "ne", "ei", "нет", "ні", "否")

USE_POINTS = "Make it show points on the platform, and export again."
COMPUTED = "is locked, or worked out by the platform. Name another with --column."
ANONYMOUS = (
    "takes no marks: it has N/A for everyone, as under anonymous grading. Turn that off or post "
    "the grades, and export again."
)


class Person(NamedTuple):
    row: int
    id: str
    name: str
    alias: str = ""  # What Moodle calls them in blind marking, such as "Participant 5512".
    is_locked: bool = False
    is_draft: bool = False
    is_late: bool = False


class GradeColumn(NamedTuple):
    place: int
    title: str
    most: str = ""  # The points that it is out of, as written.
    feedback: int | None = None
    fault: str = ""  # Why it cannot take points, as the rest of a sentence about it.


class Gradebook(NamedTuple):
    platform: str
    people: list[Person]
    columns: list[GradeColumn]  # Those that hold marks.
    # The columns that an import can do without. Stale cells in them would overwrite newer marks.
    other_data: frozenset[int] = frozenset()
    groups: frozenset[str] = frozenset()  # Texts that may be the names of Moodle's groups.


def read_gradebook(rows: Rows) -> Gradebook:
    book = _canvas(rows) or _brightspace(rows) or _blackboard(rows) or _moodle(rows)
    book = book or Gradebook("", _people(rows, None, _name_columns(rows)), [])
    if not book.people:
        raise InputError(
            "It lists no students. Give the gradebook as Canvas, Blackboard or Brightspace exports "
            "it, Moodle's grading worksheet, or a CSV file with a column called Name."
        )
    return book._replace(columns=[_checked(column, book, rows) for column in book.columns])


def _checked(column: GradeColumn, book: Gradebook, rows: Rows) -> GradeColumn:
    """Find a column's fault from its cells, since Canvas's headings do not say what it takes."""
    cells = [rows[person.row][column.place] for person in book.people]
    if column.fault:
        return column
    if other := next(filter(NOT_POINTS.fullmatch, cells), ""):
        return column._replace(fault=f"has marks such as {quote(other)}, not points. {USE_POINTS}")
    return column._replace(fault=ANONYMOUS) if set(cells) == {"N/A"} else column


def _other_data(rows: Rows) -> frozenset[int]:
    return frozenset(c for c, heading in enumerate(rows[0]) if heading.lower() not in IDENTIFYING)


def _unless_points(kind: str | None, points: str) -> str:
    """Return the fault of a column whose heading names a kind other than points, or else ""."""
    return (
        f"is of the kind {quote(kind)}, not points. {USE_POINTS}" if kind and kind != points else ""
    )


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
    everyone = _people(rows, ids[0], _name_columns(rows))
    # Rows without an id hold the posting policy, and then the points possible.
    possible = [[""] * len(rows[0]), *(rows[each.row] for each in everyone if not each.id)][-1]
    columns = [
        GradeColumn(c, match["title"], possible[c], fault=COMPUTED * (possible[c] == "(read only)"))
        for c, heading in enumerate(rows[0])
        if (match := CANVAS_COLUMN.fullmatch(heading))
    ]
    # A program that takes the ids for numbers writes 4821 back as 4821.0.
    people = [each._replace(id=re.sub(r"[.,]0+$", "", each.id)) for each in everyone if each.id]
    return Gradebook(CANVAS, people, columns, _other_data(rows))


def _brightspace(rows: Rows) -> Gradebook | None:
    ids = _find(rows, "username", "orgdefinedid")
    if not (ids and _find(rows, "end-of-line indicator")):
        return None
    columns = []
    for c, heading in enumerate(rows[0]):
        if match := BRIGHTSPACE_COLUMN.fullmatch(heading):
            fault = _unless_points(match["form"], "Points Grade")
            fault = fault or _unless_points(match["kind"], "Numeric")
            columns.append(GradeColumn(c, match["title"], match["most"] or "", fault=fault))
    people = _people(rows, ids[0], _name_columns(rows))
    return Gradebook(BRIGHTSPACE, people, columns, _other_data(rows))


def _blackboard(rows: Rows) -> Gradebook | None:
    matches = {c: m for c, cell in enumerate(rows[0]) if (m := BLACKBOARD_COLUMN.fullmatch(cell))}
    if not (matches and (ids := _find(rows, "username"))):
        return None
    # The export of a single column may have its feedback too.
    feedback = next(iter(_find(rows, "feedback to learner")), None) if len(matches) == 1 else None
    columns = []
    for c, match in matches.items():
        fault = COMPUTED if match["computed"] else _unless_points(match["kind"], "Score")
        columns.append(GradeColumn(c, match["title"], match["most"] or "", feedback, fault))
    people = _people(rows, ids[0], _name_columns(rows))
    # The columns of that export come as a set.
    return Gradebook(BLACKBOARD, people, columns, frozenset() if feedback else _other_data(rows))


def _moodle(rows: Rows) -> Gradebook | None:
    """Read Moodle's grading worksheet, or return None if the rows are not one.

    Its headings are in the teacher's language, but their order is always the same.
    """
    header, body = rows[0], [row for row in rows[1:] if any(row)]
    modified = [c for c, heading in enumerate(header) if heading.endswith((")", "）"))]
    ids = {r: m[1] for r, row in enumerate(rows) if r and (m := PARTICIPANT.fullmatch(row[0]))}
    if not (ids and len(ids) == len(body) and (_find(rows, "identifier") or len(modified) > 1)):
        return None
    # The grade stands before its maximum or its scale, which is the same in every row.
    constant = [
        c
        for c in range(2, modified[0] if modified else len(header))
        if re.fullmatch(r"(?s)\d+[.,]\d+|.+\n.+", body[0][c])
        and all(row[c] == body[0][c] for row in body)
    ]
    grades = _find(rows, "grade") or [c - 1 for c in constant[-1:]]
    after = [c + 1 for c in modified[1:] if c + 2 == len(header)]
    feedback = next(iter(_find(rows, "feedback comments") or after), None)
    columns = []
    for c in grades:
        most = (*body[0], "")[c + 1]
        is_scale = "\n" in most or bool(_find(rows, "scale"))
        fault = f"is a scale ({quote(most)}), which skips numbers. {USE_POINTS}" * is_scale
        columns.append(GradeColumn(c, header[c], most, feedback, fault))
    people = [_participant(rows, r, id_, grades) for r, id_ in ids.items()]
    groups = {cell for row in body for cell in row[2:]} - {"", *(each.name for each in people)}
    return Gradebook(MOODLE, people, columns, groups=frozenset(groups))


def _participant(rows: Rows, r: int, id_: str, grades: list[int]) -> Person:
    """Read one row of Moodle's worksheet. Its status is understood only in English."""
    row, names = rows[r], _name_columns(rows) or [min(1, len(rows[0]) - 1)]
    status = " ".join(row[c] for c in _find(rows, "status")).lower()
    # This column follows the grade's maximum.
    changeable = _find(rows, "grade can be changed") or [c + 2 for c in grades if c + 2 < len(row)]
    return Person(
        r,
        id_,
        " ".join(row[c] for c in names),
        alias=row[0],
        is_locked=any(row[c].lower() in NO for c in changeable),
        is_draft=status.startswith("draft"),
        is_late=bool(re.search(r"\blate\b", status)),
    )
