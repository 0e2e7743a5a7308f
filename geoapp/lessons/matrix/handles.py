"""Two ways to hold one matrix: by its rows in the input plane, and its columns in the output."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing import lines
from geoapp.model.editing.notation import subscript
from geoapp.nn.network import Layer
from geoapp.plots import framing, palette, shapes
from geoapp.plots.gestures import Drag, OnDrag, select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.pictures.vector_sum import COLUMN_TIP, last_units
from geoapp.plots.plane import unit_columns
from geoapp.plots.view import View

from .figures import FAR, FRAMED, INPUTS, Window, directions, names, outputs
from .lesson import MatrixLesson
from .maps import LEFT, morphed, product

SNAP = 0.07  # A few pixels.
NEAREST = 0.2  # A level line through the origin would need an endless row.
FARTHEST = 5.0  # A short row has its line beyond the picture, where the pointer may take it.
LEVELS = np.array([-4, -3, -2, -1, 0, 2, 3, 4])


def grip(drag: OnDrag, tip: str, **more: Any) -> Dots:
    style = {"size": 20, "fill_color": VARIES, "fill_alpha": 0.22, "line_color": VARIES, **more}
    return Dots(line_width=1.5, drag=drag, tip=tip, reach=15, **style)


def _rounded(vector: Array, snap: float = SNAP) -> Array:
    """Return the vector, snapped to whole and half numbers if it is within `snap` of them."""
    nearest = (2 * vector).round() / 2 + 0.0
    return nearest if np.hypot(*(nearest - vector)) <= snap else vector


def _still_window(lesson: MatrixLesson, view: View, drag: Drag) -> Window:
    window = outputs(lesson, view)
    framing.hold(view, drag.gesture, window.scale)
    return window


def move_column(lesson: MatrixLesson, view: View, drag: Drag) -> None:
    column = drag.unit_of(lesson, len(lesson.layers) - 1)
    window = _still_window(lesson, view, drag)
    point, snap = drag.point.clip(-window.room, window.room), SNAP * window.scale
    tip = _rounded(point - lesson.layers[-1].b, snap)
    lines.move_column(lesson, column, tip, snap, drag.gesture)
    lesson.change(blend=1)  # Or the tip would not be under the pointer.


def move_origin(lesson: MatrixLesson, view: View, drag: Drag) -> None:
    layers, window = lesson.network.copy().layers, _still_window(lesson, view, drag)
    layers[-1].b[:] = _rounded(drag.point.clip(-window.room, window.room), SNAP * window.scale)
    lesson.change(drag.gesture, layers=layers, blend=1)


def turn_row(lesson: MatrixLesson, view: View, drag: Drag) -> None:
    """Set a row w so that its line w·x = 1 is nearest the origin at the pointer p.

    That point is p = w/|w|², and so w = p/|p|².
    """
    point = drag.point.clip(-FARTHEST, FARTHEST)
    _set_row(lesson, drag, directions(point[None])[0] / max(np.hypot(*point), NEAREST))


def slide_row(lesson: MatrixLesson, view: View, drag: Drag) -> None:
    normal = directions(lesson.layers[0].W)[drag.unit_of(lesson, 1)]
    distance = normal @ drag.point.clip(-FARTHEST, FARTHEST)
    _set_row(lesson, drag, normal / np.copysign(max(abs(distance), NEAREST), distance), snaps=False)


def _set_row(lesson: MatrixLesson, drag: Drag, w: Array, snaps: bool = True) -> None:
    unit, layers = drag.unit_of(lesson, 1), lesson.network.copy().layers
    W = layers[0].W
    W[unit] = lines.snapped(_rounded(w), W[[1 - unit]], SNAP) if snaps else w
    lesson.change(drag.gesture, layers=layers, selection=(1, unit), blend=1)


@drawing(
    *FRAMED,
    products=Areas(fill_color=palette.MUTED, line_color=None),
    product_names=names(palette.MUTED, 13),
    columns=Areas(fill_color=VARIES, line_color=None),
    column_names=names(VARIES, 16),
    origin=grip(move_origin, "bias = ({u}, {v})", marker="square", size=16),
    origin_name=names(x_offset=-17, y_offset=15, size=16),
    lit_tips=Dots(focus=True, size=30, fill_color=VARIES, fill_alpha=0.25, line_color=None),
    tips=grip(move_column, COLUMN_TIP, tap=select),
)  # fmt: skip
def columns(lesson: MatrixLesson, view: View) -> Drawn:
    """Draw the last matrix's columns, as arrows that start at its bias."""
    network, (parts, colours) = morphed(lesson.network, lesson.blend), last_units(lesson)
    (W, b), notation, window = network.layers[-1], lesson.notation, outputs(lesson, view)
    held, tints = window.held(b + W.T), {"fill_color": colours, "line_color": colours}
    grips = dots(held, part=parts, name=notation.units[-2], u=W[0], v=W[1], **tints)
    matrix = notation.matrices[-1] * bool(lesson.blend)
    drawn = {
        "columns": paths(shapes.arrows(b, b + W.T, 0.024 * window.scale), fill_color=colours),
        "column_names": dots(_beside(window, held, W), text=_images(matrix), text_color=colours),
        "lit_tips": grips,
        "tips": grips,
    }
    if lesson.bias:
        grey = {name: [palette.NEUTRAL] for name in tints}
        drawn["origin"] = dots(window.held(b[None]), part=["bias"], u=b[:1], v=b[1:], **grey)
        drawn["origin_name"] = dots(window.held(b[None]), text=notation.biases[-1:])
    if lesson.second_layer and lesson.is_straight:
        M, c = product(network)
        drawn["products"] = paths(shapes.arrows(c, c + M.T, 0.013 * window.scale))
        if lesson.blend == 1:
            drawn["product_names"] = dots(_beside(window, c + M.T, M), text=_images("W₂W₁"))
    return drawn


