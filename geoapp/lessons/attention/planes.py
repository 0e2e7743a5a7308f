"""What the planes of the keys and of the values share: their scale, handles and labels."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.settings import read_whole
from geoapp.plots import framing, palette
from geoapp.plots.gestures import Drag, OnDrag
from geoapp.plots.marks import (
    Columns,
    Drawn,
    Extent,
    Segments,
    dots,
    drawing,
    segments,
)
from geoapp.plots.view import View

from .head import READS, head_of, move, token_names
from .lesson import AttentionLesson

FRAMED = (*READS, *framing.FRAMING[1:])
REACHES = 2.5 * 1.4 ** np.arange(48)  # The half-widths that the pictures can have.
FILL = 0.88  # Of the reach. All the vectors keep within this.
SHADES = 255 // len(palette.UNITS)  # An image has a byte for each pixel.
ROOM = 0.095  # Of the reach. A label keeps so far from handles and from other labels.
# The ways from a tip to its label, as complex numbers, best first. 1 is straight on.
WAYS = np.outer([1, 1.9], np.exp(0.7j * np.array([0, 1, -1, 2, -2, 3, -3]))).ravel()
BOLD: dict[str, Any] = {"text_font_size": "15px", "text_font_style": "bold"}


def reach(lesson: AttentionLesson, view: View) -> float:
    """Return half the side of both planes. It grows in steps, and holds still during a drag."""

    def fitting() -> float:
        head = head_of(lesson)
        drawn = np.vstack([head.k @ head.axes.T, head.q @ head.axes.T, head.v[:, :2]])
        return float(REACHES[min(np.searchsorted(FILL * REACHES, abs(drawn).max()), 47)])

    return framing.scale(lesson, view, fitting)


def extent(lesson: AttentionLesson, view: View) -> Extent:
    return (-reach(lesson, view), reach(lesson, view)) * 2


def mover(matrix: str) -> OnDrag:
    def drag_vector(lesson: AttentionLesson, view: View, drag: Drag) -> None:
        size, head = reach(lesson, view), head_of(lesson)
        j = read_whole(drag.part, "The token", 1, len(head.x)) - 1
        framing.hold(view, drag.gesture, size)
        if matrix == "Q" and j != head.i:
            lesson.change(query=j + 1)
            if head_of(lesson).i != j:
                raise InputError("That token has nothing to answer, so its query is not used.")
        move(lesson, matrix, j, drag.point.clip(-0.96 * size, 0.96 * size), drag.gesture)

    return drag_vector


def ask_from(lesson: AttentionLesson, view: View, token: str) -> None:
    lesson.change(query=token)


def tints(deepest: str) -> tuple[str, ...]:
    """Return a colour map with SHADES levels for each token's colour, from clear to this alpha."""
    ramps = (palette.ramp(hue + "00", hue + deepest, n=SHADES) for hue in palette.UNITS)
    return tuple(chain(*ramps, ["#00000000"] * (255 % len(palette.UNITS))))


def colours_of(tokens: Array) -> list[str]:
    return [palette.UNITS[j] for j in tokens]


def handles_at(lesson: AttentionLesson, tips: Array, tokens: Array) -> Columns:
    names = token_names(lesson)
    parts, told = [str(j + 1) for j in tokens], [names[j] for j in tokens]
    return dots(tips, part=parts, name=told, line_color=colours_of(tokens))


def room_around(places: Array, taken: Array, size: float) -> Array:
    """Return each place's distance from what is taken, up to the distance that a label needs."""
    return np.asarray(np.hypot(*(places[:, None] - taken).T).min(axis=0).clip(0, ROOM * size))


def name_places(tips: Array, others: Array, size: float, gap: float) -> Array:
    """Return a place for each tip's label: beyond the tip if there is room, or else beside it."""
    taken = np.vstack([tips, others])
    for tip in tips:
        ways = gap * size * WAYS * np.exp(1j * np.arctan2(tip[1], tip[0]))
        places = (tip + np.column_stack([ways.real, ways.imag])).clip(-0.94 * size, 0.94 * size)
        taken = np.vstack([taken, places[room_around(places, taken, size).argmax()]])
    return taken[-len(tips) :]


def named(lesson: AttentionLesson, places: Array, tokens: Array, last: str) -> Columns:
    """Return the labels of these tokens, and one more, in ink, for the last place."""
    names = token_names(lesson)
    texts, colours = [*(names[j] for j in tokens), last], [*colours_of(tokens), palette.INK]
    return dots(places, text=texts, text_color=colours)


@drawing(*FRAMED, axes=Segments(line_color=palette.MUTED, line_alpha=0.35, line_width=1))
def axes(lesson: AttentionLesson, view: View) -> Drawn:
    far = reach(lesson, view) * np.eye(2)
    return {"axes": segments(-far, far)}


def axis_names(letter: str, wide: str) -> Callable[[AttentionLesson, View], tuple[str, str]]:
    def names(lesson: AttentionLesson, view: View) -> tuple[str, str]:
        return (
            (f"{letter}₁", f"{letter}₂")
            if lesson.dimensions == 2
            else ("", wide.format(lesson.dimensions))
        )

    return names
