"""What taps and drags do. Each handler is declared once, on its mark, and every host calls it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.editing.parts import read_part
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View

TURN = 3.5  # Radians for a drag across a whole picture.
BRUSH_SIGNS: dict[object, int] = {"raise": 1, "lower": -1}  # The brushes that paint weights.


class Drag(NamedTuple):
    """One move of the pointer, in the picture's own coordinates."""

    part: str  # From the column `part` of the row that was taken hold of.
    point: Array  # Where the pointer is now.
    step: Array  # How far it has come since the last move, as a share of the picture's sides.
    gesture: object  # Give this to `lesson.change`, so that the whole drag is one step to undo.
    before: Array | None = None  # Where the pointer was at the last move.

    @property
    def ends(self) -> tuple[Array, Array]:
        return self.point if self.before is None else self.before, self.point

    def unit_of(self, lesson: Lesson, layer: int) -> int:
        part = read_part(self.part, lesson.architecture)
        if part.layer != layer:
            raise InputError(f"{lesson.notation.name(part)} cannot be dragged like that.")
        return part.unit


OnTap = Callable[[Any, View, str], None]  # Takes the lesson, the view and the row's `part`.
OnDrag = Callable[[Any, View, Drag], None]


def select(lesson: Lesson, view: View, part: str) -> None:
    lesson.change(selection=part or None)
    if (chosen := lesson.selection) and chosen.layer:
        view.tapped = tuple(dict.fromkeys((chosen, *view.tapped)))[:2]


def test(lesson: Lesson, view: View, row: str) -> None:
    lesson.test(row)


def turn(lesson: Lesson, view: View, drag: Drag) -> None:
    around, tilt = view.camera - TURN * drag.step
    view.camera = np.array([around % (2 * np.pi), np.clip(tilt, -1.5, 1.5)])
