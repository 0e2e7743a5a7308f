"""The lab's diagram: each unit is a small picture of what it computes over the plane."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.analysis.arithmetic import dropout_gates, shown_example
from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.plots import network, palette, plane
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Boxes,
    Drawn,
    Images,
    Key,
    Labels,
    Segments,
    dots,
    drawing,
    resting,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.diagram.arithmetic_overlay import walk
from geoapp.plots.pictures.diagram.edges import edges
from geoapp.plots.pictures.diagram.layout import Plan
from geoapp.plots.view import View

from .lesson import LabLesson
from .sets import REACH

TOP, BOTTOM, MARGIN = 0.985, 0.015, 0.22
MOST_ROWS = 12  # A wider hidden layer is folded into several files.
MOST_NAMED = 16  # So are more inputs than this, which leaves no room for their names.
MOST_OUTPUTS = 32  # The same for outputs.
SHORT, LONG = 6, 20  # Characters: in a name that fits the margin, and in one that fits at all.
ROOMY = 0.075  # Smaller thumbnails are coarser, and leave out the bias dots.
TINY = 0.04  # Around smaller ones, a frame of the usual width would hide the picture.
PITCH = 4 / 3  # From one thumbnail to the next, in sides.

COARSE, FINE = (Grid(-REACH, REACH, n) for n in (12, 24))


def shades(lesson: LabLesson, layer: int, values: Array) -> Array:
    """Return a layer's values in the range −1 to 1. A unit that goes beyond is scaled to fit."""
    if layer == len(lesson.sizes) - 1:
        return lesson.data.to_colour.apply(values)
    return values / np.maximum(np.abs(values).max(axis=0), 1)


class Tiling(NamedTuple):
    width: int  # Of the diagram, which is 1 high and keeps its shape.
    side: float
    files: list[tuple[int, range, float, float]]  # Layer, units, left edge, top edge.
    xs: list[float]  # The middle of each layer.


@lru_cache(maxsize=32)
def tiling(sizes: tuple[int, ...]) -> Tiling:
    tall = round(0.9 * math.sqrt(sum(sizes)))  # Very many units fill the height before the width.
    most = (max(MOST_NAMED, tall), *[max(MOST_ROWS, tall)] * (len(sizes) - 2), MOST_OUTPUTS)
    n_files = [math.ceil(n / rows) for n, rows in zip(sizes, most, strict=True)]
    heights = [math.ceil(n / k) for n, k in zip(sizes, n_files, strict=True)]
    width = 2 if len(sizes) <= 5 else 3 if len(sizes) <= 7 else 4
    room = width - 2 * MARGIN
    apart = room / (len(sizes) - 1)
    side = min(
        0.16,
        (TOP - BOTTOM) / max(heights) / PITCH,
        0.66 * apart if max(n_files) == 1 else 0.6 * room / sum(n_files),
    )
    # The gaps between the layers are equal, however many files each has.
    spans = side * (1.1 * np.array(n_files) - 0.1)
    gap = (room - spans.sum()) / (len(sizes) - 1)
    xs = (MARGIN + np.cumsum(spans + gap) - gap - spans / 2).tolist()
    files = [
        (
            layer,
            range(k * height, min((k + 1) * height, n)),
            x + side * (1.1 * (k - count / 2) + 0.05),
            (TOP + BOTTOM + side * (PITCH * (height - 1) + 1)) / 2,
        )
        for layer, (x, n, count, height) in enumerate(zip(xs, sizes, n_files, heights, strict=True))
        for k in range(count)
    ]
    return Tiling(width, side, files, xs)


def sides(lesson: LabLesson) -> tuple[float, float]:
    """Return the diagram's left and right. A table's long names get more room on both sides."""
    inputs, *_, outputs = lesson.notation.units
    names = (*outputs, *(inputs if len(inputs) <= MOST_NAMED else ()))
    more = 0.5 if lesson.table and max(map(len, names)) > SHORT else 0
    return -more, tiling(lesson.sizes).width + more


@lru_cache(maxsize=32)
def plan(sizes: tuple[int, ...]) -> Plan:
    _, side, files, _ = tiling(sizes)
    centres = [
        (left + side / 2, top - side * (PITCH * row + 0.5))
        for _, units, left, top in files
        for row in range(len(units))
    ]
    return Plan(sizes, np.array(centres), np.full((len(centres), 2), side / 2))


