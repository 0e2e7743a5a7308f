"""A picture as a HoloViews object that follows a lesson."""

import itertools
import re
import weakref
from typing import Any

import holoviews as hv

from geoapp.model.lesson import Lesson
from geoapp.plots.marks import Chart
from geoapp.plots.rendering.sketch import Sketch
from geoapp.plots.view import View

_numbers = itertools.count()


def dynamic_map(picture: Chart, lesson: Lesson, view: View) -> hv.DynamicMap:
    # HoloViews and Panel join the axes of plots whose dimensions have one name.
    number = next(_numbers)
    kdims = [f"x of picture {number}", f"y of picture {number}"]

    def redraw(counter: int) -> Sketch:
        left, right, bottom, top = picture.extent(lesson, view)
        sketch = Sketch(
            picture.drawn(lesson, view), kdims=kdims, extents=(left, bottom, right, top),
            subject=(picture, lesson, view),
        )  # fmt: skip
        return sketch.opts(**_options(picture, lesson, view), backend="bokeh")

    names = {*picture.parameters, "selection", "notation"}
    changes = hv.streams.Counter()
    _follow(changes, lesson, [name for name in names if name in lesson.param])
    _follow(changes, view, [name for name in names if name not in lesson.param])
    return hv.DynamicMap(redraw, streams=[changes])


def _follow(stream: hv.streams.Stream, owner: Lesson | View, names: list[str]) -> None:
    """Fire the stream whenever one of the owner's named parameters changes.

    The stream is held weakly, since a lesson may outlive many sessions and must not keep their
    pictures alive.
    """

    def changed(*events: object) -> None:
        if (alive := reference()) is not None:
            alive.event()

    if names:
        watcher = owner.param.watch(changed, names)
        reference = weakref.ref(stream, lambda gone: owner.param.unwatch(watcher))


def _options(picture: Chart, lesson: Lesson, view: View) -> dict[str, Any]:
    """Return the picture's default HoloViews options.

    HoloViews hands them on to an overlay, and the user's own replace them.
    """
    options: dict[str, Any] = {"title": _plain(picture.title), "default_tools": [], "padding": 0}
    if picture.drag or any(mark.drag for mark in picture.marks.values()):
        options["active_tools"] = []  # A pan tool would take every drag, so it starts off.
    if picture.axes:
        across, up, *_ = *picture.axes(lesson, view), "", ""
        options |= {"xlabel": across, "ylabel": up, "show_grid": not picture.square}
    else:
        options |= {"xaxis": None, "yaxis": None, "show_frame": False}
    return options


def _plain(title: str) -> str:
    """Return a title as plain text, less any closing formula, which would need MathJax."""
    return re.sub(r"[${}\\]", "", re.sub(r":\s*\$[^$]*\$$", "", title))
