"""Finding the hand-ins among files, folders and a course platform's zip. Nothing is extracted.

What is wrong with one student's upload is that student's `fault`. What would hide a class's work
raises InputError, so that its marks are not replaced by those of a few.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, NoReturn
from zipfile import ZipFile, ZipInfo

from geoapp.course.zips import first_names, name_of, open_zip, read_entry
from geoapp.errors import InputError, at, quote
from geoapp.model import files, saved

# For a zip and the zips in it together. The bytes allow 300 hand-ins that hold a large table.
MAX_ENTRIES, MAX_UNPACKED = 10_000, 2 * 10**9
# For one student's zip, so that it cannot use up the room of the others.
MAX_INNER_ENTRIES, MAX_INNER_UNPACKED = 100, 2 * saved.MAX_FILE_BYTES
CLUTTER = re.compile(r"(?i)/$|(^|/)(__MACOSX/|\.[^./]|(thumbs\.db|desktop\.ini)$)")
# A zip that shows more hand-ins than this is a class's. So is one that is named with no more paths
# than this: a longer list is the students' own uploads, as `hand-ins/*` gives them.
FEW = 5
SUFFIXES = (".json", ".zip")


class Found(NamedTuple):
    name: str
    content: bytes = b""
    fault: str = ""  # Why it could not be read.

    @property
    def is_stray(self) -> bool:
        """A .json file is a hand-in however damaged, and so is a saved run under any name."""
        is_run = saved.FORMAT.encode() in self.content.replace(b"\0", b"")  # UTF-16 has NULs.
        return not (is_run or self.name.lower().endswith(SUFFIXES))


@dataclass
class Budget:
    """How much more may be unpacked."""

    entries: int
    size: int

    def take(self, entries: list[ZipInfo]) -> None:
        self.entries -= len(entries)
        self.size -= sum(e.file_size for e in entries if e.file_size <= saved.MAX_FILE_BYTES)
        if self.entries < 0 or self.size < 0:
            raise InputError("The zip holds too much. Unpack it, and mark the folder.")


def gather(paths: Iterable[Path], leave_out: Callable[[str], None]) -> Iterator[Found]:
    """One at a time, since a class's tables need not fit in memory together."""
    named = list(paths)
    for path in named:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}.")
    unique = {os.path.realpath(file): file for path in named for file in _files_in(path)}
    any_hand_in, cause = False, "Name their .json files, folder or zip."
    for path in unique.values():
        name = path.as_posix()
        for found in _in_file(path, singled_out=path in named and len(named) <= FEW):
            if found.is_stray and not (found.name == name and path in named):
                leave_out(found.name)
                continue
            if _is_zip(found.name):  # It could not be opened.
                cause = f"{quote(found.name, 200)}: {found.fault}"
            elif not found.is_stray:
                any_hand_in = True
            yield found
    if not any_hand_in:
        raise InputError(f"There are no hand-ins there. {cause}")


def _files_in(path: Path) -> list[Path]:
    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    if not path.is_dir():
        return [path]
    inside = []
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = [name for name in folders if not CLUTTER.search(f"{name}/x")]
        inside += [Path(folder, name) for name in names if not CLUTTER.search(name)]
    # Reading a pipe or a device might never end. What cannot be looked at is reported when read.
    return sorted(file for file in inside if os.path.isfile(file) or not os.path.exists(file))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _in_file(path: Path, singled_out: bool) -> Iterator[Found]:
    name = path.as_posix()
    with at(name):
        try:
            content = files.read_file(path)
        except InputError:
            if singled_out or not Found(name).is_stray:
                raise
            content = b""
        if _is_zip(name):
            of_class = singled_out or _shows_a_class(content)
            yield from _in_zip(name, path, Budget(MAX_ENTRIES, MAX_UNPACKED), of_class=of_class)
        else:
            yield Found(name, content)


def _shows_a_class(start: bytes) -> bool:
    names = [name for name in first_names(start) if not CLUTTER.search(name)]
    return sum(name.lower().endswith(SUFFIXES) for name in names) > FEW


def _in_zip(
    name: str,
    source: Path | BytesIO,
    room: Budget,
    outer: Budget | None = None,
    of_class: bool = False,
) -> Iterator[Found]:
    """Students zip their own files, so a zip inside the platform's is opened too, but no deeper.

    Damage to a class's zip is no student's: a platform packs even a damaged upload faithfully.
    """
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(open_zip(source))
            entries = [e for e in archive.infolist() if not CLUTTER.search(name_of(e))]
            room.take(entries)
        except InputError as error:
            if of_class:
                raise
            yield Found(name, fault=str(error))
            return
        if outer:
            outer.take(entries)
        for entry in sorted(entries, key=name_of):
            found = _found(name, archive, entry)
            if of_class and found.fault and entry.file_size <= saved.MAX_FILE_BYTES:
                raise InputError(f"{quote(name_of(entry), 200)}: {found.fault}")
            if found.fault or not _is_zip(found.name):
                yield found
            elif outer:
                yield Found(found.name, fault="It is a zip in a zip in a zip. Unpack it first.")
            else:
                own = Budget(MAX_INNER_ENTRIES, MAX_INNER_UNPACKED)
                yield from _in_zip(found.name, BytesIO(found.content), own, outer=room)


def _found(zip_name: str, archive: ZipFile, entry: ZipInfo) -> Found:
    name = f"{zip_name}/{name_of(entry)}"
    try:
        return Found(name, read_entry(archive, entry))
    except InputError as error:
        return Found(name, fault=str(error))
