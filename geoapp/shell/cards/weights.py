"""The weights as numbers: all of them in their matrices, and the selected ones in the editor."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from geoapp.analysis.arithmetic import stage_at
from geoapp.arrays import Array
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.plots.marks import REST
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render, render_once
from geoapp.shell.page import Page

MAX_CELLS = 600  # A network with more weights shows one matrix at a time.
MOST_DIALS = 256  # The editor lists no longer row.
WHOLE, BLOCK = 32 * 32, 16  # A matrix with more entries is shown in blocks with this side.


def shown_layers(lesson: Lesson, view: View) -> range:
    if lesson.network.theta.size <= MAX_CELLS:
        return range(1, len(lesson.sizes))
    layer = max(lesson.selection.layer, 1) if lesson.selection and view.live else 1
    return range(layer, layer + 1)


class Block(NamedTuple):
    """The rows and columns that are shown of one array. A dense layer's W has no name here."""

    layer: int
    name: str
    shape: tuple[int, ...]
    rows: range
    columns: range


def shown_blocks(lesson: Lesson, layer: int) -> Iterator[Block]:
    """Yield each of a layer's arrays whole, or else the block of it that holds the selection."""
    shapes, chosen = lesson.architecture.weighted[layer - 1].shapes, lesson.selection
    for name, shape in ({"": shapes["W"]} if lesson.notation.is_dense(layer) else shapes).items():
        rows, columns = range(shape[0]), range(math.prod(shape[1:]))
        if len(rows) * len(columns) > WHOLE:
            here = chosen if chosen and (chosen.layer, chosen.name) == (layer, name) else Part(0, 0)
            top, left = (index - index % BLOCK for index in (here.unit, here.source or 0))
            rows, columns = rows[top : top + BLOCK], columns[left : left + BLOCK]
        yield Block(layer, name, shape, rows, columns)


@readout("network", "probe", "selection", rest=REST)
def numbers(lesson: Lesson, view: View) -> Frame:
    """Return each layer k's arrays, as Wk or bk, and its zk and ak. A snapshot needs them all."""
    Z, A = lesson.trace()
    frame: Frame = {"probe": lesson.probe, "a0": A[0]}
    for k, weights in enumerate(lesson.layers, start=1):
        frame[f"a{k}"] = A[k]
        if Z[k - 1].shape == A[k].shape:  # Sums that are pooled are many, and belong to no unit.
            frame[f"z{k}"] = Z[k - 1]
        if not view.live or k in shown_layers(lesson, view):
            frame |= {f"{name}{k}": array for name, array in weights._asdict().items()}
            if view.live and lesson.notation.is_dense(k) and weights.W.size > WHOLE:
                frame[f"W{k}"] = entries_on_show(lesson, k, weights.W)
    return frame


def entries_on_show(lesson: Lesson, k: int, W: Array) -> dict[str, float]:
    """Return the entries of a large matrix that the page shows, by their place in it.

    They are those of the block on show and of the selected row, in W's shape or with b beside it.
    """
    (block,), chosen, width = shown_blocks(lesson, k), lesson.selection, W.shape[1]
    places = [row * width + column for row in block.rows for column in (*block.columns, width - 1)]
    if chosen and chosen.layer == k and chosen.is_unit and width <= MOST_DIALS:
        places += range(chosen.unit * width, (chosen.unit + 1) * width)
    return dict(zip(map(str, places), W.flat[places].tolist(), strict=True))


@readout("notation", "selection", "stage")
def matrices(lesson: Lesson, view: View) -> Frame:
    """Report the markup of the matrices.

    While the Arithmetic card stands at an update, they have as many digits as it has, so that the
    two can be compared.
    """
    digits = lesson.digits if stage_at(lesson, view.stage).kind == "update" else lesson.decimals
    layout = {"notation": lesson.notation, "sizes": lesson.sizes, "digits": digits}
    blocks = tuple(block for k in shown_layers(lesson, view) for block in shown_blocks(lesson, k))
    return {"matrices": render_once("readouts/matrices", blocks=blocks, **layout)}


@readout("selection", "notation", "data", "trail", "shown", "cards", SETTINGS)
def dials(lesson: Lesson, view: View) -> Frame:
    values = {"live": view.live, "view": view, "has_trail": _has_trail(lesson, view)}
    return {"editor": render("readouts/editor", lesson=lesson, most_dials=MOST_DIALS, **values)}


def _has_trail(lesson: Lesson, view: View) -> bool:
    """Return whether the page draws the selected unit's line or its column."""
    unit, plane = lesson.selection, lesson.plane
    if unit is None or not unit.is_unit or "plane" not in view.shown:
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
