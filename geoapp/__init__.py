"""Neural Geometry: see what a neural network is doing while it learns."""

from typing import TYPE_CHECKING

from geoapp.data.tables import read_table
from geoapp.errors import InputError
from geoapp.lessons.backprop import BackpropLesson
from geoapp.lessons.base import Lesson
from geoapp.lessons.columns import ColumnLesson
from geoapp.lessons.lab import LabLesson
from geoapp.lessons.logic import LogicLesson
from geoapp.lessons.mixed import MixedLesson
from geoapp.lessons.rows import RowLesson

if TYPE_CHECKING:
    from panel.viewable import Viewable

__all__ = [
    "BackpropLesson",
    "ColumnLesson",
    "InputError",
    "LabLesson",
    "LogicLesson",
    "MixedLesson",
    "RowLesson",
    "read_table",
    "show",
]


def show(lesson: Lesson) -> "Viewable":
    """The lesson's live page, for a notebook or a Panel app of your own."""
    from geoapp.notebook import live_page  # noqa: PLC0415

    return live_page(lesson)
