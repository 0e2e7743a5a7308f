"""Softmax, in full: each class's sum z, its exponential, its share p of the total, and −ln p."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.nn.activations import SOFTMAX, log_softmax
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.plots import palette
from geoapp.plots.gestures import Drag, select
from geoapp.plots.marks import VARIES, Boxes, Dots, Drawn, Labels, Segments, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

MOST_ROWS = 10  # Any further classes share one row.
LONGEST_NAME = 7
ALL = "all"  # The part of the handle that moves every sum.
# Places across a picture of width 1: the right end of a number, and both ends of its bar.
NAME, LOSS = 0.11, 0.97
SUM, SUMS = 0.225, (0.24, 0.45)
POWER, POWERS = 0.545, (0.562, 0.625)
SHARE, SHARES = 0.735, (0.752, 0.87)
MIDDLE, HALF = (SUMS[0] + SUMS[1]) / 2, (SUMS[1] - SUMS[0]) / 2


def has_softmax(lesson: Lesson) -> bool:
    """Return whether the output is one softmax, whose numbers no exercise hides."""
    is_hidden = lesson.rules is not None and "values" in lesson.rules.hide
    return lesson.architecture.output is SOFTMAX and not is_hidden


def class_names(lesson: Lesson) -> tuple[str, ...]:
    return lesson.conversions().classes or lesson.notation.units[-1]


def _sums(lesson: Lesson) -> Array:
    return lesson.trace().Z[-1][0].astype(float)


def _rows_and_reach(lesson: Lesson, view: View, z: Array) -> tuple[list[int], float]:
    """Return the classes that get a row, and the sum at the end of a bar. A drag holds both."""
    held, reach = view.held_scale or (None, 0)
    if isinstance(held, tuple) and held[0] == lesson.undo_stack.gesture and max(held[1]) < len(z):
        return held[1], reach
    right = lesson.probe_class()
    rows = sorted(sorted(range(len(z)), key=lambda k: (k != right, -z[k]))[:MOST_ROWS])
    return rows, 1.5 ** math.ceil(math.log(max(1.1 * np.abs(z[rows]).max(), 5), 1.5))


def add_to_sum(lesson: Lesson, k: int | slice, change: float, gesture: object) -> None:
    """Move the probe's sums for classes k, by the bias or else by the least change to the row."""
    network, a = lesson.network.copy(), lesson.trace().A[-2][0]
    W, b = network.layers[-1]
    if lesson.architecture.weighted[-1].biased:
        b[k] += change
    elif a.any():
        W[k] += change * a / (a @ a)
    np.clip(network.theta, -MAX_WEIGHT, MAX_WEIGHT, out=network.theta)
    lesson.change(gesture, layers=network.layers)


def move_sum(lesson: Lesson, view: View, drag: Drag) -> None:
    """Bring one class's sum to the pointer, or their mean by moving them all alike."""
    if not (has_softmax(lesson) and lesson.architecture.is_dense(len(lesson.layers) - 1)):
        raise InputError(
            "These sums do not come straight from a matrix, so they cannot be dragged."
        )
    z = _sums(lesson)
    k = slice(None) if drag.part == ALL else drag.unit_of(lesson, len(lesson.layers))
    rows, reach = _rows_and_reach(lesson, view, z)
    change = reach * np.clip((drag.point[0] - MIDDLE) / HALF, -1, 1) - np.mean(z[k])
    add_to_sum(lesson, k, change, drag.gesture)
    if drag.gesture is not None:
        view.held_scale = (drag.gesture, rows), reach


def exponential(z: float) -> str:
    """Return eᶻ as text, without computing a number that could overflow."""
    if -5 < z < 11.5:
        return format(math.exp(z), ",.0f" if z > 4.6 else ".2f" if z > -2.3 else ".3f")
    power = math.floor(z / math.log(10) + 0.02)  # The 0.02 keeps 9.6 from being written as 10.
    return f"{math.exp(z - power * math.log(10)):.0f}e{power}".replace("-", "−")


def _labels(heights: Array, *columns: tuple[float, list[str]]) -> dict[str, list[object]]:
    cells = [(x, y, t) for x, texts in columns for y, t in zip(heights, texts, strict=False)]
    return dict(zip(("x", "y", "text"), map(list, zip(*cells, strict=True)), strict=True))


def _bars(left: Array, right: Array, y: Array, height: float, **more: object) -> dict[str, object]:
    left, right, y = np.broadcast_arrays(left, right, y)
    return {"left": left, "right": right, "bottom": y - height / 2, "top": y + height / 2, **more}


def _text(colour: str, style: str = "normal") -> Labels:
    return Labels(
        text_color=colour, text_font_size="12px", text_align="right", text_font_style=style
    )


