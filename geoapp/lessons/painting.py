"""Painting and erasing points, in the lessons that allow it."""

from geoapp.arrays import Array
from geoapp.data.paint import Paint
from geoapp.errors import InputError
from geoapp.lessons.base import Lesson


def paint_at(lesson: Lesson, point: Array, gesture: object = None) -> None:
    """Use the lesson's brush at one point of the plane. The weights stay, and training goes on."""
    brush, span = lesson.brush, lesson.grid.span
    if not lesson.brushes() or (brush != "erase" and brush not in lesson.brushes()):
        raise InputError("These data cannot be painted with that brush.")
    before = lesson.own["paint"] or Paint()
    if isinstance(brush, int):
        after = before.dab(point, brush, span)
    else:
        after = before.rub(point, lesson.points, lesson.test_points, span)
    if after is not before:
        lesson.change(gesture, paint=after)


def clear_canvas(lesson: Lesson) -> None:
    """Take every point away, and hand the user the first brush."""
    if not lesson.brushes():
        raise InputError("These data cannot be painted.")
    lesson.change(paint=Paint(blank=True), brush=next(iter(lesson.brushes())))
