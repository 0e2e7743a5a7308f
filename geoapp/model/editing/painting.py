"""Painting and erasing points, in the lessons that allow it."""

from geoapp.arrays import Array
from geoapp.data.paint import Paint
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson


def paint_at(lesson: Lesson, brush: int | str, point: Array, gesture: object = None) -> None:
    """Paint a class at a point, or erase if the brush is "erase". Training goes on unchanged."""
    plane = lesson.plane
    if not plane.brushes() or (brush != "erase" and brush not in plane.brushes()):
        raise InputError("These data cannot be painted with that brush.")
    before = lesson.own["paint"] or Paint()
    if isinstance(brush, int):
        after = before.dab(point, brush, plane.grid.span)
    else:
        after = before.rub(point, lesson.train_points, plane.test_points, plane.grid.span)
    if after is not before:
        lesson.change(gesture, paint=after)


def clear_canvas(lesson: Lesson) -> None:
    if not lesson.plane.brushes():
        raise InputError("These data cannot be painted.")
    lesson.change(paint=Paint(blank=True))
