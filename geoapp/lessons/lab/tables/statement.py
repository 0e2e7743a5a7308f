"""What is being learned from a table, in words, for the page and for standard error."""

from collections import defaultdict

from geoapp.data.tables import Table
from geoapp.data.tables.choosing import listed

from ..data import Source

MOST_NAMED = 12


def statement(table: Table, source: Source) -> list[str]:
    columns, classes = [coding.column for coding in source.codings], source.classes
    problem = f"classification, {len(classes)} classes" if classes else "regression"
    encoded = f", which make {len(source.names)} inputs" * (len(source.names) != len(columns))
    held = len(source.validation.y)
    validation = f", {held:,} for validation" * bool(held)
    lines = [
        f"Predicting “{source.target}” ({problem}), with {len(source.train.y):,} rows for "
        f"training{validation} and {len(source.test.y):,} for testing.",
        f"Inputs: {listed(columns, MOST_NAMED)}{encoded}.",
        *_doubt_about_header(table),
        *source.suspicions,
    ]
    by_reason = defaultdict(list)
    for name, reason in source.left_out.items():
        by_reason[reason.rstrip(".")].append(name)
    for reason, names in by_reason.items():
        lines.append(
            f"Left out {listed(names, MOST_NAMED)}: {'for each, ' * (len(names) > 1)}{reason}."
        )
    if source.filled:
        counts = [f"{count:,} in “{name}”" for name, count in source.filled.items()]
        more = f" and those in {len(counts) - MOST_NAMED} more" * (len(counts) > MOST_NAMED)
        lines.append(
            f"Filled missing values from the training rows: {', '.join(counts[:MOST_NAMED])}{more}."
        )
    return [*lines, *source.notes]


def _doubt_about_header(table: Table) -> list[str]:
    """Return a note on which line was taken as the header, if that is in doubt.

    There is none if the user chose, or if the first line has words above columns of numbers.
    """
    if not (outline := table.outline) or any(outline.asked):
        return []
    above = [line for line, _ in outline.aside if line < outline.lines[0]]
    if above == [outline.header_line] and any(column.numeric for column in table.columns):
        return []
    place = outline.place.lower()
    if not outline.header_line:
        return [f"If {table.place(0)} names the columns, set header={outline.lines[0]}."]
    return [
        f"The header is {place} {outline.header_line}, and the data start on {table.place(0)}. If "
        f"not, set header to a {place}'s number or to none, or set first_row."
    ]
