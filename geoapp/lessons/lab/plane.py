"""The lab's plane: two of the inputs, scaled to fill it, with the rest held at the probe."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.model.plane import Plane

from .sets import LAB_SETS, REACH

if TYPE_CHECKING:
    from .lesson import LabLesson


def drawn_inputs(lesson: LabLesson) -> list[int]:
    return [lesson.data.source.names.index(name) for name in lesson.plot] or [0, 1]


class LabPlane(Plane):
    grid = Grid(-REACH, REACH, 72)
    lesson: LabLesson

    @property
    def exists(self) -> bool:
        return True

    @property
    def test_points(self) -> Array:
        return self.lesson.data.source.test.inputs

    def lift(self, points: Array) -> Array:
        lesson = self.lesson
        if lesson.table is None:
            return points
        (centre, spread), drawn = lesson.data.to_picture, drawn_inputs(lesson)
        lifted = np.tile(lesson.probe, (len(points), 1))
        lifted[:, drawn] = points[:, : len(drawn)] * spread[drawn] + centre[drawn]
        return lifted

    def project(self, points: Array) -> Array:
        projected, drawn = np.zeros((len(points), 2)), drawn_inputs(self.lesson)
        projected[:, : len(drawn)] = self.lesson.data.to_picture.apply(points)[:, drawn]
        return projected

    def linear_map(self) -> tuple[Array, Array] | None:
        if not self.lesson.data.encoding.is_linear:
            return None
        origin, *steps = self.lesson.encode(self.lift(np.eye(3, 2, -1)))
        return np.column_stack(steps) - origin[:, None], origin

    def limits(self, index: int) -> tuple[float, float]:
        edges = self.lesson.data.to_picture.undo(np.array([[-REACH], [REACH]]))
        low, high = edges[:, index].tolist()
        return low, high

    def leaning(self, Y: Array) -> Array:
        return self.lesson.data.to_colour.apply(Y[..., 0])

    def brushes(self) -> dict[int, str]:
        return {} if self.lesson.table else self.lesson.data.legend

    def another_class(self) -> dict[str, Any]:
        """Return the changes that add a class to a blank canvas, or none if it can have no more.

        The canvas moves to a set of many classes, and its points keep their colours.
        """
        lesson, paint, colours = self.lesson, self.lesson.paint, list(self.brushes())
        is_full = len(colours) >= lesson.param["classes"].bounds[1]
        if not (paint and paint.blank and colours) or lesson.problem == "regression" or is_full:
            return {}
        if LAB_SETS[lesson.dataset].many_classes:
            return {"classes": len(colours) + 1}
        added = paint.added_of(2)
        added[:, 2] = [colours.index(int(label)) for label in added[:, 2]]
        return {"dataset": "blobs", "classes": 3, "paint": replace(paint, added=added)}
