"""A plane that can be painted."""

from geoapp.errors import InputError
from geoapp.live.frames import Frame, Readout, readout
from geoapp.model.editing.painting import clear_canvas
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_whole
from geoapp.plots.picture import Picture
from geoapp.plots.plane import brush_in_hand
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, card_of
from geoapp.shell.markup import render
from geoapp.shell.page import Page


@readout("brush", "data", "exercise")
def brushes(lesson: Lesson, view: View) -> Frame:
    known = lesson.plane.brushes() if view.live and not lesson.rules else {}
    chosen, can_add = brush_in_hand(lesson, view), bool(lesson.plane.another_class())
    return {
        "tool/plane": "probe" if chosen == "probe" else "paint",
        "tools/plane": render("readouts/brushes", brushes=known, chosen=chosen, can_add=can_add),
    }


@action()
def brush(page: Page, message: Message) -> None:
    value, last = message.get("value"), len(page.lesson.plane.brushes()) - 1
    page.view.brush = (
        value if value in ("probe", "erase") else read_whole(value, "The brush", 0, last)
    )


@action()
def blank_canvas(page: Page, message: Message) -> None:
    clear_canvas(page.lesson)
    page.view.brush = next(iter(page.lesson.plane.brushes()))


@action()
def add_class(page: Page, message: Message) -> None:
    if not (changes := page.lesson.plane.another_class()):
        raise InputError("These data cannot have another class.")
    page.lesson.change(**changes)
    *_, page.view.brush = page.lesson.plane.brushes()


def paintable(picture: Picture, *readouts: Readout) -> Card:
    return card_of(picture, readouts=(brushes, *readouts), actions=(brush, blank_canvas, add_class))
