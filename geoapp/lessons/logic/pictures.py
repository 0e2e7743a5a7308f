"""The rows of a truth table as the corners of a square or a cube."""

from itertools import combinations

import numpy as np

from geoapp.arrays import Array
from geoapp.data.expressions import all_rows
from geoapp.data.grid import Grid
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import select, test, turn
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import row_lines
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from .lesson import LogicLesson

SLICE = Grid(-1 / 38, 39 / 38, 20)  # Its outermost points lie on the faces of the cube.
HEIGHTS = np.linspace(0, 1, 13)


def place(view: View, points: Array) -> Array:
    """Return where inputs appear: as they are on the square, or through the camera on the cube."""
    if points.shape[-1] == 2:
        return points
    return (points - 0.5) @ shapes.camera_matrix(view.camera)[:2].T


def edges_of(n: int) -> Array:
    """Return the pairs of corners that differ in one input: shape (n_edges, 2, n)."""
    return np.array([(a, b) for a, b in combinations(all_rows(n), 2) if (a != b).sum() == 1])


EDGES = {n: edges_of(n) for n in (2, 3)}


@drawing("camera", "data", frame=Segments(line_color=palette.MUTED, line_alpha=0.6, line_width=1.2))
def outline(lesson: LogicLesson, view: View) -> Drawn:
    ends = place(view, EDGES[lesson.sizes[0]])
    return {"frame": segments(ends[:, 0], ends[:, 1])}


@drawing(
    "network",
    "camera",
    "data",
    "probe",
    here=Dots(size=42, fill_color=None, line_color=palette.INK, line_width=3),
    corners=Dots(
        marker=VARIES, fill_color=VARIES, size=VARIES, line_color=palette.CARD, line_width=1.5,
        tap=test, tip="{name}\nanswer {answer}, output {value}", reach=18,
    ),
    digits=Labels(text_color=VARIES, text_font_size="13px", text_font_style="bold"),
    wrong=Labels(
        text_color=palette.THEMES["light"]["warning"], text_font_size="20px",
        text_font_style="bold", x_offset=23, y_offset=-19,
    ),
)  # fmt: skip
def corners(lesson: LogicLesson, view: View) -> Drawn:
    X, true = lesson.data.X, lesson.data.T[:, 0] > 0.5
    seen, outputs = place(view, X), lesson.network(X)[:, 0]
    names = [
        ", ".join(
            f"{name} = {value:.0f}" for name, value in zip(lesson.notation.units[0], x, strict=True)
        )
        for x in X
    ]
    wrong = (outputs > 0.5) != true
    return {
        "here": dots(place(view, lesson.probe[None])),
        "corners": dots(
            seen,
            part=[str(row) for row in range(len(X))],
            marker=["circle" if t else "square" for t in true],
            fill_color=[palette.ONE if t else palette.TWO for t in true],
            size=np.where(true, 28, 24),
            name=names,
            answer=list(lesson.table.outputs),
            value=lesson.shown(outputs),
        ),
        "digits": dots(
            seen,
            text=list(lesson.table.outputs),
            text_color=[palette.TEXT_ON_BRIGHT if t else palette.TEXT_ON_DARK for t in true],
        ),
        "wrong": dots(seen[wrong], text=["×"] * int(wrong.sum())),
    }


@drawing("camera", "notation", names=Labels(text_color=palette.INK, text_font_size="15px"))
def cube_axes(lesson: LogicLesson, view: View) -> Drawn:
    """Draw each input's name beside the corner where it alone is 1."""
    seen = place(view, np.eye(3))
    beside = seen + 0.15 * seen / np.maximum(np.hypot(*seen.T), 1e-6)[:, None]
    return {"names": dots(beside, text=lesson.notation.units[0])}


