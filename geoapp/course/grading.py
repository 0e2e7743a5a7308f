"""`geoapp grade`: from hand-ins on disk to a sheet of marks."""

from collections.abc import Callable, Sequence
from pathlib import Path

from geoapp.course.catalogue import find_exercise
from geoapp.course.gathering import gather
from geoapp.course.marking import mark_all
from geoapp.course.sheet import write_sheet
from geoapp.course.tour import Tour
from geoapp.errors import InputError, quote
from geoapp.model import files

MOST_STRAYS = 20


def grade(name: str, paths: Sequence[Path], output: Path, note: Callable[[str], None]) -> None:
    exercise = find_exercise(name)
    files.check_writable(output)
    if output.suffix.lower() in (".json", ".toml", ".zip"):  # As after `-o *.json`.
        raise InputError(f"The marks would overwrite {output}. Give -o a name such as marks.csv.")
    # The last marks may lie among the hand-ins, and `*` names them too.
    paths = [path for path in paths if path.resolve() != output.resolve()]
    strays: list[str] = []
    try:
        marks = mark_all(exercise, gather(paths, strays.append))
    except InputError as error:
        raise InputError(f"{error} No marks were written.") from None
    finally:
        for stray in strays[:MOST_STRAYS]:
            note(f"Left out {quote(stray, 200)}, which is not a hand-in.")
        if len(strays) > MOST_STRAYS:
            note(f"Left out {len(strays) - MOST_STRAYS} more.")

    files.write_file(output, write_sheet(exercise, marks))
    note(f"Wrote {output}: {sum(mark.passed for mark in marks)} of {len(marks)} passed.")
    if unmarked := sum(not (mark.values or mark.passed) for mark in marks):
        note(f"Damaged, or against a lock: {unmarked}. See the column reason.")
    if twins := sum(len(mark.twins) > 1 for mark in marks):
        note(f"{twins} have weights identical to another's. See the column identical_to.")
    if any(goal.name == "epochs" for goal in Tour(exercise).goals()):
        note("The epochs are as each file states them: weights cannot prove how long they took.")
