"""Neural Geometry: see what a neural network is doing while it learns."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from panel.viewable import Viewable

    from geoapp.data.tables import read_table
    from geoapp.errors import InputError
    from geoapp.lessons.backprop import BackpropLesson
    from geoapp.lessons.base import Lesson
    from geoapp.lessons.columns import ColumnLesson
    from geoapp.lessons.lab import LabLesson
    from geoapp.lessons.logic import LogicLesson
    from geoapp.lessons.mixed import MixedLesson
    from geoapp.lessons.rows import RowLesson
else:
    # Each name is imported when it is first used, so that the command can answer Ctrl+C before
    # numpy has loaded. Type checkers do not see this, and so still catch a misspelt name.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"geoapp.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


_HOMES = {
    "BackpropLesson": "lessons.backprop",
    "ColumnLesson": "lessons.columns",
    "InputError": "errors",
    "LabLesson": "lessons.lab",
    "Lesson": "lessons.base",
    "LogicLesson": "lessons.logic",
    "MixedLesson": "lessons.mixed",
    "RowLesson": "lessons.rows",
    "read_table": "data.tables",
}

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


def show(lesson: "Lesson") -> "Viewable":
    """The lesson's live page, for a notebook or a Panel app of your own."""
    from geoapp.notebook import live_page  # noqa: PLC0415

    return live_page(lesson)
