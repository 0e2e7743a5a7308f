"""The lab's plane: the data, and the output or the selected unit over it."""

from dataclasses import replace

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import Data, class_of
from geoapp.data.sampling import sample
from geoapp.errors import counted
from geoapp.model.editing.parts import Part
from geoapp.model.reports import score_text
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    VARIES,
    Columns,
    Drawn,
    Extent,
    Images,
    Paths,
    also_after,
    drawing,
    paths,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import row_lines
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from .data import Points
from .diagram import shades
from .lesson import LabLesson
from .plane import drawn_inputs

MOST_POINTS = 1200  # Of each of the training and test sets.
CURVE_REACH = 5.5
LINES = row_lines.rows(0.4, 0, "data", "probe", "plot")
MOST_LINES = 8


def enlarged(lesson: LabLesson) -> Part | None:
    """Return the selected unit if the plane shows it in place of the output, or else None."""
    part = lesson.selection
    is_the_output = part == Part(len(lesson.sizes) - 1, 0) and lesson.sizes[-1] == 1
    return part if part and part.source is None and not is_the_output else None


def shows_test_points(lesson: LabLesson, view: View) -> bool:
    """Return whether the test points are drawn.

    They are always drawn while erasing and on a blank canvas, since nobody can erase a point that
    is not shown, and a painted one must not vanish.
    """
    is_blank = bool(lesson.paint and lesson.paint.blank)
    return lesson.show_test or is_blank or plane.brush_in_hand(lesson, view) == "erase"


def is_curve(lesson: LabLesson) -> bool:
    """Return whether the picture is a curve, with one input across and the target's value up."""
    return len(drawn_inputs(lesson)) == 1 and not lesson.data.source.classes


def _grid(lesson: LabLesson) -> Grid:
    """Return the grid on which the plane is drawn, which is coarser for a large network."""
    return lesson.plane.grid if sum(lesson.sizes) <= 64 else replace(lesson.plane.grid, n=48)


@drawing(
    "network",
    "data",
    "selection",
    "probe",
    "plot",
    "discretize",
    heat=Images(cmap=palette.HEAT),
    regions=Images(cmap=palette.CLASS_REGIONS),
    boundary=Paths(line_color=palette.INK, line_width=2, line_join="round"),
)
def surface(lesson: LabLesson, view: View) -> Drawn:
    grid = _grid(lesson)
    layers, part = plane.activations(lesson, grid), enlarged(lesson)
    Y, drawn = layers[-1], Drawn()
    if Y.shape[1] > 1:
        drawn["boundary"] = paths(shapes.boundary(grid, Y))
    elif is_curve(lesson):
        heights = CURVE_REACH * lesson.data.to_colour.apply(Y[: grid.n, 0])
        drawn["boundary"] = {"xs": grid.ticks[None], "ys": heights.clip(-99, 99)[None]}
    elif lesson.data.source.classes:
        drawn["boundary"] = paths(shapes.level_set(grid, Y, 0))

    if Y.shape[1] > 1 and not part:
        return drawn | {"regions": plane.regions(grid, Y, 0.7 if lesson.discretize else None)}
    layer, unit, *_ = part or Part(len(layers) - 1, 0)
    values = shades(lesson, layer, layers[layer][:, unit])
    if lesson.discretize:
        values = np.where(values > 0, 0.8, -0.8)
    return drawn | {"heat": plane.heat(grid, values)}


def _dots(lesson: LabLesson, points: Points, data: Data) -> Columns:
    rows = sample(len(data.T), MOST_POINTS)
    seen, T = lesson.plane.project(points.inputs[rows]), data.T[rows]
    size = 6.5 if len(T) <= 400 else 5
    if lesson.data.source.classes:
        if len(drawn_inputs(lesson)) == 1:  # One row for each class, or they would overlap.
            seen[:, 1] = (T.shape[1] / 2 - palette.class_colour(class_of(T, 0), T.shape[1])) * 0.8
        return plane.by_class(seen, T, size, middle=0)
    values: Array = lesson.data.to_colour.apply(T[:, 0])
    if is_curve(lesson):
        seen[:, 1] = CURVE_REACH * values
    colours = [palette.VALUES[level] for level in palette.levels(values)]
    return plane.by_class(seen, np.ones_like(T), size) | {"fill_color": colours}


