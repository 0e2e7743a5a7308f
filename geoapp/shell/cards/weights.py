"""The weights as numbers: all of them in their matrices, and the selected ones in the editor."""

from geoapp.analysis.arithmetic import stage_at
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.marks import REST
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render, render_once
from geoapp.shell.page import Page

MAX_CELLS = 600  # A network with more weights shows one matrix at a time.
WHOLE, BLOCK = 32 * 32, 16  # A matrix with more entries is shown in blocks with this side.


def shown_layers(lesson: Lesson, view: View) -> range:
    if lesson.network.theta.size <= MAX_CELLS:
        return range(1, len(lesson.sizes))
    layer = max(lesson.selection.layer, 1) if lesson.selection and view.live else 1
    return range(layer, layer + 1)


def shown_block(lesson: Lesson, layer: int) -> tuple[range, range]:
    """The rows and columns of a matrix to show: all, or the block that holds the selection."""
    shape, chosen = lesson.layers[layer - 1].W.shape, lesson.selection
    if shape[0] * shape[1] <= WHOLE:
        return range(shape[0]), range(shape[1])
    row, column = (chosen.unit, chosen.source or 0) if chosen and chosen.layer == layer else (0, 0)
    top, left = row - row % BLOCK, column - column % BLOCK
    return range(shape[0])[top : top + BLOCK], range(shape[1])[left : left + BLOCK]


@readout("network", "probe", "selection", rest=REST)
def numbers(lesson: Lesson, view: View) -> Frame:
    """Wk, bk, zk and ak for each layer k, where a0 is the input. A snapshot needs them all."""
    Z, A = lesson.trace()
    frame = {"probe": lesson.probe, "a0": A[0]}
    for k, (W, b) in enumerate(lesson.layers, start=1):
        frame |= {f"z{k}": Z[k - 1], f"a{k}": A[k]}
        if not view.live or k in shown_layers(lesson, view):
            frame |= {f"W{k}": W, f"b{k}": b}
    return frame


@readout("notation", "selection", "stage")
def matrices(lesson: Lesson, view: View) -> Frame:
    """While the arithmetic stands at an update, they have its digits, to be compared with it."""
    digits = lesson.digits if stage_at(lesson, view.stage).kind == "update" else lesson.decimals
    layout = {"notation": lesson.notation, "sizes": lesson.sizes, "digits": digits}
    blocks = tuple((k, *shown_block(lesson, k)) for k in shown_layers(lesson, view))
    return {"matrices": render_once("matrices", blocks=blocks, **layout)}


@readout("selection", "notation", "data", "trail", "shown", "cards", SETTINGS)
def dials(lesson: Lesson, view: View) -> Frame:
    values = {"live": view.live, "view": view, "has_trail": _has_trail(lesson, view)}
    return {"editor": render("editor", lesson=lesson, **values)}


def _has_trail(lesson: Lesson, view: View) -> bool:
    """Whether the page draws the selected unit's line or its column."""
    unit, plane = lesson.selection, lesson.plane
    if unit is None or unit.source is not None or "plane" not in view.shown:
        return False
    has_line = unit.layer == 1 and plane.exists and plane.linear_map() is not None
    return has_line or (unit.layer == len(lesson.sizes) - 2 and lesson.sizes[-1] == 2)


@action()
def edit(page: Page, message: Message) -> None:
    page.lesson.edit(message.get("name"), message.get("value"), message.get("gesture"))


@action()
def trail(page: Page, message: Message) -> None:
    page.view.trail = not page.view.trail


EDITOR = Card("editor", template="cards/editor", readouts=(dials, numbers), actions=(edit, trail))
MATRICES = Card("matrices", "Weights", "cards/matrices", readouts=(matrices, numbers))
