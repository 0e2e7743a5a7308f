"""A CSV file in which some cells can be replaced while every other byte stays.

The `csv` module forgets how each cell was quoted and how each line ended, so it cannot do this.
"""

import codecs
import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from geoapp.data.decoding import decode
from geoapp.errors import InputError

BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
SEPARATORS = ",;\t"
QUOTED = r'"(?:[^"]|"")*+"'
# A byte-order mark, and the line that tells Excel the separator.
PREAMBLE = re.compile(r"\ufeff?(?:sep=.\r?\n)?")


class CsvCells:
    def __init__(self, content: bytes) -> None:
        text, self._encoding = _decode(content)
        body = PREAMBLE.sub("", text, count=1)
        self._preamble = text[: len(text) - len(body)]
        heading = re.split(r"[\r\n]", re.sub(QUOTED, "", body[:100_000]), maxsplit=1)[0]
        self.separator = max(SEPARATORS, key=heading.count)
        self._written: list[list[str]] = [[]]  # With their quotes.
        self._ends: list[str] = []
        cell = rf'({QUOTED}|(?!")[^{self.separator}\r\n]*)({self.separator}|\r\n|\r|\n|\Z)'
        pattern, place, end = re.compile(cell), 0, self.separator
        while end:
            if not (match := pattern.match(body, place)):
                raise InputError(
                    f"Its row {len(self._written)} has a stray quote, or is cut short."
                )
            self._written[-1].append(match[1])
            place, end = match.end(), match[2]
            if end != self.separator:
                self._ends.append(end)
                self._written.append([])
        self._written.pop()
        width = len(self._written[0])
        self.rows = [[*map(_plain, row), *[""] * (width - len(row))] for row in self._written]

    def replaced(
        self, changes: Mapping[tuple[int, int], str], without: Collection[int] = ()
    ) -> bytes:
        """Return the file with new text at some (row, column), and without some columns."""
        rows = [row.copy() for row in self._written]
        for (r, c), text in changes.items():
            rows[r] += [""] * (c + 1 - len(rows[r]))
            is_quoted = rows[r][c].startswith('"') or re.search(f'[{self.separator}"\r\n]', text)
            rows[r][c] = '"' + text.replace('"', '""') + '"' if is_quoted else text
        rows = [[cell for c, cell in enumerate(row) if c not in without] for row in rows]
        lines = (self.separator.join(row) + end for row, end in zip(rows, self._ends, strict=True))
        return (self._preamble + "".join(lines)).encode(self._encoding, "replace")


def number_in_cell(cell: str) -> float | None:
    """Read a mark, which may have a decimal comma. Anything else gives None."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", cell) else None


def _plain(cell: str) -> str:
    return (cell[1:-1].replace('""', '"') if cell.startswith('"') else cell).strip()


def _decode(content: bytes) -> tuple[str, str]:
    """Return the text with its byte-order mark, and an encoding that gives the same bytes back."""
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("It is a workbook or a zip. Save or export it as CSV.")
    encoding = BYTE_ORDERS.get(content[:2]) or decode(content)[1]
    with suppress(UnicodeError):
        if (text := content.decode(encoding)).encode(encoding) == content:
            return text, encoding
    raise InputError("It is not text in a known encoding. Export it again.")