@drawing(
    "data",
    "plot",
    "show_test",
    "brush",
    samples=plane.class_dots(line_color=VARIES),
    validations=plane.class_dots(line_color=palette.ACCENT, line_width=2),
    tests=plane.class_dots(line_color=palette.INK, line_width=1.2),
)
def samples(lesson: LabLesson, view: View) -> Drawn:
    data = lesson.data
    dots = _dots(lesson, data.source.train, data)
    # A number's colour is that of the background wherever the network has learned it.
    outline = palette.CARD if data.source.classes else palette.MUTED
    drawn = {"samples": dots | {"line_color": [outline] * len(dots["x"])}}
    if shows_test_points(lesson, view):
        if len(data.validation.X):
            drawn["validations"] = _dots(lesson, data.source.validation, data.validation)
        drawn["tests"] = _dots(lesson, data.source.test, data.test)
    return drawn


def unit_lines(lesson: LabLesson, view: View) -> Drawn:
    """Draw the first layer's lines.

    A table's wide first layer would bury the points, so there only the selected unit has a line.
    """
    drawn = LINES.draw(lesson, view)
    if lesson.table and lesson.sizes[1] > MOST_LINES:
        return {name: rows for name, rows in drawn.items() if LINES.marks[name].focus}
    return drawn


def units(lesson: LabLesson) -> Extent:
    (left, right), (bottom, top) = (lesson.plane.limits(drawn_inputs(lesson)[k]) for k in (0, -1))
    if is_curve(lesson):
        edges = np.array([lesson.plane.grid.low, lesson.plane.grid.high]) / CURVE_REACH
        bottom, top = lesson.data.target_scale.undo(lesson.data.to_colour.undo(edges))
    return left, right, bottom, top


def axes(lesson: LabLesson, view: View) -> tuple[str, ...]:
    source = lesson.data.source
    return (
        *(source.names[k] for k in drawn_inputs(lesson)),
        source.target if is_curve(lesson) else "",
    )[:2]


def describe_plane(lesson: LabLesson, view: View) -> str:
    layers, part = plane.activations(lesson, _grid(lesson)), enlarged(lesson)
    source, Y = lesson.data.source, layers[-1]
    if part:
        values = layers[part.layer][:, part.unit]
        shading = f"{lesson.notation.name(part)} runs {_span(values)}"
    elif source.classes:
        shares = np.bincount(class_of(Y, 0), minlength=len(source.classes)) / len(Y)
        each = (
            f"“{name}” on {share:.0%}" for name, share in zip(source.classes, shares, strict=True)
        )
        shading = f"the network says {listed(each)}"
    else:
        shading = f"the prediction runs {_span(lesson.data.target_scale.undo(Y))}"
    scores = listed(
        f"the {name.replace('_', ' ')} is {score_text(name, lesson.scores[name])}"
        for name in ("accuracy", "validation_accuracy", "test_accuracy")
        if np.isfinite(lesson.scores.get(name, np.nan))
    )
    over = listed(source.names[k] for k in drawn_inputs(lesson))
    words = f"{counted(len(lesson.data.X), 'training point')} over {over}. In view, {shading}."
    return f"{words} {scores.capitalize()}." if scores else words


def _span(values: Array) -> str:
    return f"from {number(values.min())} to {number(values.max())}"


PLANE = Picture(
    "plane",
    "Output",
    (
        surface,
        samples,
        also_after(row_lines.trail, "probe", "plot"),
        replace(LINES, draw=unit_lines),
        also_after(plane.probe, "plot"),
    ),
    axes=axes,
    units=units,
    drag=plane.use_brush,
    upper=plane.UPPER,
    captioned=True,
    describe=describe_plane,
)
