"""How an older exercise's start would change if its file named the present version."""

import numpy as np

from geoapp.course.exercise import Exercise
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.model.settings import as_text


def differences(exercise: Exercise) -> list[str]:
    if not exercise.implied:
        return []
    kind, start = lesson_named(exercise.lesson), exercise.start
    unsaid = exercise.implied | kind.with_role("display")  # What is drawn follows from the inputs.
    written = {n: value for n, value in start.settings.items() if n not in unsaid}
    try:
        then, now = kind.holding(start), kind(**written, **start.own).settings
    except InputError as error:
        return [f"it would be refused: {error}"]
    return [
        f"{name} would be “{as_text(now[name])}” and not “{as_text(value)}”"
        for name, value in start.settings.items()
        if now[name] != value
        and name not in kind.with_role("display")
        and _matters(then, name, now[name])
    ]


def _matters(lesson: Lesson, name: str, value: object) -> bool:
    """Return whether the value makes a difference. A rule for gaps makes none without gaps."""
    if name not in lesson.shaping_data():
        return True
    try:
        other = lesson.twin(**{name: value}).data
    except InputError:
        return True
    return not (np.array_equal(other.X, lesson.data.X) and np.array_equal(other.T, lesson.data.T))
