"""The lessons: param classes that hold settings, weights, selection and history."""

from geoapp.errors import InputError, quote, suggest
from geoapp.lessons.backprop import BackpropLesson
from geoapp.lessons.base import Lesson
from geoapp.lessons.columns import ColumnLesson
from geoapp.lessons.lab import LabLesson
from geoapp.lessons.logic import LogicLesson
from geoapp.lessons.mixed import MixedLesson
from geoapp.lessons.rows import RowLesson

__all__ = [
    "BackpropLesson",
    "ColumnLesson",
    "LabLesson",
    "Lesson",
    "LogicLesson",
    "MixedLesson",
    "RowLesson",
]

# In teaching order.
LESSONS: dict[str, type[Lesson]] = {
    lesson.slug: lesson
    for lesson in (RowLesson, ColumnLesson, MixedLesson, LogicLesson, BackpropLesson, LabLesson)
}


def lesson_named(slug: object) -> type[Lesson]:
    if not isinstance(slug, str) or slug not in LESSONS:
        raise InputError(f"There is no lesson called {quote(slug)}. {suggest(slug, LESSONS)}")
    return LESSONS[slug]
