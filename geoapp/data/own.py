"""A user's own data that come from files: how they are read, packed for saved work, and shared.

A kind of data, such as images, is one subclass of `FileData`. A lesson that names it in `own_data`
gets `--data`, a key in exercises, the upload card, and a place in saved runs and kept work.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, cast
from weakref import WeakValueDictionary

from geoapp.data.pickles import refuse_pickle
from geoapp.errors import InputError, at
from geoapp.slices import Line, Slices, finish, stretch

# Visitors share data of at least this many bytes. Smaller data are cheap to hold twice, and someone
# might guess their contents and confirm the guess by how quickly they are read.
SHARED_FROM = 100_000
GROWTH = 3  # Data in use take at least so many times the bytes that they came in.
BLOCK = 240_000  # Bytes that are packed or unpacked in one slice. Base64 needs a multiple of 12.
MOST_PACKING = 8  # Huffman codes spend at least a bit on each byte, so no packed text is a bomb.

MakeRoom = Callable[[int], None]  # Raises NoRoomError unless so many more bytes can be held.

_line = Line()
_known: WeakValueDictionary[Hashable, "FileData"] = WeakValueDictionary()  # By text, or by files.


def from_files(own: Mapping[str, Any]) -> dict[str, Any]:
    """Return the tables, images and the like among a run's own data, which may be large."""
    return {name: value for name, value in own.items() if hasattr(value, "held")}


class NamedFile(NamedTuple):
    name: str
    content: bytes


class FileData:
    """Immutable data from a user's files. Visitors who bring the same files share one value."""

    prefix: ClassVar[str]  # What its packed text begins with, such as "images1:".
    formats: ClassVar[str]  # A sentence or two on the files that it reads, for the upload card.
    most_bytes: ClassVar[int]  # Of one file, outside a page.

    notes: tuple[str, ...]  # What the reader assumed, changed or left out.
    _text = ""

    # What a subclass gives ---------------------------------------------------------------------

    @classmethod
    def reading(cls, files: Sequence[NamedFile]) -> Slices[Self]:
        """Read the data in these files, in slices, or raise an InputError that names the cause."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        """Return all but the notes as bytes, which are the same for equal data."""
        raise NotImplementedError

    @classmethod
    def from_bytes(cls, content: bytes, notes: tuple[str, ...]) -> Self:
        """Return the data that `to_bytes` wrote, or raise a ValueError if anything is amiss."""
        raise NotImplementedError

    @property
    def nbytes(self) -> int:
        """The memory that the data take while a lesson uses them."""
        raise NotImplementedError

    def for_page(self) -> Self:
        """Return the data, or a sample with a note if they are too large for a page."""
        return self

    @classmethod
    def companions(cls, path: Path) -> list[Path]:
        """Return the files beside this one that belong with it."""
        return []

    # What follows from that --------------------------------------------------------------------

    @property
    def held(self) -> Self:
        """The value that owns the memory, which a server counts once."""
        return self

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.to_bytes()).digest()

    @classmethod
    def read(cls, *paths: Path) -> Self:
        """Return all the data in these files and their companions."""
        named = dict.fromkeys(each for path in paths for each in (path, *cls.companions(path)))
        files = [NamedFile(path.name, cls._content(path)) for path in named]
        with at(", ".join(map(str, paths))):
            return finish(cls.reading(files))

    @classmethod
    def _content(cls, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                is_small = path.stat().st_size <= cls.most_bytes
                if is_small and len(content := file.read(cls.most_bytes + 1)) <= cls.most_bytes:
                    with at(path):
                        refuse_pickle(path.name, content)
                    return content
        except OSError as error:
            raise InputError(f"{path}: It cannot be read: {error.strerror}.") from None
        raise InputError(f"{path}: It is too large: the limit is {cls.most_bytes // 10**6} MB.")

    @classmethod
    def read_for_page(
        cls, files: Sequence[NamedFile], notes: tuple[str, ...], make_room: MakeRoom
    ) -> Slices[Self]:
        """Read uploaded files in turn with other visitors', and only once if they are the same."""
        size, key = sum(len(file.content) for file in files), object()
        if size >= SHARED_FROM:
            key = (
                cls,
                notes,
                *((name, hashlib.sha256(content).digest()) for name, content in files),
            )

        def read() -> Slices[FileData]:
            make_room(GROWTH * size)
            data = (yield from stretch(cls.reading(files), 0, 0.9)).for_page()
            vars(data)["notes"] = (*notes, *data.notes)  # The browser's own notes come first.
            text = yield from stretch(data.packing(), 0.9, 1)
            return _known.setdefault(key, _known.get(text, data))

        return cast(Self, _known.get(key) or (yield from _line.take(key, read())))

    def to_fields(self) -> str:
        return finish(self.packing())

    @classmethod
    def from_fields(cls, text: object) -> Self:
        return finish(cls.unpacking(str(text)))

    def packing(self) -> Slices[str]:
        """Return the prefix and then, through zlib and base64, a line of notes and the bytes."""
        if not self._text:
            packer, blocks = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY), []
            content = json.dumps(self.notes).encode() + b"\n" + self.to_bytes()
            for start in range(0, len(content), BLOCK):
                yield start / len(content)
                blocks.append(packer.compress(content[start : start + BLOCK]))
            text = base64.b64encode(b"".join([*blocks, packer.flush()])).decode()
            self._packed_as(self.prefix + text)
        return self._text

    @classmethod
    def unpacking(cls, text: str) -> Slices[Self]:
        if isinstance(known := _known.get(text), cls):
            return known
        try:
            notes, _, content = (yield from _inflate(text, cls.prefix)).partition(b"\n")
            data = cls.from_bytes(content, short_texts(json.loads(notes), 100, 1000))
        except (ValueError, TypeError, LookupError, RecursionError, zlib.error):
            raise InputError(
                "The saved data are damaged, or from a newer geoapp. Load them from their own file."
            ) from None
        data._packed_as(text)
        return data

    def _packed_as(self, text: str) -> None:
        vars(self)["_text"] = text  # A subclass may be a frozen dataclass.
        if len(text) >= SHARED_FROM / GROWTH:
            _known.setdefault(text, self)


