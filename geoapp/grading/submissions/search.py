"""Finding the hand-ins among files, folders and a course platform's zip. Nothing is extracted.

What is wrong with one student's upload is that student's `fault`. What would hide a class's work
raises InputError, so that its marks are not replaced by those of a few.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NoReturn
from zipfile import ZipFile, ZipInfo

from geoapp.errors import InputError, at, quote
from geoapp.grading.submissions.platforms import ANONYMOUS, CANVAS, Sender, senders
from geoapp.grading.submissions.uploads import OTHER_ARCHIVE, SUFFIXES, Found, unbundle
from geoapp.grading.submissions.zips import HEADER, first_names, name_of, open_zip, read_entry
from geoapp.model.storage import files, saved

__all__ = ["Found", "gather"]

# For a zip and the zips in it together: 3,000 students may each bring 60 files and 1.6 MB.
MAX_ENTRIES, MAX_UNPACKED = 200_000, 5 * 10**9
# For one student's zip, so that it cannot use up the room of the others.
MAX_INNER_ENTRIES, MAX_INNER_UNPACKED = 100, 2 * saved.MAX_FILE_BYTES
# Moodle's folder for a student with no first name begins with a dot, and is not hidden.
HIDDEN = r"\.(?![^/_]*_\d+_assignsubmission_)[^./]"
CLUTTER = re.compile(rf"(?i)/$|(^|/)(__MACOSX/|{HIDDEN}|(thumbs\.db|desktop\.ini)$)")
MAC_COPY = re.compile(r"(^|/)(__MACOSX/|\._(?!\d+_assignsubmission_))")  # Repeats another path.
# A zip that shows more hand-ins than this is a class's. So is one that is named with no more paths
# than this: a longer list is the students' own uploads, as `hand-ins/*` gives them.
FEW = 5
ONLY_CLUTTER = "It is an empty folder or a hidden file."


@dataclass
class Budget:
    """The number of entries and of bytes that may still be unpacked."""

    entries: int
    size: int

    def take(self, entries: list[ZipInfo]) -> None:
        self.entries -= len(entries)
        self.size -= sum(e.file_size for e in entries if e.file_size <= saved.MAX_FILE_BYTES)
        if self.entries < 0 or self.size < 0:
            raise InputError("The zip holds too much. Unpack it, and mark the folder.")


def gather(
    paths: Iterable[Path], leave_out: Callable[[Found], None], exercise: str = ""
) -> Iterator[Found]:
    """Yield the hand-ins under these paths one at a time, since all may not fit in memory.

    A submission with no hand-in comes last, with its fault. Given an `exercise`, a bundle yields
    only its hand-in for that one.
    """
    named = list(paths)
    by_name = {path.as_posix() for path in named}
    any_hand_in, cause = False, "Name their .json files, folder or zip."
    strays: list[Found] = []
    served: set[tuple[str, str]] = set()
    filled: set[str] = set()  # Paths that hold a hand-in from outside any platform.
    for found in _in_paths(named):
        sender, is_stray = found.sender, found.is_stray or found.fault == ONLY_CLUTTER
        if advice := found.pickle_advice:
            cause = f"{quote(found.name, 200)}: {advice}"
        is_archive = not advice and OTHER_ARCHIVE.search(found.name)
        if is_stray and (sender or not (is_archive or found.name in by_name)):
            strays.append(found.refused())
            continue
        if found.fault and found.name.lower().endswith(".zip"):
            cause = f"{quote(found.name, 200)}: {found.fault}"
        elif not is_stray:
            any_hand_in = True
        if sender:
            served.add((sender.key, sender.attempt))
        else:
            filled.update(found.folders, [found.name])
        yield from [found.refused()] if is_stray and is_archive else unbundle(found, exercise)
    homes = Counter(map(os.path.dirname, set(map(os.path.dirname, filled))))
    for stray in sorted(strays, key=_is_incidental):
        # Without a platform, a folder is a submission if several beside it hold hand-ins.
        home = next((folder for folder in stray.folders if folder not in filled), "")
        submission = (stray.sender.key, stray.sender.attempt) if stray.sender else ("", home)
        if submission not in served and (
            stray.sender or (home and homes[os.path.dirname(home)] > 1)
        ):
            served.add(submission)
            yield stray
        elif not _is_incidental(stray):
            leave_out(stray)
    if not any_hand_in:
        raise InputError(f"There are no hand-ins there. {cause}")


def _is_incidental(stray: Found) -> bool:
    """Return whether a stray file is worth reporting only if its student sent nothing else."""
    return stray.fault == ONLY_CLUTTER or bool(stray.sender and stray.sender.fault)


def _in_paths(named: list[Path]) -> Iterator[Found]:
    for path in named:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}.")
    unique = {os.path.realpath(file): file for path in named for file in _files_in(path)}
    listing = {path.as_posix(): path for path in unique.values()}
    originals = [name for name in listing if not MAC_COPY.search(name)]
    sent, by_name = senders(originals, lambda name: _read(listing[name])), set(named)
    for name, path in listing.items():
        if not os.path.isdir(path) and (path in by_name or not CLUTTER.search(path.name)):
            yield from _in_file(path, sent.get(name), path in by_name and len(named) <= FEW)
        elif name in sent:
            yield Found(name, fault=ONLY_CLUTTER, sender=sent[name])


def _files_in(path: Path) -> list[Path]:
    """List the files under a path, and empty folders, which may be a student's only trace."""

    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    if not path.is_dir():
        return [path]
    inside, empty = [], []
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = [name for name in folders if not CLUTTER.search(f"{name}/x")]
        inside += [Path(folder, name) for name in names]
        if not (names or folders):
            empty.append(Path(folder))
    # Reading a pipe or a device might never end. What cannot be looked at is reported when read.
    return sorted(empty + [f for f in inside if os.path.isfile(f) or not os.path.exists(f)])


