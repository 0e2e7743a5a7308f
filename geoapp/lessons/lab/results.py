"""How right the network is on the test points, and the rows behind each part of that."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import class_of
from geoapp.data.sampling import sample
from geoapp.live.frames import Frame, readout
from geoapp.model.reports import amount_text
from geoapp.model.settings import read_whole
from geoapp.plots import palette
from geoapp.plots.marks import REST, Dots, Drawing, Drawn, Extent, Segments, dots, segments
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import counted, number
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
    """Return the targets' range, for both axes. It does not move with the predictions."""
    y = judged(lesson)[1].y
    low, high = (float(y.min()), float(y.max())) if len(y) else (0, 0)
    margin = 0.1 * (high - low) or 1
    return (low - margin, high + margin) * 2


def _placed(lesson: LabLesson, pairs: Array) -> Array:
    """Return the pairs' places from 0 to 1. A prediction beyond the picture stays at its edge."""
    low, high, _, _ = units(lesson)
    return np.asarray((pairs - low) / (high - low)).clip(0.01, 0.99)


def _touching(places: Array, dot: int) -> Array:
    distances = np.hypot(*(places - places[dot]).T)
    return distances.argsort(kind="stable")[: (distances <= TOUCHING).sum()]


def _at_dot(lesson: LabLesson, dot: int) -> tuple[str, Array, list[str]]:
    among, pairs = _pairs(lesson)
    near = _touching(_placed(lesson, pairs), dot)
    return "at this point", among[near], [amount_text(value) for value in pairs[near, 1]]


def against_actual(lesson: LabLesson, view: View) -> Drawn:
    among, pairs = _pairs(lesson)
    places, dot = _placed(lesson, pairs), _picked(lesson, view)
    actual, predicted = ([amount_text(value) for value in side] for side in pairs.T.tolist())
    parts = [str(k) for k in range(len(among))]
    return {
        "perfect": segments(np.zeros((1, 2)), np.ones((1, 2))),
        "pairs": dots(places, part=parts, actual=actual, predicted=predicted),
        "picked": dots(places[[] if dot is None else [dot]]),
    }


def describe_pairs(lesson: LabLesson, view: View) -> str:
    actual, predicted = _pairs(lesson)[1].T
    if not len(actual):
        return "There are no points to judge."
    k = np.abs(predicted - actual).argmax()
    return (
        f"Predicted too high: {(predicted > actual).sum()} of "
        f"{counted(len(actual), f'{judged(lesson)[0]} point')}. The furthest from the line is "
        f"{number(actual[k])}, predicted as {number(predicted[k])}."
    )


MARKS = {
    "perfect": Segments(line_color=palette.INK, line_width=1.2, line_dash=[5, 4]),
    "pairs": Dots(
        size=6, fill_color=palette.ACCENT, fill_alpha=0.55, line_color=None, tap=pick,
        tip="actual {actual}\npredicted {predicted}",
    ),
    "picked": Dots(size=14, fill_color=None, line_color=palette.INK, line_width=2.5),
}  # fmt: skip
AGAINST_ACTUAL = Picture(
    "results",
    "Predicted against actual: on the line, they agree",
    (Drawing(against_actual, ("network", "data", "picked"), MARKS, REST),),
    extent=lambda lesson, view: (0, 1, 0, 1),
    axes=lambda lesson, view: ("actual", "predicted"),
    units=units,
    applies=lambda lesson, view: not lesson.data.source.classes,
    describe=describe_pairs,
)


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
    count = f"{len(among):,} {which} {names[0]}{'s' * (len(among) != 1)}"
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
