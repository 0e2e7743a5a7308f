"""Decoding a file's bytes into text, for tables and exercises alike."""

import math

from geoapp.errors import InputError

# What spreadsheets and editors write. Offered every code page, the library misreads most tables
# in Windows-1252, which have too few letters to go by.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]


def decode(content: bytes) -> tuple[str, str]:
    """Return a file's text, with \\n between its lines, and the name of its encoding."""
    from charset_normalizer import from_bytes  # noqa: PLC0415 (most runs read no file)

    # Digits and symbols are unlike prose, so no reading is too untidy, and sound UTF-8 is UTF-8.
    match = min(
        from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf),
        key=lambda m: (m.encoding != "utf_8", m.chaos, m.encoding != "cp1252"),
        default=None,
    )
    if match is None:
        raise InputError("It is not text in a known encoding. Save it again, in UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n"), match.encoding
