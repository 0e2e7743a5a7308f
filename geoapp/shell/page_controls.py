"""The readouts and actions that every page has, whichever cards are on show."""

import numpy as np

from geoapp.errors import InputError, quote
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.editing.parts import lit_by
from geoapp.model.editing.weights import FAR, read_array
from geoapp.model.lesson import Lesson
from geoapp.plots import gestures, palette
from geoapp.plots.pictures.loss_curve import say_if_too_early
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, as_action
from geoapp.shell.coursework import exercise
from geoapp.shell.hidden_controls import controls
from geoapp.shell.page import Page

MOST_VIA = 50  # The points that a brush passed while Python was behind: see live-backend.js.


@readout("cards", "tab", "shown")
def arrangement(lesson: Lesson, view: View) -> Frame:
    return {"chosen": view.cards, "shown": sorted(view.shown), "tab": view.tab}


@readout("epoch", "running")
def clock(lesson: Lesson, view: View) -> Frame:
    return {"epoch": lesson.epoch, "running": lesson.running}


@readout("selection", "notation")
def selection(lesson: Lesson, view: View) -> Frame:
    lit = lit_by(lesson.selection, lesson.sizes)
    colours = [palette.unit_colour(part, lesson.sizes) for part in lit if part.source is None]
    return {
        "selection": str(lesson.selection or ""),
        "lit": [str(part) for part in lit],
        "tone": next((c for c in colours if c != palette.NEUTRAL), palette.UNITS[0]),
    }


@readout(SETTINGS, "network")
def undoing(lesson: Lesson, view: View) -> Frame:
    return {"can_undo": bool(lesson.undo_stack.past), "can_redo": bool(lesson.undo_stack.future)}


@action()
def ping(page: Page, message: Message) -> None:
    """Release the picture's held scale.

    The browser sends this to ask for a frame, and when a drag ends.
    """
    page.view.held_scale = None


@action()
def drag(page: Page, message: Message) -> None:
    if (name := str(message.get("picture"))) not in page.layout.pictures:
        raise InputError(f"There is no picture {quote(name)}.")
    if not isinstance(via := message.get("via", []), list) or len(via) > MOST_VIA:
        raise InputError(f"One move of a drag can pass through at most {MOST_VIA} points.")
    points = [message.get("from"), *via, message.get("to")]
    path = read_array(points, "A drag", (len(points), 2), FAR)
    held, gesture = (
        (str(message.get("mark", "")), str(message.get("part", ""))),
        message.get("gesture"),
    )
    for k in range(len(path) - 1):
        page.layout.pictures[name].move(page.lesson, page.view, held, path[k : k + 2], gesture)


@action()
def hover(page: Page, message: Message) -> None:
    page.view.hovered = str(message.get("mark", ""))[:100], str(message.get("part", ""))[:100]


@action()
def zoom(page: Page, message: Message) -> None:
    factor = 1.5 if message.get("value") == "in" else 1 / 1.5
    page.view.zoom = float(np.clip(page.view.zoom * factor, 1 / 16, 16))


@action()
def tab(page: Page, message: Message) -> None:
    if (name := message.get("value")) not in [card.name for card in page.layout.tabs]:
        raise InputError(f"There is no tab {quote(name)}.")
    page.refuse_if_hidden(name)
    page.arrange(tab=name)


@action()
def back(page: Page, message: Message) -> None:
    lesson, wanted = page.lesson, page.lesson.epoch - 1
    lesson.rewind(lesson.timeline.runs[-2:][0].time)
    say_if_too_early(lesson, wanted)


@action()
def undo(page: Page, message: Message) -> None:
    page.lesson.undo()


@action()
def redo(page: Page, message: Message) -> None:
    page.lesson.redo()


READOUTS = (arrangement, clock, selection, undoing, controls, *exercise.READOUTS)
ACTIONS = (
    ping, drag, hover, zoom, tab, back, undo, redo, as_action(gestures.select), *exercise.ACTIONS,
)  # fmt: skip
