"""The exercises that a host offers. A server reads a file again when it has changed."""

import logging
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from geoapp.course.catalogue import course_files, placed, read_course, sub_folders
from geoapp.course.course import Course, Listing
from geoapp.course.exercise import Exercise
from geoapp.course.files.reading import read_exercise
from geoapp.course.files.toml import parse
from geoapp.data.decoding import decode
from geoapp.errors import InputError, at
from geoapp.model.folders import SHIPPED
from geoapp.model.storage.files import read_file
from geoapp.shell.coursework.step_view import check_steps
from geoapp.shell.layout import layout_of

ANSWERS = re.compile(r"\bquestions\s*[=\]]|\b(answer|quantity)\s*=|\[\[?question")

log = logging.getLogger(__name__)


def read_for_pages(path: Path) -> Exercise:
    """Read an exercise, and check the cards and marks that its steps name against its page."""
    exercise = read_exercise(path)
    with at(path):
        check_steps(exercise, layout_of(exercise.lesson))
    return exercise


class ServedCourse:
    """A server's exercises, which are read again when their files change.

    A mistake stops the server from starting. A later one leaves the last good version in use.
    """

    def __init__(self, folder: Path | None, only_own: bool = False) -> None:
        self.folder, self.only_own = folder, only_own
        self._files, self._stamps = course_files(folder, only_own), self._stamp_files()
        own = {name: path for name, path in self._files.items() if _is_own(path, folder)}
        read = {name: Listing.of(e) for name, e in read_course(own, folder, read_for_pages).items()}
        listed = {name: read.get(name) or _shipped(name, p) for name, p in self._files.items()}
        self._exercises = Course(listed)
        self._mistakes: dict[str, str] = {}

    def exercises(self) -> Course:
        """Return the exercises by name: the same object for as long as no file changes."""
        if (stamps := self._stamp_files()) != self._stamps:
            changed = {path for path, _ in stamps.items() ^ self._stamps.items()}
            self._stamps = stamps
            try:
                self._read_again(changed)
            except InputError as error:  # The folder has gone, or holds a file named .toml.txt.
                log.warning("%s", error)
        return self._exercises

    def mistake_in(self, name: str) -> str:
        return self._mistakes.get(name, "")

    def _stamp_files(self) -> dict[Path, tuple[int, int]]:
        stamps, folders = {}, [self.folder, *sub_folders(self.folder)] if self.folder else []
        patterns = ("[!.]*", "[!.]*/*")  # Tables may have a folder of their own.
        for path in {path for each in folders for p in patterns for path in each.glob(p)}:
            with suppress(OSError):  # An editor's spare copy comes and goes.
                if path.is_file():
                    stamps[path] = path.stat().st_mtime_ns, path.stat().st_size
        return stamps

    def _read_again(self, changed: set[Path]) -> None:
        files, listed = course_files(self.folder, self.only_own), dict[str, Listing]()
        is_a_table = any(path.suffix.lower() != ".toml" for path in changed)
        for name, path in files.items():
            is_stale = path in changed or (is_a_table and path in self._stamps)
            listing = self._exercises.listed.get(name)
            if is_stale or path != self._files.get(name):
                listing = self._read(name, path) or listing
            listed |= {name: listing} if listing else {}
        self._files, self._exercises = files, Course(listed)
        self._mistakes = {name: text for name, text in self._mistakes.items() if name in files}

    def _read(self, name: str, path: Path) -> Listing | None:
        self._mistakes.pop(name, None)
        try:
            return Listing.of(placed(read_for_pages(path), path, self.folder))
        except InputError as error:
            log.warning("%s", error)
            self._mistakes[name] = _for_visitors(str(error), path)
            return None


def _shipped(name: str, path: Path) -> Listing:
    """Return the listing of an exercise that comes with geoapp, which needs no checking."""
    fields = {"lesson": path.parents[1].name} | parse(read_file(path))
    return Listing.unbuilt(name, fields, partial(read_for_pages, path))


def _is_own(path: Path, folder: Path | None) -> bool:
    return folder in path.parents or SHIPPED not in path.parents


def _for_visitors(mistake: str, path: Path) -> str:
    """Return a mistake's message for visitors, without the server's folders or any answer."""
    with suppress(InputError):
        if ANSWERS.search(decode(read_file(path))[0]):
            return f"{path.name}: The server's log names the mistake, which may quote an answer."
    return mistake.replace(f"{path.parent}{os.sep}", "")