@drawing(
    "network", "probe", "data", "held_scale",
    right=Boxes(fill_color=palette.ACCENT, fill_alpha=0.12, line_color=None),
    rules=Segments(line_color=palette.RULE, line_width=1),
    headings=_text(palette.MUTED),
    sums=Boxes(fill_color=VARIES, fill_alpha=0.55, line_color=None),
    powers=Boxes(fill_color=VARIES, line_color=None),
    shares=Boxes(fill_color=VARIES, line_color=None),
    whole=Boxes(fill_color=VARIES, line_color=None),
    numbers=_text(palette.INK),
    losses=_text(palette.MUTED),
    loss=_text(palette.ACCENT, "bold"),
    handles=Dots(
        size=11, fill_color=palette.CARD, line_color=VARIES, line_width=2.5, reach=11,
        drag=move_sum, tap=select, tip="{name}: z = {z}",
    ),
    mean=Dots(
        marker="diamond", size=14, fill_color=palette.CARD, line_color=palette.INK, line_width=2,
        reach=11, drag=move_sum, tip="The mean sum. Drag it to move them all.",
    ),
)  # fmt: skip
def table(lesson: Lesson, view: View) -> Drawn:
    z, names, right = _sums(lesson), class_names(lesson), lesson.probe_class()
    rows, reach = _rows_and_reach(lesson, view, z)
    others, total = np.delete(z, rows), float(np.logaddexp.reduce(z))
    # The other classes' row has the sum whose exponential is the total of theirs.
    shown = np.append(z[rows], [np.logaddexp.reduce(others)] if len(others) else [])
    p, n = np.exp(shown - total), len(rows)
    pitch = min(1 / (len(shown) + 2.2), 0.14)
    heights = 0.5 + pitch * ((len(shown) + 1) / 2 - np.arange(len(shown) + 2))
    y, foot = heights[1:-1], heights[-1] - 0.1 * pitch
    colours = [palette.CLASSES[k % len(palette.CLASSES)] for k in rows]
    every_colour = colours + [palette.NEUTRAL] * bool(len(others))
    ends = MIDDLE + HALF * (z[rows] / reach).clip(-1, 1)
    short = [s if len(s := names[k]) <= LONGEST_NAME else s[: LONGEST_NAME - 1] + "…" for k in rows]
    losses = [number(total - z[k]) for k in rows]
    lit = [k for k in range(n) if rows[k] == right]
    edges = np.interp(np.append(0, p.cumsum()), (0, 1), SHARES)
    top, bottom = y[0] + pitch / 2, y[-1] - pitch / 2
    return {
        "right": _bars(np.array(0.005), np.array(0.995), y[lit], pitch),
        "rules": {
            "x0": [0, 0, MIDDLE], "x1": [1, 1, MIDDLE],
            "y0": [top, bottom, top], "y1": [top, bottom, bottom],
        },
        "headings": _labels(
            heights, (NAME, ["class"]), (SUM, ["sum z"]), (POWER, ["exp z"]),
            (SHARES[1] - 0.05, ["probability p"]), (LOSS, ["−ln p"]),
        ),
        "sums": _bars(np.array(MIDDLE), ends, y[:n], 0.3 * pitch, fill_color=colours),
        "powers": _bars(
            np.array(POWERS[0]), np.interp(p, (0, p.max()), POWERS), y, 0.6 * pitch,
            fill_color=every_colour,
        ),
        "shares": _bars(
            np.array(SHARES[0]), np.interp(p, (0, 1), SHARES), y, 0.6 * pitch,
            fill_color=every_colour,
        ),
        "whole": _bars(edges[:-1], edges[1:], foot, 0.6 * pitch, fill_color=every_colour),
        "numbers": _labels(
            np.append(y, foot),
            (NAME, short + [f"{len(others)} more"] * bool(len(others)) + ["total"]),
            (SUM, [number(value) for value in z[rows]]),
            (POWER, [exponential(value) for value in (*shown, total)]),
            (SHARE, [f"{share:.1%}" for share in p] + ["100%"]),
        ),
        "losses": _labels(y, (LOSS, ["" if k in lit else losses[k] for k in range(n)])),
        "loss": {"x": [LOSS] * len(lit), "y": y[lit], "text": [losses[k] for k in lit]},
        "handles": {
            "x": ends, "y": y[:n], "line_color": colours, "z": z[rows],
            "name": [names[k] for k in rows],
            "part": [str(Part(len(lesson.layers), k)) for k in rows],
        },
        "mean": {"x": [MIDDLE + HALF * (z.mean() / reach).clip(-1, 1)], "y": [foot], "part": [ALL]},
    }  # fmt: skip


def describe_softmax(lesson: Lesson, view: View) -> str:
    z, names, right = _sums(lesson), class_names(lesson), lesson.probe_class()
    losses = -log_softmax(z)
    leaders = listed(
        f"“{names[k]}” has the sum {number(z[k])} and the probability {math.exp(-losses[k]):.1%}"
        for k in losses.argsort(kind="stable")[:3]
    )
    if right is None:
        return f"{leaders}. This input has no known class."
    return (
        f"{leaders}. The right class is “{names[right]}”, so the loss is {number(losses[right])}."
    )


SOFTMAX_TABLE = Picture(
    "softmax",
    "Softmax, in full: $p = e^z / \\sum e^z$",
    (resting(table, 0.2),),
    lambda lesson, view: (0, 1, 0, 1),
    square=False,
    applies=lambda lesson, view: has_softmax(lesson),
    describe=describe_softmax,
    needs=has_softmax,
)
