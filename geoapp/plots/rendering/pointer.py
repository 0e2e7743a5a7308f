"""Taps and drags on a picture outside a page. It follows the rules of a page's pointer.js."""

import json
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, CustomJS
from bokeh.models.annotations.labels import Label

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.editing.weights import FAR, read_array
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane
from geoapp.plots.gestures import BRUSH_SIGNS, select, turn
from geoapp.plots.marks import Chart
from geoapp.plots.rendering.hits import Hit, hit_test
from geoapp.plots.view import View

# Not as a module. Bokeh loads a copy of one for each early event, and runs those in any order.
SOURCE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
SCRIPT = SOURCE.replace("export function", "function") + "hear(relay, figure, cb_obj, hovers);"
EVENTS = ("tap", "doubletap", "panstart", "pan", "panend", "press", "mousemove", "pressup")
BACKGROUND = Hit("", "")


class Pointer:
    """The pointer over one rendering of a picture. `scale` is the pixels in a unit of x and y."""

    def __init__(self, picture: Chart, lesson: Lesson, view: View) -> None:
        self.picture, self.lesson, self.view = picture, lesson, view
        self.hovers = any(mark.hover for mark in picture.marks.values())
        self._number: object = None  # Of the drag under way.
        self._gesture = object()  # The same to the lesson, which other pointers may share.
        self._held, self._last = BACKGROUND, np.zeros(2)

    def tap(self, point: Array, scale: Array) -> None:
        picture, lesson, view = self.picture, self.lesson, self.view
        if not picture.applies(lesson, view):
            return
        hit = self._under(point, scale)
        mark = picture.marks.get(hit.mark)
        self.hover(point, scale)  # A finger has no other way to.
        if mark and mark.tap and hit.part:
            mark.tap(lesson, view, hit.part)
        elif mark and (mark.drag or mark.hover):
            pass
        elif picture.drag not in (None, turn):
            picture.move(lesson, view, BACKGROUND, np.array([point, point]), object())
        else:
            select(lesson, view, "")

    def hover(self, point: Array, scale: Array) -> None:
        if self.hovers:
            mark, part = self._under(point, scale)
            is_on = mark and self.picture.marks[mark].hover
            self.view.hovered = (mark, part) if is_on else ("", "")

    def drag(self, number: object, start: Array, end: Array, scale: Array) -> None:
        """Carry out one move of a drag, on whatever lay under the drag's start.

        All moves of one drag have the same `number`.
        """
        picture = self.picture
        if number != self._number:
            hit = self._under(start, scale)
            self._held = hit if hit.mark and picture.marks[hit.mark].drag else BACKGROUND
            self._number, self._gesture, self._last = number, object(), start
        path, self._last = np.array([self._last, end]), end
        if (self._held.mark or picture.drag) and picture.applies(self.lesson, self.view):
            picture.move(self.lesson, self.view, self._held, path, self._gesture)

    def _under(self, point: Array, scale: Array) -> Hit:
        picture, lesson, view = self.picture, self.lesson, self.view
        if picture.drag and view.brush in BRUSH_SIGNS:
            return BACKGROUND
        if picture.drag is plane.use_brush and plane.brush_in_hand(lesson, view) != "probe":
            return BACKGROUND
        return hit_test(picture, picture.drawn(lesson, view), point, scale) or BACKGROUND


def listen(figure: Any, pointer: Pointer) -> None:
    """Hand a Bokeh figure's gestures to the pointer. A refusal is written on the figure."""
    relay = ColumnDataSource(name="0")  # Any model would do: pointer.js says how it is used.
    notice = Label(
        x=4, y=4, x_units="screen", y_units="screen", text="", visible=False, name="notice",
        text_color=palette.THEMES["light"]["warning"], text_font_size="12px",
        background_fill_color=palette.CARD,
    )  # fmt: skip

    def answer(attr: str, old: list[str], new: list[str]) -> None:
        said = json.loads(new[0])
        try:
            keys = ("start", "end", "scale")
            start, end, scale = (read_array(said[key], "A gesture", (2,), FAR) for key in keys)
            if said["kind"] == "tap":
                pointer.tap(start, scale)
            elif said["kind"] == "hover":
                pointer.hover(start, scale)
                return
            else:
                pointer.drag(said["gesture"], start, end, scale)
            notice.visible = False
        except InputError as error:
            notice.update(text=textwrap.fill(str(error), 52), visible=True)
        finally:
            relay.name = str(said["number"])

    given = {"relay": relay, "figure": figure, "hovers": pointer.hovers}
    script = CustomJS(args=given, code=SCRIPT, module=False)
    for event in EVENTS:
        figure.js_on_event(event, script)
    relay.js_on_change("name", script)
    relay.on_change("tags", answer)
    figure.add_layout(notice)
