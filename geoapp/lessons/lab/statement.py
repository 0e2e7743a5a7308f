"""What is being learned from a table, in words, for the page and for standard error."""

from collections import defaultdict

from geoapp.data.tables.choosing import listed

from .data import Source

MOST_NAMED = 12


def statement(source: Source) -> list[str]:
    columns, classes = [coding.column for coding in source.codings], source.classes
    problem = f"classification, {len(classes)} classes" if classes else "regression"
    encoded = f", which make {len(source.names)} inputs" * (len(source.names) != len(columns))
    lines = [
        f"Predicting “{source.target}” ({problem}), with {len(source.train.y):,} rows for "
        f"training and {len(source.test.y):,} for testing.",
        f"Inputs: {listed(columns, MOST_NAMED)}{encoded}.",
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