def _images(matrix: str) -> list[str]:
    return [f"{matrix}e{subscript(k)}" for k in (1, 2)]


def _beside(window: Window, tips: Array, W: Array) -> Array:
    """Return places for the columns' names: past their tips, and away from each other."""
    ahead = directions(W.T)
    aside = ahead @ LEFT * np.array([[-1], [1]]) * (1 if np.linalg.det(W) > -1e-9 else -1)
    return window.beside(tips, (0.22 * ahead + 0.27 * aside) * [1.4, 1], 0.35)


def _feet(W: Array) -> Array:
    """Return where each row's line is nearest the origin. A zero row's is far out of sight."""
    return np.asarray(directions(W) / np.maximum(np.hypot(*W.T), 0.05)[:, None])


@drawing(
    "network",
    "show_rows",
    levels=Segments(focus=True, line_color=VARIES, line_width=1.3, line_alpha=0.8),
    lines=Segments(line_color=VARIES, line_width=2.4, tap=select, drag=slide_row),
)
def row_lines(lesson: MatrixLesson, view: View) -> Drawn:
    """Draw each row w of the first matrix as the line w·x = 1, and more levels if selected."""
    if not lesson.show_rows:
        return {}
    feet, (parts, colours) = _feet(lesson.layers[0].W), unit_columns(lesson.sizes, 1)
    half, n = 2 * INPUTS.reach * directions(feet) @ LEFT, len(LEVELS)
    others, halves = (LEVELS[:, None, None] * feet).reshape(-1, 2), np.tile(half, (n, 1))
    return {
        "levels": segments(
            others - halves, others + halves, part=parts * n, line_color=colours * n
        ),
        "lines": segments(feet - half, feet + half, part=parts, line_color=colours),
    }


@drawing(
    "network",
    "show_rows",
    row_names=names(VARIES, 13),
    feet=grip(turn_row, "row of {name} = ({u}, {v})", tap=select, size=15),
)
def row_grips(lesson: MatrixLesson, view: View) -> Drawn:
    if not lesson.show_rows:
        return {}
    W, (parts, colours) = lesson.layers[0].W, unit_columns(lesson.sizes, 1)
    normals, feet, units = directions(W), INPUTS.held(_feet(W)), lesson.notation.units[1]
    is_plain = lesson.is_straight and not lesson.bias  # Only then is w·x the unit's value.
    texts = [f"{name} = 1" for name in units] if is_plain else ["row 1", "row 2"]
    # Each name lies beyond its line, at the end that leads away from the other line.
    along = normals @ LEFT
    away = np.where((along * feet[::-1]).sum(axis=1, keepdims=True) > 0, -along, along)
    places = INPUTS.beside(feet, 1.6 * away + normals * [0.6, 0.28], 0.52)
    return {
        "row_names": dots(places, text=texts, text_color=colours),
        "feet": dots(
            feet, part=parts, fill_color=colours, line_color=colours,
            name=units, u=W[:, 0], v=W[:, 1],
        ),
    }  # fmt: skip


@drawing(
    "network", "trail",
    trails=Paths(focus=True, line_color=VARIES, line_width=2.5, line_dash=[2, 3]),
)  # fmt: skip
def row_trails(lesson: MatrixLesson, view: View) -> Drawn:
    return _trails(lesson, view, 1, lambda layers: _feet(layers[0].W))


@drawing("network", "trail", **row_trails.marks)
def column_trails(lesson: MatrixLesson, view: View) -> Drawn:
    return _trails(lesson, view, len(lesson.layers) - 1, lambda each: each[-1].b + each[-1].W.T)


def _trails(
    lesson: MatrixLesson, view: View, layer: int, places: Callable[[Sequence[Layer]], Array]
) -> Drawn:
    """Draw where the handles of a layer's units have been."""
    if not view.trail:
        return {}
    parts, colours = unit_columns(lesson.sizes, layer)
    past = np.stack([places(run.progress.network.layers) for run in lesson.timeline.runs], axis=1)
    return {"trails": paths(past.clip(-FAR, FAR), part=parts, line_color=colours)}


@drawing(
    *FRAMED,
    level=Segments(focus=True, line_color=VARIES, line_width=2.2),
)  # fmt: skip
def levels_after(lesson: MatrixLesson, view: View) -> Drawn:
    """Draw where the selected row's line lands in the output plane."""
    if lesson.second_layer or lesson.blend < 1:
        return {}
    parts, colours = unit_columns(lesson.sizes, 1)
    feet = np.diag(lesson.network.architecture.output.apply(1 + lesson.layers[0].b))
    half = outputs(lesson, view).reach * np.eye(2)[::-1]
    return {"level": segments(feet - half, feet + half, part=parts, line_color=colours)}
