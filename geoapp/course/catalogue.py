"""Finding a course's files: the lessons' own exercises, and those in an instructor's folder.

The files of that folder are one assignment, and so are those of each of its sub-folders. An
exercise in a sub-folder has a name such as "week3/xor", so two weeks never share work or marks.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from geoapp.course.exercise import Exercise
from geoapp.course.files.older_defaults import differences
from geoapp.course.files.reading import read_exercise
from geoapp.course.goals import unmet
from geoapp.course.judging import tolerance_notes
from geoapp.course.tour import Tour
from geoapp.course.variants import is_same_for_all
from geoapp.errors import InputError, quote, suggest
from geoapp.model.folders import file_of, lessons
from geoapp.model.storage.versions import VERSION
from geoapp.slices import Slices, finish


def shipped() -> dict[str, Path]:
    """Return the files of the exercises that come with the lessons, in teaching order."""
    found: dict[str, Path] = {}
    for slug, kind in lessons().items():
        folder = file_of(slug, "exercises")
        files = {path.stem: path for path in _exercise_files(folder)} if folder else {}
        found |= {name: files[name] for name in (*kind.exercises, *files) if name in files}
    return found


def course_files(folder: Path | None, only_own: bool = False) -> dict[str, Path]:
    """Return the files of the shipped exercises and then the folder's, by exercise name.

    A file in the folder replaces a shipped one of the same name.
    """
    homes = [folder, *sub_folders(folder)] if folder else []
    paths = [path for home in homes for path in _exercise_files(home)]
    own = {_name_in(folder, path): path for path in paths}
    if only_own and not own:
        where = f"{folder} has no .toml files" if folder else "--exercises names no folder"
        raise InputError(f"There would be no exercises: {where}.")
    others = {} if only_own else shipped()
    replaced = {path.stem for path in paths}
    return {name: path for name, path in others.items() if name not in replaced} | own


def sub_folders(folder: Path) -> list[Path]:
    """Return the sub-folders that hold exercises, with week2 before week10.

    One whose name begins with a dot or an underscore is left out, so it can hold drafts.
    """
    found = []
    for path in folder.glob("[!._]*"):
        with suppress(OSError):  # It is a file, or it holds hand-ins that this user may not read.
            if any(_is_exercise_file(each) for each in path.iterdir()):
                found.append(path)
    return sorted(found, key=lambda path: natural_order(path.name))


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Return a key that sorts 9 before 10, and "week1" before "week1 (2)"."""
    pieces = re.split(r"(\d{1,20})", name.casefold())
    return [int(each) if k % 2 else each.strip(" -_") for k, each in enumerate(pieces)], name


def assignment_files(folder: Path) -> dict[str, Path]:
    """Return the exercise files of the assignment to be marked, leaving out sub-folders."""
    if files := {path.stem: path for path in _exercise_files(folder)}:
        return files
    if inner := sub_folders(folder):
        raise InputError(
            f"Each sub-folder of {folder} is an assignment with marks of its own. "
            f"Name one of them, such as {inner[0]}."
        )
    raise InputError(f"There would be no exercises: {folder} has no .toml files.")


def _name_in(folder: Path | None, path: Path) -> str:
    is_in_sub_folder = path.parent != folder and path.parent.parent == folder
    return f"{path.parent.name}/{path.stem}" if is_in_sub_folder else path.stem


def placed(exercise: Exercise, path: Path, folder: Path | None) -> Exercise:
    """Give an exercise its name in the course, and say whether it is the instructor's own."""
    is_assigned = folder in (path.parent, path.parent.parent)
    return replace(exercise, name=_name_in(folder, path), is_assigned=is_assigned)


def load_course(
    folder: Path | None = None,
    read: Callable[[Path], Exercise] = read_exercise,
    only_own: bool = False,
) -> dict[str, Exercise]:
    return read_course(course_files(folder, only_own), folder, read)


def read_course(
    files: Mapping[str, Path], folder: Path | None, read: Callable[[Path], Exercise] = read_exercise
) -> dict[str, Exercise]:
    """Read all the files, and report the mistakes of all of them together."""
    course: dict[str, Exercise] = {}
    mistakes = []
    for name, path in files.items():
        try:
            course[name] = placed(read(path), path, folder)
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return course


def review(exercises: Iterable[Exercise], note: Callable[[str], None]) -> None:
    """Tell the author about anything in the exercises that is allowed but seldom meant."""
    finish(reviewing(exercises, note))


def reviewing(exercises: Iterable[Exercise], note: Callable[[str], None]) -> Slices[None]:
    """Do the work of `review` in slices.

    The first slice does all but train the tours, which can take minutes.
    """
    tours = []
    for exercise in exercises:
        for text in exercise.cautions:
            note(f"In the exercise {quote(exercise.name)}: {text}")
        if found := differences(exercise):
            note(
                f"The exercise {quote(exercise.name)} is of an older version, and keeps its "
                f"defaults for its table. With the line version = {VERSION}, {'; '.join(found)}. "
                "Hand-ins made before such a change would no longer match it."
            )
        if is_same_for_all(exercise):
            note(
                f"The exercise {quote(exercise.name)} has vary, but nothing would differ: every "
                "student would start from the same weights and points. Leave out [[weights]], "
                "or vary data_seed."
            )
        for text in tolerance_notes([exercise]):
            note(text)
        if not exercise.steps:
            _note_if_met_at_start(Tour(exercise), note)
        elif not exercise.is_lessons_tour:
            tours.append(Tour(exercise))
    for tour in tours:
        yield None
        yield from tour.preparing(tour.end)  # So that a class need not wait for it.
        _note_if_met_at_start(tour, note)


def _note_if_met_at_start(tour: Tour, note: Callable[[str], None]) -> None:
    values = tour.values((tour.task(tour.end) or tour.exercise).begin())
    if values and not unmet(tour.goals(), values):
        note(
            f"The exercise {quote(tour.exercise.name)} meets every goal at its start, so an "
            "untouched hand-in passes. Tighten a goal, or start from other weights."
        )


def _exercise_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(filter(_is_exercise_file, folder.iterdir()))
    except OSError as error:
        raise InputError(f"Cannot read the exercises in {folder}: {error.strerror}.") from None
    for path in paths:
        if path.name.lower().endswith(".toml.txt"):  # Windows adds this, and then hides it.
            raise InputError(f"{path}: Take .txt off its name, so that it ends in .toml.")
    return paths


def _is_exercise_file(path: Path) -> bool:
    return not path.name.startswith(".") and path.name.lower().endswith((".toml", ".toml.txt"))


def find_exercise(name: str) -> Exercise:
    """Read the exercise in the TOML file `name`, or the shipped exercise of that name."""
    if Path(name).suffix.lower() == ".toml":
        return read_exercise(name)
    if name in (known := shipped()):
        return read_exercise(known[name])
    raise InputError(
        f"{quote(name)} is neither a .toml file nor a shipped exercise. " + suggest(name, known)
    )
