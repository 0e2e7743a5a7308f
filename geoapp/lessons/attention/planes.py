"""What the planes of the keys and of the values share: their scale, handles and labels."""

from collections import defaultdict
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


def beside(tip: Array, size: float) -> Array:
    """Return a place for a label at the side of an arrow's tip, clear of any label beyond it."""
    angle = np.arctan2(tip[:, 1], tip[:, 0])
    return tip + 0.11 * size * np.column_stack([np.sin(angle), -np.cos(angle)])


def names_beyond(handles: Columns, size: float, gap: float = 0.1) -> Columns:
    """Return a label beyond each handle. Those of handles in one spot stand in a row."""
    tips, taken = np.column_stack([handles["x"], handles["y"]]), defaultdict[bytes, int](int)
    outward = tips / np.hypot(*tips.T).clip(1e-9)[:, None]
    places = (tips + gap * size * outward).clip(-0.95 * size, 0.95 * size)
    for place in places:
        spot = (np.round(place / size * 9) + 0.0).tobytes()
        place[0] -= np.sign(place[0]) * taken[spot] * 0.04 * size * (1 + len(handles["name"][0]))
        taken[spot] += 1
    return dots(places, text=handles["name"], text_color=handles["line_color"])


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
