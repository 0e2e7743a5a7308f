"""What a diagnosis can offer: the words on a button, and what pressing it does."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from geoapp.lessons import LabLesson, Lesson
from geoapp.lessons.lab import sample

LARGE = 10  # A table with numbers past this is on another scale than the starting weights.
MILD_PENALTY = 0.01


class Remedy(NamedTuple):
    button: str
    fix: Callable[[Lesson], None]


def change(button: str, **settings: Any) -> Remedy:
    return Remedy(button, lambda lesson: lesson.change(**settings))


def start_again(button: str, **settings: Any) -> Remedy:
    """For a setting that would let the run go on, when the weights are past saving."""

    def fix(lesson: Lesson) -> None:
        lesson.change(**settings)
        lesson.restart()

    return Remedy(button, fix)


NEW_SEED = Remedy("Start again from new weights", lambda lesson: lesson.reset())


def lower_rate(lesson: Lesson, afresh: bool) -> Remedy:
    """The lesson's usual rate if the present one is well above it, and otherwise a tenth."""
    declared, settings = lesson.param["learning_rate"], lesson.settings
    rate = max(float(f"{settings['learning_rate'] / 10:.2g}"), declared.bounds[0])
    # The usual rate suits neither another optimiser nor the gentle slope of the lab's sigmoid.
    optimizer = lesson.param["optimizer"].default if "optimizer" in settings else None
    is_usual = settings.get("optimizer") == optimizer and settings.get("activation") != "sigmoid"
    if is_usual and rate_is_high(lesson):
        rate = declared.default
    if afresh:
        return start_again(f"Start again at rate {rate:g}", learning_rate=rate)
    return change(f"Lower the rate to {rate:g}", learning_rate=rate)


def rate_is_high(lesson: Lesson) -> bool:
    return lesson.settings["learning_rate"] >= 2 * lesson.param["learning_rate"].default


def standardise(lesson: Lesson) -> Remedy | None:
    """For a table of large numbers that go in as they are."""
    if not isinstance(lesson, LabLesson) or not lesson.table or lesson.standardize:
        return None
    X, T = lesson.data.X, lesson.data.T
    rows = sample(len(X))
    if max(np.abs(X[rows]).max(), np.abs(T[rows]).max()) <= LARGE:
        return None
    return change("Standardise the table", standardize=True)


def for_likely_cause(lesson: Lesson) -> Remedy | None:
    """Large inputs and long steps are what usually drive units to where they have no slope."""
    return standardise(lesson) or (
        lower_rate(lesson, afresh=True) if rate_is_high(lesson) else None
    )


def more_penalty(lesson: LabLesson) -> Remedy:
    # Momentum and Adam lengthen the gradient's step, but not the penalty's.
    mild = MILD_PENALTY if lesson.optimizer == "sgd" else 10 * MILD_PENALTY
    if lesson.regularization == "none" or lesson.regularization_rate < mild / 2:
        return change(
            f"Use an L2 penalty of {mild:g}", regularization="l2", regularization_rate=mild
        )
    rate = min(3 * lesson.regularization_rate, lesson.param["regularization_rate"].bounds[1])
    return change(f"Raise the penalty rate to {rate:g}", regularization_rate=rate)


def less_penalty(lesson: Lesson) -> Remedy:
    rate = min(lesson.settings["regularization_rate"], MILD_PENALTY) / 10
    return start_again(f"Start again with a penalty rate of {rate:g}", regularization_rate=rate)
