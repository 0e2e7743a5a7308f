"""The main picture: the target, the points and the fit, over what each unit adds to it."""

from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.lessons.curves.freehand import HIGHEST
from geoapp.model.editing.parts import Part
from geoapp.plots import palette
from geoapp.plots.gestures import Drag, select
from geoapp.plots.marks import (
    VARIES,
    Dots,
    Drawn,
    Key,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from . import units
from .lesson import CurveLesson
from .pieces import pieces
from .targets import GRID

SIDE, TOP = 1.06, 1.7
CORNER = np.array([1.03, HIGHEST])  # Handles stay within this of the middle.
FEW = 8  # With more units than this, only the selected one has a tip to drag.
PEN = 0  # The brush that draws the target.
TARGET: dict[str, Any] = {
    "line_color": palette.ONE,
    "line_alpha": 0.5,
    "line_join": "round",
    "line_cap": "round",
}

OVER_CURVES: dict[str, Any] = {
    "text_font_size": "13px",
    "background_fill_color": palette.CARD,
    "background_fill_alpha": 0.9,
}


def near(y: Array) -> Array:
    """Return heights clipped to ±50, since a canvas is slow to draw lines far beyond its edge."""
    return y.clip(-50, 50)


def hidden_units(lesson: CurveLesson, layer: int) -> tuple[list[str], list[str]]:
    """Return the `part` strings and the colours of one layer's units."""
    parts = [Part(layer, unit) for unit in range(lesson.sizes[layer])]
    return list(map(str, parts)), [palette.unit_colour(part, lesson.sizes) for part in parts]


def where_drawn(lesson: CurveLesson) -> Array:
    """Return the x at which the curves are computed. Straight pieces need only their ends."""
    if lesson.is_piecewise and (knots := pieces(lesson.network)[-2].knots)[-1] == 1:
        return knots
    return GRID


def has_pen(lesson: CurveLesson, view: View) -> bool:
    return view.brush == PEN and not lesson.rules  # Goals are about the exercise's own target.


def use_tool(lesson: CurveLesson, view: View, drag: Drag) -> None:
    if has_pen(lesson, view):
        lesson.draw(drag.point - drag.step * [2 * SIDE, 2 * TOP], drag.point, drag.gesture)
    elif "arithmetic" in view.shown:  # It needs a target, so the probe snaps to a point.
        lesson.test(np.abs(lesson.data.X - drag.point[0]).argmin())
    else:
        lesson.probe = drag.point[:1].clip(-1, 1)


def move_point(lesson: CurveLesson, view: View, drag: Drag) -> None:
    lesson.move_point(drag.part, drag.point, drag.gesture)


def move_kink(lesson: CurveLesson, view: View, drag: Drag) -> None:
    unit = drag.unit_of(lesson, 1)
    layers = units.with_kink(lesson.network, unit, drag.point[0])
    lesson.change(drag.gesture, layers=layers, selection=Part(1, unit))


def move_tip(lesson: CurveLesson, view: View, drag: Drag) -> None:
    depth, to = len(lesson.hidden), drag.point.clip(-CORNER, CORNER)
    unit = drag.unit_of(lesson, depth)
    if depth == 1:
        layers = units.with_tip(lesson.network, lesson.activation, unit, to)
    else:
        layers = units.with_peak(lesson.network, unit, to[1])
    lesson.change(drag.gesture, layers=layers, selection=Part(depth, unit))


@drawing(
    "data",
    zero=Segments(line_color=palette.MUTED, line_alpha=0.5),
    target=Paths(line_width=8, **TARGET),
)
def target(lesson: CurveLesson, view: View) -> Drawn:
    return {
        "zero": {"x0": [-SIDE], "y0": [0], "x1": [SIDE], "y1": [0]},
        "target": {"xs": GRID[None], "ys": lesson.source.target(GRID)[None]},
    }


@drawing(
    "data",
    "exercise",
    points=Dots(size=VARIES, fill_color=palette.TWO, line_color=palette.CARD),
    grips=Dots(drawn=False, drag=move_point, tip="({x}, {y})", reach=8),
)
def points(lesson: CurveLesson, view: View) -> Drawn:
    n, places = len(lesson.data.X), np.hstack([lesson.data.X, lesson.data.T])
    sizes = np.full(n, 10.0 if n <= 40 else 6.0)
    grips = {} if lesson.rules else {"grips": dots(places, part=[str(k) for k in range(n)])}
    return {"points": dots(places, size=sizes), **grips}


@drawing(
    "network",
    lit_share=Paths(focus=True, line_color=VARIES, line_width=8, line_alpha=0.3),
    shares=Paths(line_color=VARIES, line_width=VARIES, line_alpha=VARIES, line_join="round"),
    fit=Paths(line_color=palette.INK, line_width=3, line_join="round", line_cap="round"),
    count=Labels(text_color=palette.INK, **OVER_CURVES),
)
def curves(lesson: CurveLesson, view: View) -> Drawn:
    x, (parts, colours) = where_drawn(lesson), hidden_units(lesson, len(lesson.hidden))
    shares, n = units.shares(lesson.network, x), len(parts)
    every = 2 if x is GRID and n > 4 * FEW else 1
    ys = near(shares[:, ::every])
    own = {"xs": np.broadcast_to(x[::every], ys.shape), "ys": ys, "line_color": colours}
    width, alpha = (1.8, 0.85) if n <= FEW else (1.0, 0.45)
    drawn: Drawn = {
        "lit_share": own | {"part": parts},
        "shares": own | {"line_width": np.full(n, width), "line_alpha": np.full(n, alpha)},
        "fit": {"xs": x[None], "ys": near(shares.sum(axis=0) + lesson.layers[-1].b)[None]},
    }
    if lesson.is_piecewise:
        drawn["count"] = {"x": [0], "y": [1.6], "text": [f"f has {pieces(lesson.network)[-1]}"]}
    return drawn


@drawing(
    "network",
    "selection",
    risers=Segments(line_color=VARIES, line_alpha=0.7, line_dash=[2, 3]),
    tips=Dots(
        size=16, marker="diamond", fill_color=VARIES, line_color=palette.CARD,
        tap=select, drag=move_tip, tip="{name}: its slope or height", reach=10,
    ),
    kinks=Dots(
        size=VARIES, fill_color=palette.CARD, line_color=VARIES, line_width=2.5,
        tap=select, drag=move_kink, tip="{name}: its kink or middle", reach=10,
    ),
)  # fmt: skip
def handles(lesson: CurveLesson, view: View) -> Drawn:
    network, depth, names = lesson.network, len(lesson.hidden), lesson.notation.units
    if depth == 1:
        kinks, tips = units.arms(network, lesson.activation)
        tips = _drawn_in(kinks.clip(-CORNER, CORNER), tips)
    else:
        kinks, tips = np.outer(units.kinks(network), [1, 0]), units.peaks(network)
    (parts, colours), (last_parts, last_colours) = (hidden_units(lesson, k) for k in (1, depth))
    held, is_few, chosen = kinks.clip(-CORNER, CORNER), len(kinks) <= FEW, str(lesson.selection)
    rows = [k for k, part in enumerate(last_parts) if len(tips) <= FEW or part == chosen]
    drawn = {
        "kinks": dots(
            held, part=parts, name=names[1], line_color=colours,
            size=np.full(len(held), 12.0 if is_few else 7.0),
        ),
        "tips": dots(
            tips[rows].clip(-CORNER, CORNER), part=[last_parts[k] for k in rows],
            name=[names[depth][k] for k in rows], fill_color=[last_colours[k] for k in rows],
        ),
    }  # fmt: skip
    if is_few and lesson.is_piecewise:
        on_fit = np.column_stack([held[:, 0], near(network(held[:, :1]))])
        ends = np.where(np.abs(held[:, :1]) <= 1, on_fit, held)
        drawn["risers"] = segments(held, ends, line_color=colours)
    return drawn


def _drawn_in(kinks: Array, tips: Array) -> Array:
    """Return the tips, with any that is out of view brought back along its ramp.

    Where the kink is itself at the edge, the tip stands beside it.
    """
    arms = tips - kinks
    room = (CORNER - np.sign(arms) * kinks) / np.maximum(np.abs(arms), 1e-12)
    share = room.min(axis=1, keepdims=True)
    return np.where(share > 0, kinks + arms * share.clip(0, 1), 0.94 * kinks)


@drawing(
    "network",
    "probe",
    "shown",
    probe=Dots(size=9, fill_color=palette.CARD, line_color=palette.INK, line_width=2.5),
)
def probe(lesson: CurveLesson, view: View) -> Drawn:
    """Draw the input that the diagram follows, at the height of its output."""
    if "network" not in view.shown and "arithmetic" not in view.shown:
        return {}
    return {"probe": {"x": lesson.probe, "y": near(lesson.trace().A[-1][0])}}


def describe_fit(lesson: CurveLesson, view: View) -> str:
    x = np.linspace(-1, 1, 5)
    fit, wanted = (
        listed(map(number, y)) for y in (lesson.network(x[:, None])[:, 0], lesson.source.target(x))
    )
    gaps = np.abs(lesson.network(GRID[:, None])[:, 0] - lesson.source.target(GRID))
    count = f" f has {pieces(lesson.network)[-1]}." if lesson.is_piecewise else ""
    return (
        f"A curve f among {counted(len(lesson.data.X), 'point')}. At five even steps from −1 to 1,"
        f" f is {fit}, where the target is {wanted}. They are furthest apart, by "
        f"{number(gaps.max())}, at x = {number(GRID[gaps.argmax()])}.{count}"
    )


FIT = Picture(
    "plane",
    r"The fit: $f(x) = \sum_j v_j \unit{h_j(x)} + c$",
    (target, curves, probe, points, handles),
    lambda lesson, view: (-SIDE, SIDE, -TOP, TOP),
    axes=lambda lesson, view: ("x", ""),
    square=False,
    legend=(
        Key("thick", "one", "target"),
        Key("dot", "two", "points"),
        Key("line", "ink", "$f$"),
        Key("thin", "unit", "$v_j h_j$"),
    ),
    captioned=True,
    drag=use_tool,
    describe=describe_fit,
)
