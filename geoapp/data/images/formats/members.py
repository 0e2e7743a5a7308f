"""The files within what a user gave: zips are opened, gzip is inflated, and litter is dropped."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import IO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from geoapp.data.images.formats.batch import MAX_BYTES, MAX_IMAGES
from geoapp.data.own import NamedFile
from geoapp.errors import InputError, quote

ZIP, ZIP_ENTRY, GZIP = (b"PK\3\4", b"PK\5\6"), b"PK\1\2", b"\x1f\x8b"
ANY_RATIO_BELOW, MOST_RATIO = 30_000_000, 200  # Digits as text shrink by 8 to 40 times.
LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|Thumbs\.db$|desktop\.ini$)|/$", re.IGNORECASE)
PARTS = {"train": 0, "training": 0, "val": 1, "valid": 1, "validation": 1}
PARTS |= {"test": 2, "testing": 2, "t10k": 2}
DAMAGE = (BadZipFile, EOFError, OSError, zlib.error, NotImplementedError, UnicodeError)


class Member(NamedTuple):
    name: str  # With its folders, and forward slashes.
    size: int
    open: Callable[[], IO[bytes]]


def part_named(name: str) -> int:
    """Return the part that a file's name speaks of, as t10k-images and mnist_test.csv do."""
    words = re.findall(r"[a-z0-9]+", name.lower())
    return next((PARTS[word] for word in reversed(words) if word in PARTS), 0)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise InputError("It is damaged, or was cut short.") from None


def members_of(files: Sequence[NamedFile]) -> list[Member]:
    members = []
    for name, content in files:
        if content.startswith(ZIP):
            members += _unzipped(content)
        else:
            members.append(Member(name, len(content), partial(BytesIO, content)))
    return sorted(members, key=lambda member: member.name)


def check_inflated(size: int, packed: int) -> None:
    if size > (most := min(MAX_BYTES, max(ANY_RATIO_BELOW, MOST_RATIO * packed))):
        raise InputError(f"It unpacks to more than {most // 10**6} MB, the limit for its size.")


def _unzipped(content: bytes) -> list[Member]:
    if content.count(ZIP_ENTRY) > 2 * MAX_IMAGES:  # A Mac adds an entry of its own for each.
        raise InputError(f"It has too many files: the limit is {MAX_IMAGES:,}.")
    archive = ZipFile(BytesIO(content))
    entries = archive.infolist()
    check_inflated(sum(entry.file_size for entry in entries), len(content))
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("It needs a password. Zip it again without one.")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise InputError("It is compressed in an unusual way. Zip it again with usual settings.")
    named = ((entry.filename.replace("\\", "/"), entry) for entry in entries)
    return [
        Member(name, entry.file_size, partial(archive.open, entry))
        for name, entry in named
        if not LITTER.search(name)
    ]


class Stream:
    """A member's bytes, inflated if it is in gzip. All of one upload share a count."""

    def __init__(self, member: Member, inflation: "Inflation") -> None:
        self.member, self._inflation = member, inflation
        self._raw = self._file = member.open()
        is_gzip = self._raw.read(2) == GZIP
        self._raw.seek(0)
        if is_gzip:
            self._file = cast(IO[bytes], gzip.GzipFile(fileobj=self._raw))
        self.head = self._file.read(4)  # Enough to tell the format.
        self.rewind()

    def rewind(self) -> None:
        self._file.seek(0)

    @property
    def share(self) -> float:
        """How much of it has been read."""
        return self._raw.tell() / max(self.member.size, 1)

    def read(self, size: int) -> bytes:
        block = self._file.read(size)
        self._inflation.spend(len(block))
        return block

    def refusal(self, why: str) -> InputError:
        return InputError(f"{quote(self.member.name.rpartition('/')[2], 60)} {why}")


class Inflation:
    """A count of the bytes that have come out of some files, which stops a bomb."""

    def __init__(self, files: Sequence[NamedFile]) -> None:
        self._packed, self._spent = sum(len(file.content) for file in files), 0

    def spend(self, size: int) -> None:
        self._spent += size
        check_inflated(self._spent, self._packed)
