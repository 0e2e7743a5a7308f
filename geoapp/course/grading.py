"""`geoapp grade`: from hand-ins on disk to a sheet of marks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from geoapp.course.assignment import Assignment, Marks, shown_name
from geoapp.course.catalogue import find_exercise, shipped
from geoapp.course.exercise import Exercise
from geoapp.course.gathering import Found, gather
from geoapp.course.marking import mark_all
from geoapp.course.points import as_mark
from geoapp.course.questions import tolerance_notes
from geoapp.course.roster import fill
from geoapp.course.sheet import write_marks, write_sheet
from geoapp.course.students import by_student
from geoapp.course.tour import Tour
from geoapp.errors import InputError, at, quote
from geoapp.model import files

MOST_STRAYS = 20
Note = Callable[[str], None]


def is_assignment(name: str) -> bool:
    """A folder of hand-ins may well be named after the shipped exercise that they are for."""
    return Path(name).is_dir() and (name not in shipped() or any(Path(name).glob("*.toml")))


def grade(name: str, paths: Sequence[Path], output: Path, note: Note) -> None:
    exercise = find_exercise(name)
    with _gathered(paths, output, note, exercise.name) as found:
        marks = mark_all(exercise, found)
    files.write_file(output, write_sheet(exercise, marks))
    note(f"Wrote {output}: {sum(mark.passed for mark in marks)} of {len(marks)} passed.")
    if unmarked := sum(bool(mark.fault) for mark in marks):
        note(f"Damaged, or against a lock: {unmarked}. See the column reason.")
    if twins := sum(bool(mark.twins) for mark in marks):
        note(f"{twins} share a variant or dragged weights. See the column identical_to.")
    _warn_of_weak_marks([exercise], note)


def grade_class(
    assignment: Assignment,
    paths: Sequence[Path],
    output: Path,
    note: Note,
    roster: Path | None = None,
    column: str = "",
) -> list[Marks]:
    with at(roster):
        gradebook = files.read_file(roster) if roster else b""
    others = [path for path in paths if not (roster and path.resolve() == roster.resolve())]
    with _gathered(others, output, note) as found:
        students = by_student(found)
    marks = assignment.mark_class(students)
    with at(roster):
        sheet = _filled(assignment, marks, gradebook, column, note) if roster else None
    files.write_file(output, sheet or write_marks(assignment, marks))

    mean = as_mark(round(sum(each.total for each in marks) / max(len(marks), 1), 2))
    count = f"{len(marks)} student{'s' * (len(marks) != 1)}"
    note(f"Wrote {output}: {count}, with a mean of {mean} out of {as_mark(assignment.worth)}.")
    if noted := [each for each in marks if assignment.notes(each)]:
        note(f"There are notes on {len(noted)}. Read them before you import the marks.")
    for each in noted if roster else ():  # A gradebook has no column for them.
        note(_item(f"{shown_name(each.student)}: {' '.join(assignment.notes(each))}"))
    _warn_of_weak_marks(list(assignment.exercises()), note)
    return marks


def _filled(
    assignment: Assignment, marks: Sequence[Marks], gradebook: bytes, column: str, note: Note
) -> bytes:
    filled = fill(
        gradebook,
        [each.student for each in marks],
        {each.student.key: round(each.total, 4) for each in marks},
        {each.student.key: assignment.feedback(each) for each in marks},
        column,
        assignment.title,
        assignment.worth,
    )
    for heading, names in (
        ("In the gradebook, with nothing handed in", filled.absent),
        ("Handed in, but not entered in the gradebook", filled.unmatched),
    ):
        if names:
            note("\n".join([f"{heading}:", *map(_item, names)]))
    note(" ".join([f"The marks are in the column {quote(filled.column, 100)}.", *filled.notes]))
    return filled.content


def _item(text: str) -> str:
    """A line of a list, with nothing in it that a terminal would act on."""
    return f"  {quote(text, 1000)[1:-1]}"


@contextmanager
def _gathered(
    paths: Sequence[Path], output: Path, note: Note, exercise: str = ""
) -> Iterator[Iterator[Found]]:
    files.check_writable(output)
    if output.suffix.lower() in (".json", ".toml", ".zip"):  # As after `-o *.json`.
        raise InputError(f"The marks would overwrite {output}. Give -o a name such as marks.csv.")
    # The last marks may lie among the hand-ins, and `*` names them too.
    paths = [path for path in paths if path.resolve() != output.resolve()]
    strays: list[str] = []
    try:
        yield gather(paths, strays.append, exercise)
    except InputError as error:
        raise InputError(f"{error} No marks were written.") from None
    finally:
        for stray in strays[:MOST_STRAYS]:
            note(f"Left out {quote(stray, 200)}, which is not a hand-in.")
        if len(strays) > MOST_STRAYS:
            note(f"Left out {len(strays) - MOST_STRAYS} more.")


def _warn_of_weak_marks(exercises: Sequence[Exercise], note: Note) -> None:
    if any(goal.name == "epochs" for each in exercises for goal in Tour(each).goals()):
        note("The epochs are as each file states them: weights cannot prove how long they took.")
    for text in tolerance_notes(exercises):
        note(text)