def kind_of_packed(text: object) -> type[FileData] | None:
    kinds = FileData.__subclasses__() if isinstance(text, str) else []
    return next((kind for kind in kinds if str(text).startswith(kind.prefix)), None)


def unpack_in_turn(kind: type[FileData], text: str, make_room: MakeRoom) -> Slices[FileData]:
    """Unpack data in turn with other visitors'. While they are held, `from_fields` is quick."""

    def unpack() -> Slices[FileData]:
        make_room(GROWTH * len(text))
        return (yield from kind.unpacking(text))

    return _known.get(text) or (yield from _line.take(text, unpack()))


def short_texts(texts: Iterable[object], most: int, longest: int) -> tuple[str, ...]:
    """Return a list from saved data as texts, or raise a ValueError if it is anything else."""
    if not isinstance(texts, list) or len(texts) > most:
        raise ValueError
    if not all(isinstance(t, str) and len(t) <= longest and t.isprintable() for t in texts):
        raise ValueError
    return tuple(texts)


def _inflate(text: str, prefix: str) -> Slices[bytes]:
    if not text.startswith(prefix):
        raise ValueError
    unpacker, blocks = zlib.decompressobj(), []
    for start in range(len(prefix), len(text), BLOCK):
        yield start / len(text)
        packed = base64.b64decode(text[start : start + BLOCK], validate=True)
        blocks.append(unpacker.decompress(packed, MOST_PACKING * (len(packed) + 8)))
        if unpacker.unconsumed_tail:
            raise ValueError
    if not unpacker.eof or unpacker.unused_data:
        raise ValueError
    return b"".join(blocks)
