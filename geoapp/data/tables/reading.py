"""Reading a table: bytes to rows, rows to a header and a body, the body to columns."""

from geoapp.data.tables.cells import tidy
from geoapp.data.tables.columns import ColumnReader, survey
from geoapp.data.tables.layout import find_layout
from geoapp.data.tables.rows import decode, find_separator, split_rows
from geoapp.data.tables.table import MAX_NAME, Table, name_columns
from geoapp.errors import quote


def read_table(content: bytes | str, sheet: str = "") -> Table:
    """Raises InputError, naming the place, if the content is not a table."""
    text = decode(content)
    separator = find_separator(text)
    layout = find_layout(split_rows(text, separator))
    notes = list(layout.notes)
    lines = [row.line for row in layout.body]
    width = len(layout.header)
    # Slicing one flat list is several times quicker than visiting every row for every column.
    flat: list[str] = []
    for row in layout.body:
        flat += row.cells[:width]

    headings, surveys = [], []
    for index, heading in enumerate(map(tidy, layout.header)):
        if any(map(str.strip, cells := flat[index::width])):
            headings.append(heading[:MAX_NAME].strip())
            surveys.append(survey(cells))
        elif heading:
            notes.append(f"Set aside column {quote(heading)}, which is empty.")

    marks = {mark for found in surveys for mark in found.marks}
    if not marks and separator == ";" and any("," in s.text for s in surveys if s.numeric):
        marks = {","}
        notes.append("Commas were read as decimal marks, since semicolons separate the columns.")

    columns = []
    for name, found in zip(name_columns(headings), surveys, strict=True):
        columns.append(ColumnReader(name, found, lines, marks).read())
        if found.numeric and found.unit:
            notes.append(f"Column {quote(name)} was read without its {quote(found.unit)}.")
    return Table(tuple(columns), len(lines), tuple(notes), tuple(headings))


def sheet_names(content: bytes | str) -> tuple[str, ...]:
    """Empty unless the content is a workbook."""
    return ()
