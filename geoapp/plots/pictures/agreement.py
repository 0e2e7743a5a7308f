"""Predicted values against actual ones, for any lesson whose outputs are numbers."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.model.reports import amount_text
from geoapp.plots import palette
from geoapp.plots.gestures import OnTap
from geoapp.plots.marks import REST, Dots, Drawing, Drawn, Extent, Segments, dots, segments
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import number


class Predictions(NamedTuple):
    pairs: Array  # Rows of (actual, predicted), in the user's units.
    of: str  # "test" or "training".
    picked: int | None = None


def range_around(actual: Array) -> Extent:
    """Return the targets' range, for both axes. It does not move with the predictions."""
    low, high = (float(actual.min()), float(actual.max())) if len(actual) else (0, 0)
    margin = 0.1 * (high - low) or 1
    return (low - margin, high + margin) * 2


def placed(pairs: Array, units: Extent) -> Array:
    """Return the pairs' places from 0 to 1. A prediction beyond the picture stays at its edge."""
    low, high, _, _ = units
    return np.asarray((pairs - low) / (high - low)).clip(0.01, 0.99)


def against_actual(
    predictions: Callable[[Any, View], Predictions], units: Callable[[Any], Extent], tap: OnTap
) -> Picture:
    """Return the picture `results`. A tap names a dot by its place among the pairs."""

    def draw(lesson: Lesson, view: View) -> Drawn:
        pairs, _, dot = predictions(lesson, view)
        places, parts = placed(pairs, units(lesson)), [str(k) for k in range(len(pairs))]
        actual, predicted = ([amount_text(value) for value in side] for side in pairs.T.tolist())
        return {
            "perfect": segments(np.zeros((1, 2)), np.ones((1, 2))),
            "pairs": dots(places, part=parts, actual=actual, predicted=predicted),
            "picked": dots(places[[] if dot is None else [dot]]),
        }

    def describe(lesson: Lesson, view: View) -> str:
        pairs, which, _ = predictions(lesson, view)
        if not len(pairs):
            return "There are no points to judge."
        actual, predicted = pairs.T
        k = np.abs(predicted - actual).argmax()
        return (
            f"Predicted too high: {(predicted > actual).sum()} of "
            f"{counted(len(actual), f'{which} point')}. The furthest from the line is "
            f"{number(actual[k])}, predicted as {number(predicted[k])}."
        )

    marks = {
        "perfect": Segments(line_color=palette.INK, line_width=1.2, line_dash=[5, 4]),
        "pairs": Dots(
            size=6, fill_color=palette.ACCENT, fill_alpha=0.55, line_color=None, tap=tap,
            tip="actual {actual}\npredicted {predicted}",
        ),
        "picked": Dots(size=14, fill_color=None, line_color=palette.INK, line_width=2.5),
    }  # fmt: skip
    return Picture(
        "results",
        "Predicted against actual: on the line, they agree",
        (Drawing(draw, ("network", "data", "picked"), marks, REST),),
        extent=lambda lesson, view: (0, 1, 0, 1),
        axes=lambda lesson, view: ("actual", "predicted"),
        units=units,
        applies=lambda lesson, view: not lesson.conversions().classes,
        describe=describe,
    )