@drawing("network", "data", "probe", "plot", tiles=Images(cmap=palette.THUMBNAILS))
def tiles(lesson: LabLesson, view: View) -> Drawn:
    """Draw the units' thumbnails, one image for each column, as images cost the browser time."""
    _, side, files, _ = tiling(lesson.sizes)
    grid = FINE if side > ROOMY else COARSE
    size, height = grid.n, max(len(units) for _, units, _, _ in files)
    layers = plane.activations(lesson, grid)
    small = [palette.levels(shades(lesson, k, values)) for k, values in enumerate(layers)]
    images = np.full((len(files), height, round(PITCH * size), size), palette.CLEAR, np.uint8)
    for image, (layer, units, _, _) in zip(images, files, strict=True):
        # An image's rows run upwards, and the first unit is at the top.
        image[::-1][: len(units), -size:] = small[layer].T[units].reshape(-1, size, size)
    tall = side * PITCH * height
    return {
        "tiles": {
            "image": images.reshape(len(files), -1, size),
            "x": [left for _, _, left, _ in files],
            "y": [top - tall for _, _, _, top in files],
            "dw": [side] * len(files),
            "dh": [tall] * len(files),
        }
    }


@drawing(
    "notation",
    "off",
    frames=Boxes(
        fill_color=palette.NEUTRAL,
        fill_alpha=VARIES,
        line_color=VARIES,
        line_width=VARIES,
        border_radius=2,
    ),
    input_names=Labels(text_color=palette.INK, text_font_size=VARIES, text_align="right"),
    output_names=Labels(text_color=palette.INK, text_font_size=VARIES, text_align="left"),
)
def frames(lesson: LabLesson, view: View) -> Drawn:
    sizes, names, where = lesson.sizes, lesson.notation.units, plan(lesson.sizes)
    side, off = tiling(sizes).side, np.zeros(sum(sizes))
    for k, j in lesson.network.architecture.off:
        off[sum(sizes[: k + 1]) + j] = 0.85
    drawn = {
        "frames": where.boxes
        | {
            "fill_alpha": off,
            "line_color": network.unit_colours(sizes),
            "line_width": np.full(len(off), 2.5 if side > ROOMY else 1.5 if side > TINY else 0.6),
        }
    }
    if sizes[0] <= MOST_NAMED:  # Otherwise hovering gives them.
        drawn["input_names"] = _beside(where.centres[: sizes[0]], -side / 2 - 0.015, names[0])
    if sizes[-1] <= MOST_OUTPUTS:
        drawn["output_names"] = _beside(where.centres[-sizes[-1] :], side / 2 + 0.015, names[-1])
    return drawn


def _beside(centres: Array, shift: float, names: tuple[str, ...]) -> dict[str, object]:
    """Return labels for units, shifted to one side of their centres.

    A long name loses its middle, since those of one column's categories differ at the end.
    """
    head, tail = LONG // 2, (LONG - 1) // 2
    short = [name if len(name) <= LONG else f"{name[:head]}…{name[-tail:]}" for name in names]
    size = "15px" if max(map(len, short)) <= SHORT and len(names) <= 8 else "11px"
    size = size if len(names) <= MOST_NAMED else "9px"
    return dots(centres + np.array([shift, 0]), text=short, text_font_size=[size] * len(short))


@drawing("network", "probe", "data", **network.unit_marks(radius=5, dot=8))
def details(lesson: LabLesson, view: View) -> Drawn:
    drawn = network.unit_details(lesson, plan(lesson.sizes), corner=(-1, 1))
    return drawn if tiling(lesson.sizes).side > ROOMY else drawn | {"biases": {"x": []}}


@drawing(
    "network",
    "data",
    "probe",
    "batch_size",
    "shuffle",
    dropped=Boxes(fill_color=palette.CARD, fill_alpha=0.8, line_color=None),
    crosses=Segments(line_color=palette.INK, line_width=1.5),
)
def dropped(lesson: LabLesson, view: View) -> Drawn:
    """Cross out the units that the next step drops for one of its points."""
    if not (lesson.dropout and len(lesson.data.X)):
        return {}
    where = plan(lesson.sizes)
    units = np.flatnonzero(np.concatenate(dropout_gates(lesson, shown_example(lesson))) == 0)
    centres, halves = where.centres[units], 0.6 * where.halves[units]
    arms = np.vstack([halves, halves * [1, -1]])
    middles = np.vstack([centres, centres])
    return {
        "dropped": {side: column[units] for side, column in where.boxes.items()},
        "crosses": segments(middles - arms, middles + arms),
    }


DIAGRAM = Picture(
    "network",
    "Network",
    (
        resting(edges(plan)),
        resting(tiles, BLINK),
        frames,
        resting(dropped, BLINK),
        resting(details),
        walk(plan),
    ),
    upper=(*tiles.marks, *frames.marks, *dropped.marks, *details.marks, "deltas"),
    extent=lambda lesson, view: (*sides(lesson), 0, 1),
    square=False,
    captioned=True,
    legend=(*network.SIGNS, Key("heat", "ink", "high", before="low")),
    describe=network.describe_network,
)
