"""Finding the lessons. Each is a folder: one of geoapp's own, or one of an instructor's.

Both kinds are imported as packages below `geoapp.lessons`, and are treated alike.
"""

import inspect
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from geoapp.errors import InputError, quote, suggest
from geoapp.model.declarations import FOLDERS
from geoapp.model.lesson import Lesson

VARIABLE = "GEOAPP_LESSONS"  # Names the instructor's folder. Nothing else ever loads code.
SHIPPED = Path(__file__).parents[1] / "lessons"
NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
TAKEN = ("index", "static", "assets", "liveness", "components", "ws")  # By a server or a site.


class SourceLine(NamedTuple):
    file: str
    line: int


def folders() -> dict[str, Path]:
    """Return each lesson's folder, by its name. Finding them runs none of their code."""
    return _folders_with(os.environ.get(VARIABLE, ""))


@cache
def _folders_with(own: str) -> dict[str, Path]:
    found = {path.parent.name: path.parent for path in SHIPPED.glob("*/lesson.py*")}
    if own:
        parent = Path(own).resolve()
        for folder in _own_folders(parent):
            if not NAME.fullmatch(folder.name):
                raise InputError(
                    f"{folder}: Its name becomes the lesson's address, so it must begin with a "
                    "small letter, and hold at most 40 small letters, digits, - and _."
                )
            if folder.name in (*found, *TAKEN):
                raise InputError(f"{folder}: That address is taken. Give the folder another name.")
            found[folder.name] = folder
        import_module(FOLDERS.rstrip(".")).__path__.append(str(parent))
    return found


def _own_folders(parent: Path) -> list[Path]:
    if (parent / "lesson.py").exists():
        raise InputError(f"{parent} is one lesson. Name the folder that holds it.")
    try:
        inside = sorted(path for path in parent.iterdir() if path.name[0] not in "._")
    except OSError as error:
        raise InputError(f"Cannot read the lessons in {parent}: {error.strerror}.") from None
    with_code = [folder for folder in inside if any(folder.glob("*.py"))]
    for folder in with_code:
        if not (folder / "lesson.py").exists():
            raise InputError(f"{folder} has no lesson.py.")
    if not with_code:
        raise InputError(f"There is no lesson in {parent}. A lesson is a folder with a lesson.py.")
    return with_code


def added() -> list[str]:
    """Return the names of the instructor's lessons."""
    return [name for name, folder in folders().items() if folder.parent != SHIPPED]


def lesson_named(slug: object) -> type[Lesson]:
    if not isinstance(slug, str) or slug not in folders():
        raise InputError(f"There is no lesson called {quote(slug)}. {suggest(slug, lessons())}")
    return _lesson_in(slug)


def lessons() -> dict[str, type[Lesson]]:
    """Return every lesson's class by its name, in teaching order."""
    kinds = sorted(map(_lesson_in, folders()), key=lambda kind: (kind.order, kind.slug))
    return {kind.slug: kind for kind in kinds}


@cache
def _lesson_in(slug: str) -> type[Lesson]:
    module = module_of(slug, "lesson")
    kinds = [
        kind
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, Lesson) and kind.slug == slug
    ]
    kinds = list({*kinds} - {base for kind in kinds for base in kind.__mro__[1:]})
    if len(kinds) != 1:
        path = folders()[slug] / "lesson.py"
        raise InputError(f"{path}: It must define one subclass of Lesson, not {len(kinds)}.")
    return kinds[0]


def has_module(slug: str, name: str) -> bool:
    """Return whether a lesson has this module, as source or (in a browser) as bytecode."""
    return bool(file_of(slug, f"{name}.py") or file_of(slug, f"{name}.pyc"))


def module_of(slug: str, name: str) -> ModuleType:
    with blaming(slug):
        return import_module(f"{FOLDERS}{slug}.{name}")


def file_of(slug: str, name: str) -> Path | None:
    """Return the path of a file in a lesson's folder, or None if the file or folder is missing."""
    path = folders()[slug] / name if slug in folders() else None
    return path if path and path.exists() else None


def place_of(slug: str, name: str, *words: str) -> SourceLine:
    """Find the last line of a lesson's file that has the first word, or else the next word."""
    path = folders()[slug] / name
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n") if path.exists() else []
    found = (k for word in words for k in range(len(lines), 0, -1) if word in lines[k - 1])
    return SourceLine(str(path), next(found, 1))


@contextmanager
def blaming(slug: str, fallback: object = None) -> Iterator[None]:
    """Report a mistake in an instructor's lesson with its file and line, and no traceback.

    If none of the folder's code was running, `fallback` is to blame: a place, class or function.
    """
    try:
        yield
    except Exception as error:
        if slug not in added() or str(error).startswith(str(folder := folders()[slug])):
            raise
        places = (*_defined_at(fallback), *_passed_by(error))
        own = [f"{file}, line {line}" for file, line in places if Path(file).is_relative_to(folder)]
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{own[-1] if own else folder}: {kind}{cause}") from error


def _defined_at(thing: object) -> list[SourceLine]:
    if inspect.isclass(thing) or inspect.isfunction(thing):
        return [SourceLine(inspect.getfile(thing), inspect.getsourcelines(thing)[1])]
    return [thing] if isinstance(thing, SourceLine) else []


def _passed_by(error: Exception) -> list[SourceLine]:
    """Return the files and lines that an error passed through, outermost first."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [SourceLine(frame.filename, frame.lineno or 1) for frame in frames]
    if isinstance(error, SyntaxError):  # Its file never ran.
        places.append(SourceLine(error.filename or "", error.lineno or 1))
    return places
