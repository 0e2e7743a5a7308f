"""A picture of weights with a choice of tools: select one weight, or raise or lower many."""

from geoapp.live.frames import Frame, Readout, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.gestures import BRUSH_SIGNS
from geoapp.plots.picture import Picture, Requirement
from geoapp.plots.view import View
from geoapp.shell.card import Action, Card, Message, action, card_of
from geoapp.shell.markup import render
from geoapp.shell.page import Page


@action()
def weight_tool(page: Page, message: Message) -> None:
    wanted = str(message.get("value"))
    page.view.brush = wanted if wanted in BRUSH_SIGNS else "probe"


def with_weight_brushes(
    picture: Picture,
    *readouts: Readout,
    actions: tuple[Action, ...] = (),
    offered: Requirement = lambda lesson: True,
) -> Card:
    """Return the card of a picture whose `drag` is a `weight_brush`, with the tools' buttons."""

    @readout("brush", "data")
    def tools(lesson: Lesson, view: View) -> Frame:
        name, chosen = picture.name, view.brush if view.brush in BRUSH_SIGNS else "select"
        if not offered(lesson):  # The picture shows no weights, and its drag does something else.
            return {f"tool/{name}": "probe", f"tools/{name}": ""}
        buttons = render("readouts/weight_brushes", name=name, chosen=chosen) if view.live else ""
        return {f"tool/{name}": "" if chosen == "select" else "paint", f"tools/{name}": buttons}

    readouts, actions = (tools, *readouts), (weight_tool, *actions)
    return card_of(picture, readouts=readouts, actions=actions, brings=("editor",))
