"""The points as each layer sees them, with a slider from the input to the output."""

from geoapp.analysis.hidden_space import stop_names
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_number
from geoapp.plots.pictures import hidden_space
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page


@readout("morph", "data", SETTINGS)
def morphing(lesson: Lesson, view: View) -> Frame:
    names, last = stop_names(lesson), len(lesson.layers)
    k = round(view.morph * last)
    n = lesson.plane.project(lesson.probe[None]).shape[1] if k == 0 else lesson.sizes[k]
    how = {
        1: "One number, drawn left to right.",
        2: "Two numbers, drawn as they are.",
        3: "Three numbers. Drag the picture to turn it.",
    }.get(
        n,
        f"{n} numbers, seen along the two directions that best predict the output and height.",
    )
    if n > 3 and lesson.sizes[-1] > 2:
        how = f"{n} numbers, seen along the two directions that best tell the classes apart."
    if k == 0 and n != len(lesson.probe):
        how = "As in the picture of the data."
    return {
        "morph": view.morph,
        "stops": render("readouts/stops", names=names, chosen=k),
        "projection": f"At the {names[k]}. {how}".replace("the layer", "layer"),
    }


@action()
def morph(page: Page, message: Message) -> None:
    page.view.morph = read_number(message.get("value"), "The place", 0, 1)


HIDDEN_SPACE = Card(
    "hidden_space",
    "Hidden space",
    "cards/hidden_space",
    hidden_space.HIDDEN_SPACE,
    (morphing,),
    (morph,),
)
