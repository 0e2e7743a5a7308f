"""When a run counts as a success. Only logic has a rule of its own, so the others get one here."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from geoapp.lessons import ColumnLesson, LabLesson, Lesson, LogicLesson, MixedLesson, RowLesson
from geoapp.lessons.lab import sample
from geoapp.lessons.logic import STOP_LOSS

ACCURACY = 0.95
ABOVE_FLOOR = 0.02  # About a quarter of the gap at the start.
DISTANCE = 0.005
UNEXPLAINED = 0.1  # Of the targets' variance.
SMALL_LOSS = 0.001


class Goal(NamedTuple):
    phrase: str
    is_met: Callable[[Mapping[str, Any]], Any]  # Takes a lesson's scores.


def goal_of(lesson: Lesson) -> Goal:
    match lesson:
        case LogicLesson(stop_accuracy=share):
            rows = "every row" if share == 1 else f"{100 * share:g}% of rows"
            return Goal(f"loss below {STOP_LOSS} with {rows} right", lesson.meets_stop_rule)
        case RowLesson():  # The classes overlap, so no network gets every point right.
            return Goal(
                f"expected loss within {ABOVE_FLOOR} of the best possible",
                lambda scores: scores["expected_loss"] - scores["floor"] < ABOVE_FLOOR,
            )
        case ColumnLesson():
            return Goal(
                f"every weight within {DISTANCE} of the least-squares solution",
                lambda scores: scores["distance"] < DISTANCE,
            )
        case LabLesson() if not lesson.data.source.classes:
            T = lesson.data.T
            loss_of_mean = 0.5 * float(T[sample(len(T))].var())
            return Goal(
                f"{1 - UNEXPLAINED:.0%} of the training targets' variance explained",
                lambda scores: scores["loss"] <= UNEXPLAINED * loss_of_mean,
            )
        case LabLesson() | MixedLesson():
            return Goal(
                f"at least {ACCURACY:.0%} of the training points right",
                lambda scores: scores["accuracy"] >= ACCURACY,
            )
    return Goal(f"loss below {SMALL_LOSS}", lambda scores: scores["loss"] < SMALL_LOSS)
