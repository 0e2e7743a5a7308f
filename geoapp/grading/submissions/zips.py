"""Reading zips that may be damaged, including in ways that `zipfile` does not notice."""

import re
import struct
import zlib
from contextlib import suppress
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from geoapp.errors import InputError
from geoapp.model.storage import saved

UTF8_NAME, ENCRYPTED = 0x800, 0x1  # Among an entry's flags.
FAULTS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
# A header stands before each entry. A directory follows the entries, and an end record counts them.
HEADER, END = b"PK\3\4", b"PK\5\6"
MAX_END = 22 + 0xFFFF  # The end record, with the longest comment.
UNCOUNTED = 0xFFFF


def open_zip(source: Path | BytesIO) -> ZipFile:
    with suppress(*FAULTS, struct.error):
        archive = ZipFile(source)
        if archive.fp and _is_whole(archive.infolist(), archive.fp):
            return archive
        archive.close()
    raise InputError("The zip is damaged, or was cut short. Download it again.")


def _is_whole(entries: list[ZipInfo], file: IO[bytes]) -> bool:
    """Return whether `zipfile` has listed the zip's own entries, and all of them.

    In a zip that was cut short, it may find the end of a zip inside, and list that one. And where
    one length in the directory is wrong, it may stop listing without a word.
    """
    file.seek(0)
    if file.read(len(HEADER)) == HEADER and all(entry.header_offset for entry in entries):
        return False
    file.seek(max(0, file.seek(0, SEEK_END) - MAX_END))
    (count,) = struct.unpack_from("<6xH", file.read().rpartition(END)[2])
    return count in (len(entries), UNCOUNTED)


def first_names(start: bytes) -> list[str]:
    """Return the entry names in a zip's first bytes, which survive the loss of its directory."""
    return [
        start[header.end() : header.end() + int.from_bytes(header[1], "little")].decode("cp437")
        for header in re.finditer(HEADER + rb".{22}(.[\0\1])..", start, re.DOTALL)
    ]


def name_of(entry: ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return name.encode("cp437").decode()
    return name


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    saved.check_size(entry.file_size)
    # Python bounds what it unpacks only for these two methods.
    if entry.flag_bits & ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("It has a password, or an unusual compression. Unpack the zip first.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # The stated size may be a lie.
    except FAULTS:
        raise InputError("It is damaged inside the zip. Download the zip again.") from None
