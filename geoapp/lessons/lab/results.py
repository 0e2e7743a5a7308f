"""How right the network is on the test points, and the rows behind each part of that."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import class_of
from geoapp.data.sampling import sample
from geoapp.errors import counted
from geoapp.live.frames import Frame, readout
from geoapp.model.reports import amount_text
from geoapp.model.settings import read_whole
from geoapp.plots.marks import REST, Extent
from geoapp.plots.pictures.agreement import Predictions, against_actual, placed, range_around
from geoapp.plots.view import View
from geoapp.shell.card import Card, as_action
from geoapp.shell.cards.confusion import confusion_frame, confusion_table
from geoapp.shell.markup import render

from .data import Points
from .lesson import LabLesson
from .tables.predictions import predictions

MOST_DOTS, MOST_ROWS = 600, 40
TOUCHING = 0.012  # Of the picture's side. Dots this near hide one another, so are listed together.


def judged(lesson: LabLesson) -> tuple[str, Points, Array]:
    """Return "test" or "training" for the points that are judged, those points, and their rows."""
    source = lesson.data.source
    if len(source.test.y):
        return "test", source.test, source.test_rows
    return "training", source.train, source.train_rows


def pick(lesson: LabLesson, view: View, part: str) -> None:
    """Pick a cell of the confusion matrix by its place, or a dot by its place among the dots."""
    last = _places(lesson) - 1
    view.picked = (lesson.data, read_whole(part, "The place", 0, last)) if part != "" else None


def _places(lesson: LabLesson) -> int:
    return len(lesson.data.source.classes) ** 2 or min(len(lesson.data.judged.X), MOST_DOTS)


def _picked(lesson: LabLesson, view: View) -> int | None:
    data, place = view.picked or (None, 0)
    return place if data is lesson.data and place < _places(lesson) else None


# Classes ---------------------------------------------------------------------------------------


@readout("network", "data", "estimated", rest=REST)
def confusion(lesson: LabLesson, view: View) -> Frame:
    if not lesson.data.source.classes:
        return {"confusion_table": "", "confusion_beside": ""}
    counts = lesson.confusion()
    sampled = f"{counts.sum():,} of the " if counts.sum() < len(lesson.data.judged.X) else ""
    return confusion_frame(lesson, counts) | {
        "confusion_of": f"Confusion, on {sampled}{judged(lesson)[0]} points",
        "confusion_beside": "" if lesson.table else confusion_table(lesson, small=True),
    }


def _in_cell(lesson: LabLesson, cell: int) -> tuple[str, Array, list[str]]:
    data, names = lesson.data.judged, lesson.data.source.classes
    among = np.arange(len(data.X))[sample(len(data.X)) if lesson.estimated else slice(None)]
    true, said = divmod(cell, len(names))
    among = among[class_of(data.T[among], 0) == true]
    among = among[class_of(lesson.network(data.X[among]), 0) == said]
    return f"of “{names[true]}”, predicted as “{names[said]}”", among, [names[said]] * MOST_ROWS


# Numbers ---------------------------------------------------------------------------------------


def _pairs(lesson: LabLesson) -> tuple[Array, Array]:
    """Return the indices of the judged points drawn, and their actual and predicted values."""
    data = lesson.data
    among = np.arange(len(data.judged.X))[sample(len(data.judged.X), MOST_DOTS)]
    predicted = data.target_scale.undo(lesson.network(data.judged.X[among]))
    return among, np.column_stack([judged(lesson)[1].y[among], predicted])


def units(lesson: LabLesson) -> Extent:
    return range_around(judged(lesson)[1].y)


def _touching(places: Array, dot: int) -> Array:
    distances = np.hypot(*(places - places[dot]).T)
    return distances.argsort(kind="stable")[: (distances <= TOUCHING).sum()]


def _at_dot(lesson: LabLesson, dot: int) -> tuple[str, Array, list[str]]:
    among, pairs = _pairs(lesson)
    near = _touching(placed(pairs, units(lesson)), dot)
    return "at this point", among[near], [amount_text(value) for value in pairs[near, 1]]


def _predictions(lesson: LabLesson, view: View) -> Predictions:
    return Predictions(_pairs(lesson)[1], judged(lesson)[0], _picked(lesson, view))


AGAINST_ACTUAL = against_actual(_predictions, units, pick)


# The card --------------------------------------------------------------------------------------


@readout("network", "data", "estimated", "picked", rest=0.5)
def rows_behind(lesson: LabLesson, view: View) -> Frame:
    if (place := _picked(lesson, view)) is None:
        return {"picked_rows": "", "picked_of": "", "picked_cell": {}}
    source, (which, points, rows) = lesson.data.source, judged(lesson)
    where, among, predicted = (_in_cell if source.classes else _at_dot)(lesson, place)
    first = among[:MOST_ROWS].tolist()
    if table := lesson.table:
        columns = sorted(table.columns, key=lambda column: column.name != source.target)
        names = ["row", *(column.name for column in columns)]
        cells = [[str(row + 1), *(c.text(row) for c in columns)] for row in rows[first].tolist()]
    else:
        names = ["point", "actual", *source.names]
        actual = [source.classes[int(y)] if source.classes else amount_text(y) for y in points.y]
        cells = [[str(k + 1), actual[k], *map(amount_text, points.inputs[k])] for k in first]
    count = counted(len(among), f"{which} {names[0]}")
    return {
        "picked_of": f"{count} {where}" + f": the first {MOST_ROWS}" * (len(among) > MOST_ROWS),
        "picked_rows": render(
            "./rows", lesson=lesson, names=names, rows=zip(cells, predicted, strict=False)
        ),
        "picked_cell": {f"at{place}": "picked"},
    }


@readout("data", "scores", rest=REST)
def verdict(lesson: LabLesson, view: View) -> Frame:
    scores, which = lesson.scores, judged(lesson)[0]
    among = len(lesson.data.judged.X)
    said = f"{MOST_DOTS} of " * (among > MOST_DOTS) + f"{among:,} {which} points."
    if math.isfinite(scores.get("test_error", math.nan)):
        said += (
            f" The error in “{lesson.target}” is {amount_text(scores['test_error'])}, against "
            f"{amount_text(scores['baseline_error'])} for always saying the mean."
        )
    return {"verdict": "" if lesson.data.source.classes else said}


@readout("data")
def offered(lesson: LabLesson, view: View) -> Frame:
    return {"has_table": lesson.table is not None}


RESULTS = Card(
    "results",
    "Results",
    "./results",
    AGAINST_ACTUAL,
    (confusion, rows_behind, verdict, offered),
    (as_action(pick), predictions),
)