def _read(path: Path) -> bytes:
    with at(path.as_posix()):
        return files.read_bytes(path)


def _is_zip(found: Found) -> bool:
    """Return whether a file is a zip, going by its content where its ending is wrong."""
    name = found.name.lower()
    if found.pickle_advice:  # PyTorch's are zips.
        return False
    if found.content.startswith(HEADER):
        return name.endswith(SUFFIXES) or bool(found.sender and _hand_ins_shown(found.content))
    return name.endswith(".zip") and not found.content.startswith(b"{")


def _in_file(path: Path, sender: Sender | None, singled_out: bool) -> Iterator[Found]:
    found = Found(path.as_posix(), sender=sender)
    try:
        found = found._replace(content=_read(path))
    except InputError:
        if singled_out or sender or not found.is_stray:
            raise
    if not _is_zip(found):
        yield found
        return
    shown = _hand_ins_shown(found.content)
    if sender and sender.platform in (CANVAS, ANONYMOUS):  # A class's may be cs_101_2026_all.zip.
        inside = {each.key for each in senders(shown, lambda _: b"").values()}
        sender = None if singled_out or len(inside) > 1 else sender
    of_class = not sender and (singled_out or len(shown) > FEW)
    with at(found.name):
        room = Budget(MAX_ENTRIES, MAX_UNPACKED)
        yield from _in_zip(Found(found.name, sender=sender), path, room, of_class=of_class)


def _hand_ins_shown(start: bytes) -> list[str]:
    names = [name for name in first_names(start) if not CLUTTER.search(name)]
    return [name for name in names if name.lower().endswith(SUFFIXES)]


def _in_zip(
    whole: Found,
    source: Path | BytesIO,
    room: Budget,
    outer: Budget | None = None,
    of_class: bool = False,
) -> Iterator[Found]:
    """Yield the files in a zip and in the zips that students put inside it, but no deeper.

    Damage to a class's zip raises an InputError. It is no student's fault, since a platform packs
    even a damaged upload faithfully.
    """
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(open_zip(source))
            entries = [e for e in archive.infolist() if not CLUTTER.search(name_of(e))]
            room.take(entries)
        except InputError as error:
            if of_class:
                raise
            yield whole.refused(str(error))
            return
        if outer:
            outer.take(entries)
        is_empty = True
        for found in _entries(whole, archive, of_class):
            is_empty = is_empty and found.is_stray and found.sender == whole.sender
            if found.fault or not _is_zip(found):
                yield found
            elif outer:
                yield found.refused("It is a zip in a zip in a zip. Unpack it first.")
            else:
                own = Budget(MAX_INNER_ENTRIES, MAX_INNER_UNPACKED)
                yield from _in_zip(found, BytesIO(found.content), own, outer=room)
        if is_empty:
            yield whole.refused("The zip holds no hand-in." if entries else "The zip is empty.")


def _entries(whole: Found, archive: ZipFile, of_class: bool) -> Iterator[Found]:
    def read(entry: ZipInfo) -> Found:
        name = f"{whole.name}/{name_of(entry)}"
        try:
            return Found(name, read_entry(archive, entry))
        except InputError as error:
            if of_class and entry.file_size <= saved.MAX_FILE_BYTES:
                raise InputError(f"{quote(name_of(entry), 200)}: {error}") from None
            return Found(name, fault=str(error))

    listing = {name_of(e): e for e in archive.infolist() if not MAC_COPY.search(name_of(e))}
    # Whatever the paths inside a student's own zip claim, it is that student's.
    sent = {} if whole.sender else senders(listing, lambda name: read(listing[name]).content)
    for entry in sorted(archive.infolist(), key=name_of):
        name = name_of(entry)
        if not CLUTTER.search(name):
            yield read(entry)._replace(sender=whole.sender or sent.get(name))
        elif name in sent:
            yield Found(f"{whole.name}/{name}", fault=ONLY_CLUTTER, sender=sent[name])
