"""The rows lesson's pictures: f, the best possible f*, and each unit's ridge."""

import numpy as np

from geoapp.errors import counted
from geoapp.model.reports import score_text
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Dots,
    Drawn,
    Images,
    Key,
    Paths,
    dots,
    drawing,
    paths,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import row_lines
from geoapp.plots.view import View
from geoapp.plots.wording import at_probe, listed, number, region

from .lesson import RowLesson

ALONG = np.linspace(-4.3, 4.3, 65)  # Reaches the corners of the plane.


@drawing(
    "data",
    heat=Images(cmap=palette.HEAT),
    boundary=Paths(line_color=palette.INK, line_width=2, line_dash=[2, 3]),
)
def best(lesson: RowLesson, view: View) -> Drawn:
    values = 2 * lesson.density.best - 1
    boundary = shapes.level_set(lesson.plane.grid, values, 0)
    return {"heat": plane.heat(lesson.plane.grid, values), "boundary": paths(boundary)}


@drawing(
    "network",
    "probe",
    "notation",
    profiles=Paths(line_color=VARIES, line_width=1.3, line_alpha=0.5, tap=select, tip="{name}"),
    profile=Paths(focus=True, line_color=VARIES, line_width=4),
    probe=Dots(focus=True, size=11, fill_color=palette.CARD, line_color=palette.INK, line_width=3),
)
def profiles(lesson: RowLesson, view: View) -> Drawn:
    """Draw each unit's output at distance s from the origin along wⱼ: hⱼ = tanh(|wⱼ|s + bⱼ).

    It is the same everywhere on a line across wⱼ.
    """
    (W, b), activate = lesson.layers[0], lesson.network.architecture.hidden.apply
    parts, colours = plane.unit_columns(lesson.sizes, 1)
    steepness = np.maximum(np.hypot(*W.T), 1e-12)
    heights = activate(steepness[:, None] * ALONG + b[:, None])
    curves = {
        "xs": np.tile(ALONG, (len(b), 1)),
        "ys": heights,
        "part": parts,
        "line_color": colours,
    }
    reached = W @ lesson.probe
    return {
        "profiles": curves | {"name": lesson.notation.units[1]},
        "profile": curves,
        "probe": dots(np.column_stack([reached / steepness, activate(reached + b)]), part=parts),
    }


def describe_learned(lesson: RowLesson, view: View) -> str:
    grid = lesson.plane.grid
    above = region(grid, plane.activations(lesson, grid)[-1] > 0.5)
    return (
        f"{counted(len(lesson.data.X), 'point')}, and a line for each hidden unit. "
        f"f is above a half {above}. {at_probe(lesson)}"
    )


def describe_best(lesson: RowLesson, view: View) -> str:
    above = region(lesson.plane.grid, lesson.density.best > 0.5)
    return (
        f"The best possible f is above a half {above}. "
        f"Its expected loss is {score_text('loss', lesson.density.floor)}."
    )


def describe_ridges(lesson: RowLesson, view: View) -> str:
    (W, b), names = lesson.layers[0], lesson.notation.units[1]
    ridges = listed(
        f"{name} has a steepness of {number(length)} at the distance {number(-bias / length)}"
        if length
        else f"{name} is flat"
        for name, length, bias in zip(names, np.hypot(*W.T), b, strict=True)
    )
    return f"Each unit rises through zero along its weight vector: {ridges}."


LEARNED = Picture(
    "plane",
    "What the network says: $f(x)$",
    (
        plane.field(palette.HEAT),
        plane.samples(4.5),
        row_lines.trail,
        row_lines.rows(alpha=0.5),
        plane.probe,
    ),
    axes=plane.axes,
    legend=(
        Key("dot", "one", "$t = 1$"),
        Key("triangle", "two", "$t = 0$"),
        Key("line", "ink", "$f = ½$"),
        Key("heat", "ink", "1", before="0"),
    ),
    hint="Drag the probe $x$, a unit's line, or its arrow.",
    drag=plane.use_brush,
    upper=plane.UPPER,
    describe=describe_learned,
)


BEST = Picture(
    "best",
    "Best possible: $f^*$",
    (best,),
    axes=plane.axes,
    legend=(Key("dotted", "ink", "$f^* = ½$"), Key("heat", "ink", "1", before="0")),
    hint="$f^* = p/(p + u)$: no network can expect to do better.",
    describe=describe_best,
)


RIDGES = Picture(
    "ridges",
    "Each unit's ridge: $h_j$",
    (resting(profiles, BLINK),),
    lambda lesson, view: (ALONG[0], ALONG[-1], -1.1, 1.1),
    axes=lambda lesson, view: ("distance", ""),
    square=False,
    legend=(Key("ring", "ink", "$x$ on a tapped unit"),),
    hint="Along $w_j$. Across it, $h_j$ is constant.",
    describe=describe_ridges,
)
