"""What one cell can hold: a number in some country's spelling, a missing value, or a word."""

import re
import unicodedata

# Case matters, and dashes are absent, because "Na", "none" and "-" are all plausible classes.
NO_LABEL = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV"}
)
NO_NUMBER = {mark.lower() for mark in NO_LABEL} | {"-", "--", "—", ".", "none", "missing", "n.a."}

UNITS = "%$€£¥"  # What a spreadsheet's number formats add to every cell of a column.
SPACERS = " '"  # Between thousands, whatever the decimal mark.
OTHER_MARK = {".": ",", ",": "."}

INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_PLAIN = str.maketrans("０１２３４５６７８９．，－＋−–’\xa0\u202f\u2009", "0123456789.,-+--'   ")


def _spelling(mark: str) -> str:
    whole = rf"(?:\d++|\d{{1,3}}(?:[{OTHER_MARK[mark]}{SPACERS}]\d{{3}})++)"
    return rf"[+-]?(?:{whole}(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][+-]?\d++)?"


# By decimal mark: 1,234.5 or 1.234,5.
SPELLINGS = {mark: re.compile(_spelling(mark), re.ASCII) for mark in ".,"}
# What is meant as a number. The forms that go beyond SPELLINGS are here to be reported as
# mistakes, where otherwise their column might pass for text: infinity, (1.5) and 1.5-.
NUMBER = re.compile(
    rf"\(?(?:[+-]?[{UNITS}] ?)?(?:{_spelling('.')}|{_spelling(',')}|[+-]?(?i:inf|infinity|∞))"
    rf"(?: ?[{UNITS}])?[)-]?",
    re.ASCII,
)


def plain(text: str) -> str:
    """Return the text with a keyboard's digits, signs and spaces for typographic ones."""
    return text if text.isascii() else text.translate(_PLAIN)


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(plain(cell.strip())) is not None


def is_missing(cell: str) -> bool:
    """Return whether the cell, in a column of numbers, says that there is no value."""
    return plain(cell.strip()).lower() in NO_NUMBER


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def tidy(cell: str) -> str:
    """Return a name or label on one line, with its accents in one Unicode form."""
    return INVISIBLE.sub("", " ".join(unicodedata.normalize("NFC", cell).split())).strip()
