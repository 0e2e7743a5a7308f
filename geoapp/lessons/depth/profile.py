"""The main picture: the size of the activations and of the δs, layer by layer."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.editing.parts import Part
from geoapp.model.reports import power_of_ten, scientific
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Boxes,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Key,
    Labels,
    Paths,
    Segments,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

from .lesson import DepthLesson

LEFT, RIGHT = 0.115, 0.97  # Of the plots, in a picture of size 1.
HALF_HEIGHT, FOOT = 0.185, 0.03
REACHES = (3, 6, 9, 15, 30, 60, 90, 150)  # Powers of ten on either side of 1.


class Plot(NamedTuple):
    """One of the picture's two plots, which share the axis of depth."""

    name: str  # Also that of its sizes in `Signals`.
    title: str
    colour: str
    middle: float  # The height of the size 1.
    first: int  # The first layer that it shows, and its place in the theory's pair.
    least_reach: int  # The δs shrink as the network learns, so their axis leaves room for that.


FORWARD = Plot("forward", "Activations go forward →", palette.UNITS[2], 0.745, 0, 3)
BACKWARD = Plot("backward", "← δs come back", palette.ACCENT, 0.265, 1, 6)
PLOTS = FORWARD, BACKWARD


def chosen_layer(lesson: DepthLesson) -> int:
    """Return the layer that holds the selection, or else the last hidden one."""
    part = lesson.selection
    return lesson.design.layer_at(part.layer) if part and part.layer else lesson.depth


def is_upright(view: View) -> bool:
    """Return whether a picture shares the screen with others, and so has a card that is tall."""
    return len({"plane", "clouds", "layer", "answer"}.intersection(view.cards or ())) > 1


def first_units(lesson: DepthLesson) -> list[str]:
    """Return what a tap on each layer selects, from the inputs to the output."""
    places = map(lesson.design.place_of, range(1, lesson.depth + 2))
    return [str(Part(place, 0)) for place in (0, *places)]


def _across(depth: int) -> Array:
    """Return the place of each layer, from the inputs to the output, which stands a bit apart."""
    last = RIGHT - max((RIGHT - LEFT) / (depth + 1), 0.055)
    return np.append(np.linspace(LEFT, last, depth + 1), RIGHT)


def _columns(depth: int) -> Columns:
    x = _across(depth)
    edges = np.concatenate([[LEFT - 0.025], (x[1:] + x[:-1]) / 2, [1]])
    top = np.full(len(x), FORWARD.middle + HALF_HEIGHT)
    return {"left": edges[:-1], "right": edges[1:], "bottom": 0 * top + 2 * FOOT, "top": top}


def _reach(lesson: DepthLesson, plot: Plot) -> int:
    """Return how many powers of ten an axis spans each way. Coarse steps keep it mostly still."""
    sizes = np.append(getattr(lesson.signals, plot.name), lesson.theory[plot.first])
    needed = max(
        np.abs(np.log10(sizes[sizes > 0])).max(initial=0), lesson.depth / 6, plot.least_reach
    )
    return next((reach for reach in REACHES if reach >= needed), REACHES[-1])


def _heights(lesson: DepthLesson, plot: Plot, sizes: Array) -> Array:
    """Return where sizes are drawn. A size of 0 has no logarithm, and lies at the bottom."""
    reach = _reach(lesson, plot)
    exponents = np.log10(sizes.clip(10.0**-reach, 10.0**reach))
    return np.asarray(plot.middle + HALF_HEIGHT * exponents / reach)


