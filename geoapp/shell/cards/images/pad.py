"""The pad, with its buttons: one clears it, and one takes a test image in place of a drawing."""

from typing import cast

from geoapp.live.frames import Frame, readout
from geoapp.model.large.images import PicturedLesson
from geoapp.model.lesson import Lesson
from geoapp.plots.pictures.images import pad
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.markup import render_once
from geoapp.shell.page import Page


@readout("live")
def pad_tools(lesson: Lesson, view: View) -> Frame:
    return {"tool/pad": "paint", "tools/pad": render_once("readouts/pad") if view.live else ""}


@action()
def clear_pad(page: Page, message: Message) -> None:
    pad.put_on_pad(cast(PicturedLesson, page.lesson), page.view, (), None)


@action()
def next_example(page: Page, message: Message) -> None:
    """Make the next test image the probe, shifted as it is when it is scored."""
    lesson = cast(PicturedLesson, page.lesson)
    count = len(lesson.judged().X)
    row = page.pending["example"] = (page.pending.get("example", 0) + 1) % count
    lesson.change(probe=lesson.test_image(row))


PAD = card_of(pad.PAD, readouts=(pad_tools,), actions=(clear_pad, next_example))
