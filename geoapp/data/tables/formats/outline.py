"""Where a table's header and rows stand in its file: as the user asks, and as they were found."""

from dataclasses import dataclass
from typing import NamedTuple

from geoapp.arrays import Array

NO_HEADER = "none"

Row = tuple[int, list[str]]  # Its number, as an editor counts, and its cells.


class FirstLines(NamedTuple):
    """The line numbers that the user chose for the header and first row, or "" to find them."""

    header: str = ""  # It may also be NO_HEADER.
    first_row: str = ""


AUTOMATIC = FirstLines()


@dataclass(frozen=True, eq=False)
class Outline:
    """What a table needs, besides its columns, to be read with another header or first row."""

    asked: FirstLines
    header_line: int  # It is 0 if there is no header.
    lines: Array  # The line of each row of data.
    aside: tuple[Row, ...]  # Every line that is not data, the header included.
    positions: tuple[int, ...]  # Where each column stands in a row, since empty ones are dropped.
    width: int
    place: str  # What the numbers count: "Line" or "Row".
    separator: str
    notes: tuple[str, ...]  # Those on the file as a whole, such as its encoding.
