"""A course: the lessons' own exercises, and those in an instructor's folder."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from geoapp.course.exercise import Exercise
from geoapp.course.reading import build_exercise, read_exercise
from geoapp.course.writing import exercise_fields
from geoapp.errors import InputError, quote, suggest
from geoapp.model import saved
from geoapp.model.folders import file_of, lessons


def shipped() -> dict[str, Path]:
    """The files of the exercises that come with the lessons, in teaching order."""
    found: dict[str, Path] = {}
    for slug, kind in lessons().items():
        folder = file_of(slug, "exercises")
        files = {path.stem: path for path in _exercise_files(folder)} if folder else {}
        found |= {name: files[name] for name in (*kind.exercises, *files) if name in files}
    return found


def load_course(folder: Path | None = None) -> dict[str, Exercise]:
    """The shipped exercises, then the folder's. One of the same name replaces a shipped one."""
    paths = list(shipped().values())
    course: dict[str, Exercise] = {}
    mistakes = []
    for path in paths + (_exercise_files(folder) if folder else []):
        try:
            course.pop(path.stem, None)
            course[path.stem] = read_exercise(path)
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return course


def review(exercises: Iterable[Exercise], note: Callable[[str], None]) -> None:
    """Tell the author what is allowed, but is seldom meant."""
    for exercise in exercises:
        begun = exercise.begin()
        begun.train(0)  # Makes the scores on a large table exact, as marking does.
        if not exercise.unmet_goals(begun):
            note(
                f"The exercise {quote(exercise.name)} meets every goal at its start, so an "
                "untouched hand-in passes. Tighten a goal, or start from other weights."
            )


def _exercise_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"Cannot read the exercises in {folder}: {error.strerror}.") from None
    for path in paths:
        if path.name.lower().endswith(".toml.txt"):  # Windows adds this, and then hides it.
            raise InputError(f"{path}: Take .txt off its name, so that it ends in .toml.")
    return [path for path in paths if path.suffix.lower() == ".toml"]


def find_exercise(name: str) -> Exercise:
    """The exercise in a file, or the shipped one of this name."""
    if Path(name).suffix.lower() == ".toml":
        return read_exercise(name)
    if name in (known := shipped()):
        return read_exercise(known[name])
    raise InputError(
        f"{quote(name)} is neither a .toml file nor a shipped exercise. " + suggest(name, known)
    )


def pack_course(course: Mapping[str, Exercise]) -> str:
    """JSON that holds the tables too, for the browser edition, which has no files."""
    return saved.dump({name: exercise_fields(exercise) for name, exercise in course.items()})


def unpack_course(text: str) -> dict[str, Exercise]:
    return {name: build_exercise(name, fields, Path()) for name, fields in json.loads(text).items()}