@drawing(
    "network", "selection",
    chosen=Boxes(fill_color=palette.MUTED, fill_alpha=0.12, line_alpha=0),
    grid=Segments(line_color=VARIES, line_width=1),
    powers=Labels(text_color=palette.MUTED, text_font_size="12px", text_align="right", x_offset=-9),
    numbers=Labels(text_color=palette.INK, text_font_size="13px"),
    titles=Labels(
        text_color=palette.INK, text_font_size="14px", text_font_style="bold", text_align="left"
    ),
    theory=Paths(line_color=palette.INK, line_width=1.5, line_dash=[5, 4]),
)  # fmt: skip
def axes(lesson: DepthLesson, view: View) -> Drawn:
    depth, x, thirds = lesson.depth, _across(lesson.depth), np.arange(-3, 4)
    exponents = np.concatenate([thirds * _reach(lesson, plot) // 3 for plot in PLOTS])
    levels = np.concatenate([plot.middle + HALF_HEIGHT * thirds / 3 for plot in PLOTS])
    every = 1 if depth <= 12 else 5 if depth <= 30 else 10
    numbered, edge = range(every, depth + 1, every), np.ones(len(levels))
    predicted = [each for each in zip(PLOTS, lesson.theory, strict=True) if len(each[1])]
    chosen = chosen_layer(lesson)
    band = min((x[1] - x[0]) / 2, 0.02)
    return {
        "chosen": {
            "left": [x[chosen] - band] * 2,
            "right": [x[chosen] + band] * 2,
            "bottom": [plot.middle - HALF_HEIGHT for plot in PLOTS],
            "top": [plot.middle + HALF_HEIGHT for plot in PLOTS],
        },
        "grid": {
            "x0": LEFT * edge, "x1": RIGHT * edge, "y0": levels, "y1": levels,
            "line_color": [palette.RULE if each else palette.MUTED for each in exponents],
        },
        "powers": {"x": LEFT * edge, "y": levels, "text": [*map(power_of_ten, exponents)]},
        "numbers": {
            "x": np.append(LEFT / 2.6, x[[0, *numbered, -1]]),
            "y": np.full(len(numbered) + 3, FOOT),
            "text": ["layer", "x", *map(str, numbered), "y"],
        },
        "titles": {
            "x": [0.01] * 2,
            "y": [plot.middle + HALF_HEIGHT + 0.045 for plot in PLOTS],
            "text": [plot.title for plot in PLOTS],
        },
        "theory": {
            "xs": np.array([x[plot.first :][: depth + 1] for plot, _ in predicted]),
            "ys": np.array([_heights(lesson, plot, sizes) for plot, sizes in predicted]),
        },
    }  # fmt: skip


def measured(plot: Plot) -> Drawing:
    """Return the drawing of one plot's measured sizes."""
    marks = {
        f"{plot.name}_tint": Areas(fill_color=plot.colour, fill_alpha=0.1, line_alpha=0),
        plot.name: Paths(line_color=plot.colour, line_width=2.5, line_join="round"),
        f"{plot.name}_dots": Dots(size=VARIES, fill_color=plot.colour, line_alpha=0),
    }

    @drawing("network", **marks)
    def draw(lesson: DepthLesson, view: View) -> Drawn:
        x = _across(lesson.depth)[plot.first :][: lesson.depth + 1]
        y = _heights(lesson, plot, getattr(lesson.signals, plot.name))
        tint = np.append(x, x[[-1, 0]]), np.append(y, [plot.middle] * 2)
        size = np.full(len(x), np.interp(lesson.depth, [8, 40], [9, 4.5]))
        columns = (
            {"xs": tint[0][None], "ys": tint[1][None]},
            {"xs": x[None], "ys": y[None]},
            {"x": x, "y": y, "size": size},
        )
        return dict(zip(marks, columns, strict=True))

    return draw


@drawing(
    "network",
    ends=Labels(text_color=palette.INK, text_font_size="13px", text_align="right"),
    layers=Boxes(drawn=False, tap=select, tip="{name}", reach=0),
)
def readings(lesson: DepthLesson, view: View) -> Drawn:
    signals, depth = lesson.signals, lesson.depth
    forward, backward = ([*map(scientific, sizes)] for sizes in (signals.forward, signals.backward))
    hidden = zip(range(1, depth + 1), forward[1:], backward, strict=False)
    tips = [f"Layer {layer}\nactivations: {a}\nδs: {delta}" for layer, a, delta in hidden]
    return {
        "ends": {
            "x": [RIGHT] * 2,
            "y": [plot.middle + HALF_HEIGHT + 0.045 for plot in PLOTS],
            "text": [f"{forward[-1]} in layer {depth}", f"{backward[0]} in layer 1"],
        },
        "layers": _columns(depth)
        | {
            "part": first_units(lesson),
            "name": [f"The inputs\nsize: {forward[0]}", *tips, f"The output\nδ: {backward[-1]}"],
        },
    }


def _spoken(size: float) -> str:
    """Return a size with its decimals, by which a marked question knows to withhold it."""
    return f"{size:.3f}" if 0.01 <= size < 1000 or not size else f"{size:.1e}"


def describe(lesson: DepthLesson, view: View) -> str:
    forward, backward = lesson.signals.forward, lesson.signals.backward
    return (
        f"Through {counted(lesson.depth, 'layer')}, the size of the activations goes from "
        f"{_spoken(forward[0])} at the inputs to {_spoken(forward[-1])}. For the starting weights, "
        f"the theory gives {_spoken(lesson.theory[0][-1])}. Coming back, the size of the δs goes "
        f"from {_spoken(backward[-1])} at the output to {_spoken(backward[0])} in the first layer."
    )


PROFILE = Picture(
    "plane",
    "The size of the signal in each layer",
    (axes, *map(measured, PLOTS), resting(readings)),
    lambda lesson, view: (0, 1, 0, 1),
    square=False,
    legend=(Key("dashed", "ink", "theory, for the starting weights"),),
    hint="Point at a layer for its sizes. Tap it to look inside.",
    upper=tuple(plot.name + mark for plot in PLOTS for mark in ("_tint", "", "_dots")),
    describe=describe,
)
