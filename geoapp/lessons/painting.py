"""Painting and erasing points, in the lessons that allow it."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.lab_data import LabData
from geoapp.data.paint import Paint
from geoapp.errors import InputError
from geoapp.lessons.base import Lesson


def paint_at(lesson: Lesson, point: Array, gesture: object = None) -> None:
    """Use the lesson's brush at one point of the plane. The weights stay, and training goes on."""
    brush, span, data = lesson.brush, lesson.grid.span, lesson.data
    if not lesson.brushes() or (brush != "erase" and brush not in lesson.brushes()):
        raise InputError("These data cannot be painted with that brush.")
    before = lesson.own["paint"] or Paint()
    if isinstance(brush, int):
        after = before.dab(point, brush, span)
    elif isinstance(data, LabData):
        after = before.rub(
            point, np.vstack([data.source.train.inputs, data.source.test.inputs]), span
        )
    else:
        after = before.rub(point, lesson.points, span)
    if after is not before:
        lesson.change(gesture, paint=after)
