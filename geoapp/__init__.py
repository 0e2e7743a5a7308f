"""Neural Geometry: see what a neural network is doing while it learns."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from geoapp.model import before_listing

if TYPE_CHECKING:
    from collections.abc import Iterable

    import holoviews as hv
    from panel.viewable import Viewable

    from geoapp.analysis.pytorch.to_torch import to_torch as to_torch
    from geoapp.data.images import read_images as read_images
    from geoapp.data.tables import read_table as read_table
    from geoapp.data.words import read_words as read_words
    from geoapp.errors import InputError as InputError
    from geoapp.lessons.attention.lesson import AttentionLesson as AttentionLesson
    from geoapp.lessons.autoencoder.lesson import AutoencoderLesson as AutoencoderLesson
    from geoapp.lessons.backprop.lesson import BackpropLesson as BackpropLesson
    from geoapp.lessons.columns.lesson import ColumnLesson as ColumnLesson
    from geoapp.lessons.curves.lesson import CurveLesson as CurveLesson
    from geoapp.lessons.depth.lesson import DepthLesson as DepthLesson
    from geoapp.lessons.descent.lesson import DescentLesson as DescentLesson
    from geoapp.lessons.digits.lesson import DigitLesson as DigitLesson
    from geoapp.lessons.filters.lesson import FilterLesson as FilterLesson
    from geoapp.lessons.lab.lesson import LabLesson as LabLesson
    from geoapp.lessons.letters.lesson import LetterLesson as LetterLesson
    from geoapp.lessons.logic.lesson import LogicLesson as LogicLesson
    from geoapp.lessons.matrix.lesson import MatrixLesson as MatrixLesson
    from geoapp.lessons.mixed.lesson import MixedLesson as MixedLesson
    from geoapp.lessons.model.lesson import ModelLesson as ModelLesson
    from geoapp.lessons.model.lesson import from_model as from_model
    from geoapp.lessons.rows.lesson import RowLesson as RowLesson
    from geoapp.model.lesson import Lesson as Lesson
    from geoapp.model.storage.loading import open_lesson as open_lesson
    from geoapp.plots.view import View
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
    "AttentionLesson": "lessons.attention.lesson",
    "AutoencoderLesson": "lessons.autoencoder.lesson",
    "BackpropLesson": "lessons.backprop.lesson",
    "ColumnLesson": "lessons.columns.lesson",
    "CurveLesson": "lessons.curves.lesson",
    "DepthLesson": "lessons.depth.lesson",
    "DescentLesson": "lessons.descent.lesson",
    "DigitLesson": "lessons.digits.lesson",
    "FilterLesson": "lessons.filters.lesson",
    "InputError": "errors",
    "LabLesson": "lessons.lab.lesson",
    "Lesson": "model.lesson",
    "LetterLesson": "lessons.letters.lesson",
    "LogicLesson": "lessons.logic.lesson",
    "MatrixLesson": "lessons.matrix.lesson",
    "MixedLesson": "lessons.mixed.lesson",
    "ModelLesson": "lessons.model.lesson",
    "RowLesson": "lessons.rows.lesson",
    "from_model": "lessons.model.lesson",
    "open_lesson": "model.storage.loading",
    "read_images": "data.images",
    "read_table": "data.tables",
    "read_words": "data.words",
    "to_torch": "analysis.pytorch.to_torch",
}

__all__ = [*_HOMES, "cards", "pictures", "show"]  # noqa: PLE0604 (its keys are strings)


def _register_widgets() -> None:
    """Tell Panel which widgets suit the settings, if the user has imported it by now."""
    if "panel.param" in sys.modules:
        import geoapp.hosts.widgets  # noqa: F401, PLC0415


before_listing.append(_register_widgets)


def cards(lesson: "Lesson") -> list[str]:
    """Return the names of the cards that the lesson offers."""
    from geoapp.shell.layout import layout_of  # noqa: PLC0415

    return layout_of(lesson.slug).offered(lesson)


def show(lesson: "Lesson", cards: "Iterable[str] | None" = None, **layout: Any) -> "Viewable":
    """Return the lesson's live page, or some of its cards, for a notebook or a Panel app.

    `layout` takes Panel's `height`, `width`, `sizing_mode` and the like. On a line of its own in a
    notebook's cell, it shows the page there and then, so that a loop can follow it.
    """
    from geoapp.hosts.notebook import display_if_dropped, live_page  # noqa: PLC0415

    page = live_page(lesson, cards, **layout)
    display_if_dropped(page, caller=sys._getframe(1))
    return page


def pictures(lesson: "Lesson", view: "View | None" = None) -> "dict[str, hv.DynamicMap]":
    """Return the lesson's pictures by card name, as HoloViews objects that follow the lesson.

    They share one `view`, which holds what is no part of the lesson, such as the camera.
    """
    from geoapp.plots.view import View  # noqa: PLC0415
    from geoapp.shell.layout import layout_of  # noqa: PLC0415

    every, offered = layout_of(lesson.slug).pictures, cards(lesson)
    named = {name: picture for name, picture in every.items() if name in offered}
    view = view or View()
    view.shown |= frozenset(named)
    return {name: picture.view(lesson, view) for name, picture in named.items()}
