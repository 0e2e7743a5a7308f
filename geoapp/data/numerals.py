"""The one reader of typed numbers, wherever they were typed: in a box, a link, a command or a file.

It takes a decimal with a point or a comma, a fraction, a power of ten and a percentage. It does no
other arithmetic, and it never drops a character that it does not understand.
"""

import math
import re

from geoapp.errors import InputError, quote

EXAMPLES = "Write one as 0.25, −1/4, 2.5e-3 or 25%."
LONGEST = 100  # Characters.

# Unicode's own normalisation is of no use here, since it would turn 10² into 102.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_DASHES = "\u2212\u2010\u2011\u2012\u2013\u2014\u2015\u02d7\u2796\ufe63\u30fc"
_PLAIN_SIGNS = (
    _FULL_WIDTH
    | str.maketrans(_DASHES, "-" * len(_DASHES))
    | str.maketrans("\u2044\u2215\u00f7×·\u22c5", "///***")
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "0123456789+-")

_THOUSANDS = re.compile(r"(?!0)\d{1,3}(?:,\d{3})+(?:\.\d*)?")
_DIGITS = rf"{_THOUSANDS.pattern}|\d+[.,]?\d*|[.,]\d+"
_TERM = re.compile(
    rf"""(?P<sign>[+-]?) \s*
    (?: (?P<digits>{_DIGITS}) (?: e (?P<e>[+-]?\d+) | \s* (?P<percent>%) )?
      | (?: (?P<factor>{_DIGITS}) \s* [*x] \s* )?
        10 \s* (?:\^|\*\*) \s* (?P<bracket>\()? (?P<power>[+-]?\d+) (?(bracket)\))
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def plain_signs(text: str) -> str:
    """Return the text with a keyboard's signs for those of a word processor or an input method."""
    raised = re.sub(f"[{_SUPERSCRIPTS}]+", lambda run: "^" + run[0].translate(_LOWERED), text)
    return raised.translate(_PLAIN_SIGNS)


def number_in(text: str) -> float | None:
    """Return the finite number that the text stands for, or None if it stands for none.

    A text that could stand for two numbers, as 7,850 could, raises an InputError.
    """
    if len(text := text.strip()) > LONGEST:
        return None
    above, slash, below = plain_signs(text).partition("/")
    top, bottom = (_TERM.fullmatch(term.strip()) for term in (above, below if slash else "1"))
    # People disagree on what 1/2*10^3 and 1/2% divide by.
    if not (top and bottom) or bottom["factor"] or bottom["percent"]:
        return None
    numerator, denominator = _value(top), _value(bottom)
    if denominator == 0 or not math.isfinite(number := numerator / denominator):
        return None
    return number


def _value(term: re.Match[str]) -> float:
    digits = term["digits"] or term["factor"] or "1"
    if not _THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", ".")
    elif digits.count(",") > 1 or "." in digits:
        digits = digits.replace(",", "")
    else:
        large, small = (f"{float(digits.replace(',', mark)):g}" for mark in ("", "."))
        raise InputError(
            f"Does {quote(digits)} mean {large} or {small}? Write it in one of those two ways."
        )
    exponent = -2 if term["percent"] else term["e"] or term["power"] or 0
    return float(f"{term['sign']}{digits}e{exponent}")  # Unlike 3 * 10**-1, this gives 0.3.
