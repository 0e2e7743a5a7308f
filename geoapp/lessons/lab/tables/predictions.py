"""The user's table again, with the network's prediction for each row."""

import numpy as np

from geoapp.data.spreadsheets import as_csv, inert_cell
from geoapp.data.tables.cells import is_missing, is_number
from geoapp.data.tables.table import name_columns
from geoapp.errors import InputError
from geoapp.shell.card import Message, action
from geoapp.shell.page import Page
from geoapp.slices import Slices

from ..lesson import LabLesson

CELLS_AT_ONCE = 2000


@action(doing="Writing the predictions")
def predictions(page: Page, message: Message) -> Slices[None]:
    """Download the table with a prediction for each row, by the weights at the time of asking."""
    lesson = page.lesson
    assert isinstance(lesson, LabLesson)
    if not (table := lesson.table):
        raise InputError("Load a table first, under “Your table”.")
    source, name = lesson.data.source, f"predictions-epoch-{lesson.epoch}.csv"
    said: list[str] = []
    for some in lesson.predict_rows():
        said += (source.classes[int(y)] if source.classes else f"{y:.10g}" for y in some.tolist())
        yield 0.1 * len(said) / table.n_rows
    uses = np.full(table.n_rows, "", object)
    uses[source.train_rows], uses[source.test_rows] = "training", "test"
    uses[source.validation_rows] = "validation"
    names = name_columns([*table.names, f"predicted {source.target}", "used for"])
    lines, at_once = [as_csv([map(inert_cell, names)])], max(CELLS_AT_ONCE // len(names), 1)
    for start in range(0, table.n_rows, at_once):
        rows = range(table.n_rows)[start : start + at_once]
        cells = ([*(c.text(k) for c in table.columns), said[k], uses[k]] for k in rows)
        lines.append(as_csv(map(_harmless, row) for row in cells))
        yield 0.1 + 0.9 * start / table.n_rows
    page.download(name, "".join(lines).encode("utf-8-sig", errors="replace"))


def _harmless(cell: str) -> str:
    """Return a cell in a form that a spreadsheet cannot run as a formula.

    A number in any spelling, such as -1,5 or +3%, cannot run and is left as it is. So is a dash.
    """
    return cell if is_number(cell) or is_missing(cell) else inert_cell(cell)
