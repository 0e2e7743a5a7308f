"""Parsing a TOML file, with messages that name the likely cause of a mistake."""

import re
import tomllib
from typing import Any

from geoapp.course.files.keys import BACKSLASHES
from geoapp.data.decoding import decode
from geoapp.errors import InputError, quote
from geoapp.model.storage import saved

DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .rtf, .docx and .doc start.

# What a line that is not TOML may hold, and what to do about it.
CAUSES = {
    "[“”„‘’]": "It has curly quotes, as a word processor types them. Use straight ones: \" or '.",
    r"[^\S \t]|[\u200b\ufeff]": "It has a non-breaking space, or an invisible one. Retype it.",
    r"^\[\[goals\]\]": "Take out the line goals = [...], and give each goal a [[goals]] heading.",
    r"\\": BACKSLASHES,
    r"=\s*(True|False|TRUE|FALSE)": "Write true and false in small letters.",
    r"=\s*(?!true|false)[^\W\d]": "Put text between quotes.",
    r"=\s*\S?[\d.]+\s*[/*]": 'Put a fraction or a power of ten between quotes: "1/3".',
    r"=\s*\d+(,\d|\s*%)": "Write a number as 0.95, and a list as [4, 2].",
}


def parse(content: bytes) -> dict[str, Any]:
    saved.check_size(len(content))
    if content.startswith(DOCUMENTS):
        raise InputError("It is a word processor's document. Save it again as plain text.")
    text, _ = decode(content)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        # Only the spaces that TOML knows are stripped: another kind may be the cause.
        line = text.split("\n")[int(number[1]) - 1 if number else -1].strip(" \t")
        causes = [advice for sign, advice in CAUSES.items() if re.search(sign, line)]
        shown = f" The line is {quote(line, 60)}." if line.strip() else ""
        raise InputError(" ".join([f"It is not TOML: {error}.{shown}", *causes[:1]])) from None
