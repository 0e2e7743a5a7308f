"""The user's table again, with the network's prediction for each row."""

from collections.abc import Callable, Generator

import numpy as np

from geoapp.data.spreadsheets import as_csv, inert_cell
from geoapp.data.tables.table import name_columns
from geoapp.errors import InputError
from geoapp.shell.card import Message, action
from geoapp.shell.page import Page

from .lesson import LabLesson

CELLS_AT_ONCE = 5000


def write_predictions(
    lesson: LabLesson, deliver: Callable[[bytes], None]
) -> Generator[None, None, None]:
    """A job, since a large table takes seconds. It keeps to the weights that it was made with."""
    if not (table := lesson.table):
        raise InputError("Load a table first, under “Your table”.")
    source, predicted = lesson.data.source, lesson.predict_table().tolist()
    uses = np.full(table.n_rows, "", object)
    uses[source.train_rows], uses[source.test_rows] = "training", "test"
    names = name_columns([*table.names, f"predicted {source.target}", "used for"])

    def job() -> Generator[None, None, None]:
        lines = [as_csv([map(inert_cell, names)])]
        at_once = max(CELLS_AT_ONCE // len(names), 1)
        for start in range(0, table.n_rows, at_once):
            rows = range(table.n_rows)[start : start + at_once]
            cells = ([*(c.text(k) for c in table.columns), said(k), uses[k]] for k in rows)
            lines.append(as_csv(map(inert_cell, row) for row in cells))
            yield
        deliver("".join(lines).encode("utf-8-sig"))

    def said(row: int) -> str:
        return source.classes[int(predicted[row])] if source.classes else f"{predicted[row]:.10g}"

    return job()


@action()
def predictions(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, LabLesson)
    name = f"predictions-epoch-{page.lesson.epoch}.csv"
    job = write_predictions(page.lesson, lambda content: page.download(name, content))
    page.ticker.start("predictions", job)
