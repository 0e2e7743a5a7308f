"""Finding the hand-ins among files, folders and a course platform's zip. Nothing is extracted."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from geoapp.errors import InputError
from geoapp.runs import files, saved

# For a zip and the zips in it together. The bytes allow 300 hand-ins that hold a large table.
MAX_ENTRIES, MAX_UNPACKED = 10_000, 2 * 10**9
# For one student's zip, so that it cannot use up the room of the others.
MAX_INNER_ENTRIES, MAX_INNER_UNPACKED = 100, 2 * saved.MAX_FILE_BYTES
CLUTTER = re.compile(r"(?i)/$|(^|/)(__MACOSX/|\.[^./]|(thumbs\.db|desktop\.ini)$)")
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # Among an entry's flags.
ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Found(NamedTuple):
    name: str
    content: bytes = b""
    fault: str = ""  # Why it could not be read.

    @property
    def is_stray(self) -> bool:
        """A .json file is a hand-in however damaged, and so is a saved run under any name."""
        is_run = saved.FORMAT.encode() in self.content.replace(b"\0", b"")  # UTF-16 has NULs.
        return not (is_run or self.name.lower().endswith((".json", ".zip")))


@dataclass
class Room:
    """How much more may be unpacked."""

    entries: int
    size: int

    def take(self, entries: list[ZipInfo]) -> bool:
        size = sum(entry.file_size for entry in entries if entry.file_size <= saved.MAX_FILE_BYTES)
        fits = len(entries) <= self.entries and size <= self.size
        if fits:
            self.entries -= len(entries)
            self.size -= size
        return fits


def gather(paths: Iterable[Path], leave_out: Callable[[str], None]) -> Iterator[Found]:
    """One at a time, since a class's tables need not fit in memory together."""
    named = list(paths)
    for path in named:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}.")
    unique = {file.resolve(): file for path in named for file in _files_in(path)}
    for path in unique.values():
        name = path.as_posix()
        if _is_zip(name):
            contents: Iterable[Found] = _in_zip(name, path, [Room(MAX_ENTRIES, MAX_UNPACKED)])
        else:
            contents = [_found(name, partial(files.read_file, path))]
        for found in contents:
            if found.is_stray and not (found.name == name and path in named):
                leave_out(found.name)
            else:
                yield found


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = (file for file in path.rglob("*") if os.path.isfile(file))
    return sorted(f for f in inside if not CLUTTER.search(f.relative_to(path).as_posix()))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _found(name: str, read: Callable[[], bytes]) -> Found:
    try:
        return Found(name, read())
    except InputError as error:
        return Found(name, fault=str(error))


def _in_zip(name: str, source: Path | BytesIO, rooms: list[Room]) -> Iterator[Found]:
    """Students zip their own files, so a zip inside the platform's is opened too, but no deeper."""
    try:
        archive = ZipFile(source)
    except ZIP_FAULTS:
        yield Found(name, fault="The zip is damaged, or was cut short. Download it again.")
        return
    with archive:
        entries = [e for e in archive.infolist() if not CLUTTER.search(_name_of(e))]
        if not all(room.take(entries) for room in rooms):
            yield Found(name, fault="The zip holds too much. Unpack it, and mark the folder.")
            return
        for entry in sorted(entries, key=_name_of):
            found = _found(f"{name}/{_name_of(entry)}", partial(_read_entry, archive, entry))
            if found.fault or not _is_zip(found.name):
                yield found
            elif isinstance(source, BytesIO):
                yield Found(found.name, fault="It is a zip in a zip in a zip. Unpack it first.")
            else:
                own = Room(MAX_INNER_ENTRIES, MAX_INNER_UNPACKED)
                yield from _in_zip(found.name, BytesIO(found.content), [own, *rooms])


def _name_of(entry: ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return name.encode("cp437").decode()
    return name


def _read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    saved.check_size(entry.file_size)
    # Python bounds what it unpacks only for these two methods.
    if entry.flag_bits & ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("It has a password, or an unusual compression. Unpack the zip first.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # The stated size may be a lie.
    except ZIP_FAULTS:
        raise InputError("It is damaged inside the zip. Download the zip again.") from None
