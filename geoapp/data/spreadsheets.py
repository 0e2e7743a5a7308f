"""CSV in which no text can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
# Where the decimal mark is a comma, Excel splits lines at semicolons and ignores our quotes. So a
# cell may also begin after a semicolon or a line break. Japanese Excel takes the wide signs too.
FORMULA = re.compile(r'(^|[;\t\n])(?=(?:[^\S\t\n]|")*[=+\-@＝＋－＠])')
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    return sheet.getvalue()


def inert_cell(text: str) -> str:
    """Return a cell's text made safe as by `inert`, but leave a negative number a number."""
    return text if NUMBER.fullmatch(text) else inert(text)


def inert(text: str) -> str:
    """Return the text with an apostrophe wherever a spreadsheet could begin a formula."""
    return FORMULA.sub(r"\1'", UNPRINTABLE.sub(" ", text.replace("\r\n", "\n")).strip())
