"""Writing marks into a platform's gradebook export. Whatever is in doubt is left to a person."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from geoapp.course.cells import Cells
from geoapp.course.gradebooks import NUMBER, Column, Gradebook, Person, Rows, read_gradebook
from geoapp.course.platforms import BRIGHTSPACE, MOODLE
from geoapp.course.students import Student, words
from geoapp.data.spreadsheets import inert_cell
from geoapp.errors import InputError, quote

EXCUSED = "ex"  # Canvas's mark for a student who need not hand in.


class Filled(NamedTuple):
    content: bytes
    absent: list[str]  # Those in the roster who handed in nothing. Their cells stay as they were.
    unmatched: list[str]  # Those whose marks are not in the file, each with the reason.
    column: str  # The heading of the one that was filled.
    notes: list[str]  # What to look at before importing.


def fill(
    content: bytes,
    students: Sequence[Student],
    totals: Mapping[str, float],
    feedback: Mapping[str, str],
    column: str = "",
    title: str = "",
    out_of: float = 0,
) -> Filled:
    """`column` is the instructor's choice of one, and `title` is the assignment's name."""
    cells = Cells(content)
    book = read_gradebook(cells.rows)
    target = _column(cells.rows[0], book, column, title)
    owners, absent, unmatched = _match(book, cells.rows, students)
    written = [target.most, *(cells.rows[person.row][target.place] for person in book.people)]
    point = "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in written) else "."
    changes, replaced, kept = {}, 0, 0
    for row, student in owners.items():
        old = cells.rows[row][target.place]
        if student.key not in totals or old.lower() == EXCUSED:
            unmatched.append(f"{_label(student)}: {'excused' if old else 'not marked'}")
            continue
        # With three decimals, a reader could take the point for a separator of thousands.
        total = round(totals[student.key], 2)
        changes[row, target.place] = f"{total:.10g}".replace(".", point)
        replaced += _number(old) not in (None, total)
        if target.feedback is not None and (text := feedback.get(student.key)):
            new = inert_cell(html.escape(text, quote=False))  # The platforms show it as HTML.
            if cells.rows[row][target.feedback] in ("", new):
                changes[row, target.feedback] = new
            else:
                kept += 1
    most = _number(target.most)
    notes = {
        f"The column is out of {target.most} and the assignment out of {out_of:g}. The marks are "
        "not scaled, so make the two agree before importing.": out_of and most and most != out_of,
        f"Marks that replace a different one: {replaced}.": replaced,
        f"Comments that were there already, and stay in place of the feedback: {kept}.": kept,
    }
    heading = cells.rows[0][target.place]
    said = [note for note, applies in notes.items() if applies]
    return Filled(cells.replaced(changes), absent, unmatched, heading, said)


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(NUMBER, cell) else None


def _column(header: Sequence[str], book: Gradebook, asked: str, title: str) -> Column:
    known = {column.place: column for column in book.columns}
    every = [known.get(c, Column(c, heading)) for c, heading in enumerate(header)]
    offered = book.columns or every
    if asked:
        fitting = [column for column in offered if header[column.place] == asked.strip()]
        fitting = fitting or [column for column in offered if _same(column.title, asked)]
    elif len(book.columns) == 1:
        fitting = book.columns
    else:
        fitting = [column for column in offered if title and _same(column.title, title)]
    if len(fitting) == 1:
        return fitting[0]
    if book.platform not in ("", MOODLE) and not book.columns:
        raise InputError(
            f"It has no column for marks. Add one in {book.platform}, and export again."
        )
    if fitting:
        problem = f"{len(fitting)} columns are called {quote(asked or title)}"
    else:
        problem = f"No column for marks is called {quote(asked or title)}"
    choices = ", ".join(quote(header[column.place], 100) for column in fitting or offered)
    raise InputError(f"{problem}. Name one with --column: {choices}.")


def _same(one: str, other: str) -> bool:
    """As "Week 1" and "week-1" are, but not "Week 1.1" and "Week 11"."""
    parts = [re.findall(r"\d+|[^\W\d_]", text.casefold()) for text in (one, other)]
    return parts[0] == parts[1]


def _match(
    book: Gradebook, rows: Rows, students: Sequence[Student]
) -> tuple[dict[int, Student], list[str], list[str]]:
    """The student for each row; who is absent; and who has no row."""
    by_id, by_name = defaultdict(list), defaultdict(list)
    for person in book.people:
        by_id[person.id.casefold()].append(person)
        by_name[tuple(sorted(words(person.name)))].append(person)
    # Moodle names a group's folder by the group's own number, which may be a participant's too.
    groups = {cell for row in rows for cell in row[2:]} if book.platform == MOODLE else set()
    groups -= {"", *(person.name for person in book.people)}

    def has_id(student: Student) -> bool:
        return student.platform == book.platform and book.platform not in ("", BRIGHTSPACE)

    def candidates(student: Student) -> list[Person]:
        if not has_id(student):  # A name's words come in either order.
            return by_name.get(tuple(sorted(words(student.name))), [])
        return [] if student.name in groups else by_id.get(student.id.casefold(), [])

    claims: dict[int, list[Student]] = defaultdict(list)
    for student in students:
        for person in candidates(student):
            claims[person.row].append(student)
    owners: dict[int, Student] = {}
    unmatched = []
    for student in students:
        people = candidates(student)
        if not people:
            unmatched.append(f"{_label(student)}: not in the roster")
        elif len(people) > 1 and not has_id(student):
            unmatched.append(f"{_label(student)}: {len(people)} in the roster have this name")
        elif len(claims[people[0].row]) > 1 and not has_id(student):
            unmatched.append(f"{_label(student)}: another hand-in has this name")
        else:
            owners |= {person.row: student for person in people}
    absent = [_label(person) for person in book.people if person.row not in claims]
    return owners, absent, unmatched


def _label(who: Student | Person) -> str:
    return f"{who.name} ({who.id})" if who.name and who.id else who.name or who.id
