"""The input plane: the data, what the network makes of each point, and the probe."""

from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import class_of
from geoapp.model.editing import lines
from geoapp.model.editing.painting import paint_at
from geoapp.model.editing.parts import units
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    VARIES,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Images,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.view import View

MANY_INPUTS = 8  # With more, one product is much quicker than encoding each point of a grid.
UPPER = (
    "samples",
    "tests",
    "line",
    "strays",
    "normal",
    "normal_tip",
    "guides",
    "probe",
    "probe_name",
)


def move_probe(lesson: Lesson, view: View, drag: Drag) -> None:
    point = held(lesson, drag.point)
    if "arithmetic" in view.shown and len(lesson.data.X):  # It needs a target, so the probe snaps.
        lesson.test(np.hypot(*(lesson.plane.project(lesson.train_points) - point).T).argmin())
    else:
        lesson.probe = lesson.plane.lift(point[None])[0]


def brush_in_hand(lesson: Lesson, view: View) -> int | str:
    known = {} if lesson.rules else lesson.plane.brushes()  # Goals are about the exercise's data.
    return view.brush if known and view.brush in (*known, "erase") else "probe"


def use_brush(lesson: Lesson, view: View, drag: Drag) -> None:
    if (brush := brush_in_hand(lesson, view)) == "probe":
        move_probe(lesson, view, drag)
    else:
        paint_at(lesson, brush, inside(lesson, drag), drag.gesture)


def inside(lesson: Lesson, drag: Drag) -> Array:
    return drag.point.clip(lesson.plane.grid.low, lesson.plane.grid.high)


def held(lesson: Lesson, points: Array) -> Array:
    """Return the nearest point to each of these at which a handle is wholly in view."""
    return points.clip(*lines.room(lesson))


@lru_cache(maxsize=256)
def unit_columns(sizes: tuple[int, ...], layer: int) -> tuple[list[str], list[str]]:
    """Return the `part` strings and the colours of one layer's units."""
    parts = units(sizes, layer)
    return [str(part) for part in parts], [palette.unit_colour(part, sizes) for part in parts]


def axes(lesson: Lesson, view: View) -> tuple[str, ...]:
    return lesson.notation.units[0]


def activations(lesson: Lesson, grid: Grid) -> list[Array]:
    """Return every layer's values at a grid's points, in float32, which is fast and fit to draw."""
    if lesson.sizes[0] > MANY_INPUTS and (straight := lesson.plane.linear_map()):
        inputs = grid.points @ straight[0].T + straight[1]
    else:
        inputs = lesson.encode(lesson.plane.lift(grid.points))
    with np.errstate(all="ignore"):
        layers = lesson.network.rough().forward(inputs.astype(np.float32)).A
    return layers if np.isfinite(layers[-1]).all() else lesson.network.forward(inputs).A


def heat(grid: Grid, values: Array) -> Columns:
    image = palette.levels(values).reshape(1, grid.n, grid.n)
    return {"image": image, "x": [grid.low], "y": [grid.low], "dw": [grid.span], "dh": [grid.span]}


def regions(grid: Grid, Y: Array, sureness: float | None = None) -> Columns:
    """Return an image in CLASS_REGIONS: the leading class's hue, deeper the further it leads."""
    second, first = np.partition(Y, -2, axis=1)[:, -2:].T
    lead = (first - second).clip(0, 1) if sureness is None else np.full(len(Y), sureness)
    hues = class_of(Y) % len(palette.CLASSES)
    levels = palette.SHADES * hues + (lead * (palette.SHADES - 1)).astype(int)
    return heat(grid, lead) | {"image": levels.astype(np.uint8).reshape(1, grid.n, grid.n)}


def field(colours: tuple[str, ...]) -> Drawing:
    @drawing(
        "network",
        heat=Images(cmap=colours),
        boundary=Paths(line_color=palette.INK, line_width=2.5, line_join="round"),
    )
    def draw(lesson: Lesson, view: View) -> Drawn:
        values = lesson.plane.leaning(activations(lesson, lesson.plane.grid)[-1])
        boundary = shapes.level_set(lesson.plane.grid, values, 0)
        return {"heat": heat(lesson.plane.grid, values), "boundary": paths(boundary)}

    return draw


def class_dots(**more: Any) -> Dots:
    style = {"line_color": palette.CARD, "line_width": 0.6, **more}
    return Dots(marker=VARIES, fill_color=VARIES, size=VARIES, **style)


def by_class(points: Array, T: Array, size: float, middle: float = 0.5) -> Columns:
    """Return dots whose hue and marker show the class of each point's target."""
    colours = palette.class_colour(class_of(T, middle), T.shape[1])
    indices = colours.tolist()
    return dots(
        points,
        marker=[palette.class_marker(k) for k in indices],
        fill_color=[palette.CLASSES[k % len(palette.CLASSES)] for k in indices],
        size=size * np.where(colours, 1.2, 1),
    )


def samples(size: float) -> Drawing:
    @drawing("data", samples=class_dots())
    def draw(lesson: Lesson, view: View) -> Drawn:
        return {"samples": by_class(lesson.data.X, lesson.data.T, size)}

    return draw


def ring(**behaviour: Any) -> Dots:
    """Return the ring-shaped mark that shows the probe, or its image in another picture."""
    return Dots(
        size=15, fill_color=palette.CARD, line_color=palette.INK, line_width=3.5, **behaviour
    )


@drawing(
    "probe",
    "data",
    guides=Segments(focus=True, line_color=palette.INK, line_width=1.5, line_dash=[2, 3]),
    probe=ring(drag=move_probe, tip="x = ({name})", reach=16),
    probe_name=Labels(text_color=palette.INK, text_font_size="15px", text_font_style="bold"),
)
def probe(lesson: Lesson, view: View) -> Drawn:
    grid, true = lesson.plane.grid, lesson.plane.project(lesson.probe[None])
    is_beyond = bool((true != true.clip(grid.low, grid.high)).any())
    x = held(lesson, true) if is_beyond else true
    on_axes = np.where(np.eye(2), x, grid.low)
    beside = x + 0.05 * grid.span * np.where(x > grid.high - 0.1 * grid.span, -1, 1)
    return {
        "guides": segments(on_axes, x, part=["0:0", "0:1"]),
        "probe": dots(
            x,
            name=[
                ", ".join(f"{value:.4g}" for value in lesson.probe[:4]).replace("-", "−")
                + ", …" * (len(lesson.probe) > 4)
            ],
        ),
        "probe_name": dots(beside, text=["far x" if is_beyond else "x"]),
    }
