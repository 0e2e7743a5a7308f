"""A course: the shipped exercises, and those in an instructor's folder."""

import json
from collections.abc import Mapping
from pathlib import Path

from geoapp.course.exercise import Exercise
from geoapp.course.reading import build_exercise, read_exercise
from geoapp.course.writing import exercise_fields
from geoapp.errors import InputError, quote, suggest
from geoapp.runs import saved
from geoapp.runs.starting import Note, note_if_met

SHIPPED = Path(__file__).with_name("exercises")
TEACHING_ORDER = (
    "half-plane",
    "enclose-a-blob",
    "add-columns",
    "drop-the-rank",
    "close-the-loop",
    "and-by-hand",
    "xor-needs-a-layer",
    "rescue-a-stuck-net",
    "features-for-depth",
    "depth-for-features",
    "overfit",
    "regularise",
    "small-spiral",
)


def load_course(folder: Path | None = None) -> dict[str, Exercise]:
    """The shipped exercises, then the folder's. One of the same name replaces a shipped one."""
    paths = [SHIPPED / f"{name}.toml" for name in TEACHING_ORDER]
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


def review(course: Mapping[str, Exercise], note: Note) -> None:
    """Tell the author what is allowed, but is seldom meant."""
    for exercise in course.values():
        note_if_met(exercise.begin(), note)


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
    if name in TEACHING_ORDER:
        return read_exercise(SHIPPED / f"{name}.toml")
    raise InputError(
        f"{quote(name)} is neither a .toml file nor a shipped exercise. "
        + suggest(name, TEACHING_ORDER)
    )


def pack_course(course: Mapping[str, Exercise]) -> str:
    """JSON that holds the tables too, for the browser edition, which has no files."""
    return saved.dump({name: exercise_fields(exercise) for name, exercise in course.items()})


def unpack_course(text: str) -> dict[str, Exercise]:
    return {name: build_exercise(name, fields, Path()) for name, fields in json.loads(text).items()}
