"""The work of `geoapp grade`, which turns hand-ins on disk into a sheet of marks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from geoapp.course.catalogue import find_exercise, shipped
from geoapp.course.exercise import Exercise
from geoapp.course.judging import tolerance_notes
from geoapp.course.points import as_mark
from geoapp.course.tour import Tour
from geoapp.data.pickles import IS_PICKLE
from geoapp.errors import InputError, at, quote
from geoapp.grading.assignment import Assignment, Marks, other_folder, some_of
from geoapp.grading.gradebook.matching import Matches, shown_name
from geoapp.grading.gradebook.roster import Roster
from geoapp.grading.mark_sheet import write_marks, write_sheet
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions.search import Found, gather
from geoapp.grading.submissions.students import by_student
from geoapp.grading.written_answers import EarlierSheet, Script, Typed
from geoapp.model.storage import files

MOST_STRAYS = 20
Note = Callable[[str], None]


def is_assignment(name: str) -> bool:
    """Return whether `name` is a folder of exercises.

    A folder without TOML files that is named after a shipped exercise is not: it may hold the
    hand-ins for that exercise.
    """
    return Path(name).is_dir() and (name not in shipped() or any(Path(name).glob("*.toml")))


def grade(
    name: str, paths: Sequence[Path], output: Path, note: Note, written: Path | None = None
) -> None:
    """Mark one exercise, and write a row for each hand-in."""
    exercise = find_exercise(name)
    earlier = EarlierSheet(written, output, is_sheet=True)
    with _gathered(paths, output, note, [written], exercise.name) as found:
        marks = mark_all(exercise, found)
    for mark in marks:
        if other := other_folder(mark.cover, Path(name).absolute().parent.name):
            mark.notes.append(f"It was handed in for the assignment {quote(other)}.")
    asked = [exercise] if exercise.question_points else []
    scripts = [
        Script(mark.file, mark.cover.student, "", {each.name: mark.cover.answer for each in asked})
        for mark in marks
    ]
    typed = earlier.read(asked, scripts, note)
    files.write_file(output, write_sheet(exercise, marks, earlier.sheet, typed))
    note(f"Wrote {output}: {sum(mark.passed for mark in marks)} of {len(marks)} passed.")
    if unmarked := sum(bool(mark.fault) for mark in marks):
        note(f"Damaged, or against a lock: {unmarked}. See the column reason.")
    if twins := sum(bool(mark.twins) for mark in marks):
        note(f"{twins} share a variant or dragged weights. See the column identical_to.")
    _note_awaited(typed, output, note)
    _warn_of_weak_marks([exercise], note)


def grade_class(
    assignment: Assignment,
    paths: Sequence[Path],
    output: Path,
    note: Note,
    roster: Path | None = None,
    column: str = "",
    written: Path | None = None,
) -> list[Marks]:
    """Mark an assignment, and write a row for each student, or the roster filled in."""
    with at(roster):
        gradebook = Roster(files.read_file(roster), column, assignment.title) if roster else None
    earlier = EarlierSheet(written, output, is_sheet=not roster)
    with _gathered(paths, output, note, [roster, written]) as found:
        students = by_student(found)
    with at(roster):
        matches = gradebook.identify(students) if gradebook else None
    marks = assignment.mark_class(students)
    typed = earlier.read(assignment.written, [assignment.script(each) for each in marks], note)
    for each, own in zip(marks, typed, strict=True):
        each.typed = own
    if gradebook and matches:
        _check_complete(marks, matches, written)
        with at(roster):
            content = _filled(assignment, marks, gradebook, matches, note)
    else:
        content = write_marks(assignment, marks, earlier.sheet)
    files.write_file(output, content)

    mean = as_mark(round(sum(each.total for each in marks) / max(len(marks), 1), 2))
    count = f"{len(marks)} student{'s' * (len(marks) != 1)}"
    note(f"Wrote {output}: {count}, with a mean of {mean} out of {as_mark(assignment.worth)}.")
    if noted := [each for each in marks if assignment.notes(each)]:
        note(f"There are notes on {len(noted)}. Read them before you import the marks.")
    for each in noted if roster else ():  # A gradebook has no column for them.
        note(_item(f"{shown_name(each.student)}: {' '.join(assignment.notes(each))}"))
    _note_awaited(typed, None if roster else output, note)
    _warn_of_weak_marks(list(assignment.exercises()), note)
    return marks


def _check_complete(marks: Sequence[Marks], matches: Matches, written: Path | None) -> None:
    """Refuse to put a total into a gradebook while it lacks the points for a written answer."""
    listed = {student.key for _, student in matches.pairs}
    waiting = [each.student for each in marks if each.typed.awaited and each.student.key in listed]
    if not waiting:
        return
    if written:
        advice = (
            f"Type them into {written}. If an answer is newer than that file, first run this "
            f"without --roster, and with -o {written}."
        )
    else:
        advice = (
            "Run this without --roster and with -o marks.csv, type the points into that file, and "
            "then add --written marks.csv."
        )
    names = some_of([quote(shown_name(student)) for student in waiting])
    raise InputError(f"The written answers of {names} have no points yet. {advice}")


def _note_awaited(typed: Sequence[Typed], sheet: Path | None, note: Note) -> None:
    if count := sum(len(each.awaited) for each in typed):
        advice = f" Type them into {sheet}, and run this again." if sheet else ""
        note(f"Written answers whose points are not in the totals yet: {count}.{advice}")
    if count := sum(bool(each.cells[name]) for each in typed for name in each.awaited):
        note(f"Changed since you marked them: {count}. Their cells say what the mark was.")


def _filled(
    assignment: Assignment, marks: Sequence[Marks], roster: Roster, matches: Matches, note: Note
) -> bytes:
    filled = roster.fill(
        matches,
        {each.student.key: round(each.total, 4) for each in marks},
        {each.student.key: assignment.feedback(each) for each in marks},
        assignment.worth,
    )
    late = [shown_name(each.student) for each in marks if each.student.is_late]
    for heading, names in (
        ("In the gradebook, with nothing handed in", matches.absent),
        ("Handed in, but not entered in the gradebook", filled.unmatched),
        ("Late, with nothing taken off", late),
    ):
        if names:
            note("\n".join([f"{heading}:", *map(_item, names)]))
    note(" ".join([f"The marks are in the column {quote(roster.heading, 100)}.", *filled.notes]))
    return filled.content


def _item(text: str) -> str:
    """Return a line of a list, with nothing in it that a terminal would act on."""
    return f"  {quote(text, 1000)[1:-1]}"


@contextmanager
def _gathered(
    paths: Sequence[Path], output: Path, note: Note, sheets: list[Path | None], exercise: str = ""
) -> Iterator[Iterator[Found]]:
    files.check_writable(output)
    if output.suffix.lower() in (".json", ".toml", ".zip"):  # As after `-o *.json`.
        raise InputError(f"The marks would overwrite {output}. Give -o a name such as marks.csv.")
    # The last marks and the other sheets may lie among the hand-ins, and `*` names them too.
    own = {path.resolve() for path in (output, *sheets) if path}
    paths = [path for path in paths if path.resolve() not in own]
    strays: list[Found] = []
    try:
        yield gather(paths, strays.append, exercise)
    except InputError as error:
        raise InputError(f"No marks were written. {error}") from None
    finally:
        for stray in strays[:MOST_STRAYS]:
            advice = f" {stray.fault}" if stray.fault.startswith(IS_PICKLE) else ""
            note(f"Left out {quote(stray.name, 200)}, which is not a hand-in.{advice}")
        if len(strays) > MOST_STRAYS:
            note(f"Left out {len(strays) - MOST_STRAYS} more.")


def _warn_of_weak_marks(exercises: Sequence[Exercise], note: Note) -> None:
    if any(goal.name == "epochs" for each in exercises for goal in Tour(each).goals()):
        note("The epochs are as each file states them: weights cannot prove how long they took.")
    for text in tolerance_notes(exercises):
        note(text)