@drawing(
    "network", "camera", surface=Paths(line_color=palette.INK, line_width=1.4, line_alpha=0.65)
)
def surface(lesson: LogicLesson, view: View) -> Drawn:
    """Draw the boundary o = ½, traced on level slices of the cube."""
    pieces = []
    for height in HEIGHTS:
        inputs = np.column_stack([SLICE.points, np.full(SLICE.n**2, height)])
        found = shapes.level_set(SLICE, lesson.network(inputs), 0.5)[0]
        pieces += [np.column_stack([found, np.full(len(found), height)]), np.full((1, 3), np.nan)]
    return {"surface": paths(place(view, np.concatenate(pieces))[None])}


def cut(w: Array, b: float) -> Array:
    """Return the polygon in which w·x + b = 0 meets the cube, as six corners in order, or none."""
    start, end = (EDGES[3] @ w + b).T
    crossed = (start > 0) != (end > 0)
    if not crossed.any():
        return np.empty((0, 3))
    t = (start[crossed] / (start[crossed] - end[crossed]))[:, None]
    points = EDGES[3][crossed, 0] * (1 - t) + EDGES[3][crossed, 1] * t
    flat = np.delete(points - points.mean(axis=0), np.abs(w).argmax(), axis=1)
    order = np.arctan2(flat[:, 1], flat[:, 0]).argsort()
    return np.asarray(points[order[np.minimum(np.arange(6), len(order) - 1)]])


@drawing(
    "network",
    "camera",
    "notation",
    plane=Areas(focus=True, fill_color=VARIES, fill_alpha=0.35, line_color=VARIES, line_width=2.5),
    planes=Paths(
        line_color=VARIES, line_width=1.3, line_alpha=0.8, line_dash=[6, 4],
        tap=select, tip="{name}", reach=5,
    ),
)  # fmt: skip
def planes(lesson: LogicLesson, view: View) -> Drawn:
    cuts = {
        j: c for j, row in enumerate(zip(*lesson.layers[0], strict=True)) if len(c := cut(*row))
    }
    if not cuts:
        return {}
    parts, colours, names = (
        [column[j] for j in cuts]
        for column in (*plane.unit_columns(lesson.sizes, 1), lesson.notation.units[1])
    )
    closed = place(view, np.array(list(cuts.values())))[:, [0, 1, 2, 3, 4, 5, 0]]
    outlines = paths(closed, part=parts, line_color=colours)
    return {"plane": outlines | {"fill_color": colours}, "planes": outlines | {"name": names}}


CORNERS = (Key("dot", "one", "true"), Key("square", "two", "false"), Key("line", "ink", "$o = ½$"))


def describe_corners(lesson: LogicLesson, view: View) -> str:
    X, true = lesson.data.X, lesson.data.T[:, 0] > 0.5
    outputs = lesson.network(X)[:, 0]
    right = (outputs > 0.5) == true
    each = " ".join(
        f"Corner {' '.join(f'{bit:.0f}' for bit in x)} should give {t:d} and gives {number(o)}."
        for x, t, o in zip(X, true.tolist(), outputs, strict=True)
    )
    inputs = listed(lesson.notation.units[0])
    return f"The inputs are {inputs}. Corners that are right: {right.sum()} of {len(X)}. {each}"


SQUARE = Picture(
    "plane",
    "The square of inputs",
    (plane.field(palette.HEAT), outline, row_lines.trail, row_lines.rows(alpha=0.9), corners),
    axes=plane.axes,
    legend=(*CORNERS, Key("heat", "ink", "1", before="0")),
    hint="Tap a corner to test it. Drag a unit's line.",
    applies=lambda lesson, view: lesson.sizes[0] == 2,
    describe=describe_corners,
)


CUBE = Picture(
    "cube",
    "The cube of inputs",
    (outline, surface, planes, cube_axes, corners),
    lambda lesson, view: (-1.04, 1.04, -1.04, 1.04),
    legend=(*CORNERS, Key("dashed", "unit", "a unit's plane")),
    hint="Drag to turn. Tap a corner to test it.",
    drag=turn,
    applies=lambda lesson, view: lesson.sizes[0] == 3,
    describe=describe_corners,
)
