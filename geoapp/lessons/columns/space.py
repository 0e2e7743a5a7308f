"""The columns lesson's inputs in ℝ³, seen through a camera that turns."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import select, test, turn
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

AXIS = 2.4


def project(view: View, points: Array) -> Array:
    return points @ shapes.camera_matrix(view.camera)[:2].T


@drawing(
    "camera",
    "notation",
    floor=Segments(line_color=palette.RULE, line_width=1),
    lit_axis=Segments(focus=True, line_color=VARIES, line_width=10, line_alpha=0.3),
    axes=Segments(line_color=VARIES, line_width=1.3, tap=select),
    names=Labels(text_color=VARIES, text_font_size="15px", text_font_style="bold"),
)
def axes(lesson: Lesson, view: View) -> Drawn:
    parts, colours = plane.unit_columns(lesson.sizes, 0)
    starts = np.array([row for t in range(-2, 3) for row in ([t, -2, 0], [-2, t, 0])])
    ends = starts + np.tile([[0, 4, 0], [4, 0, 0]], (5, 1))
    tips = project(view, AXIS * np.eye(3))
    lines = segments(-0.7 * tips, tips, part=parts, line_color=colours)
    return {
        "floor": segments(project(view, starts), project(view, ends)),
        "lit_axis": lines,
        "axes": lines,
        "names": dots(1.1 * tips, text=lesson.notation.units[0], text_color=colours),
    }


@drawing(
    "camera",
    "data",
    stems=Segments(line_color=VARIES, line_alpha=0.22, line_width=1),
    points=Dots(
        marker=VARIES, fill_color=VARIES, size=VARIES, line_color=palette.CARD, line_width=0.7,
        tap=test, tip="({x1}, {x2}, {x3})", reach=10,
    ),
)  # fmt: skip
def points(lesson: Lesson, view: View) -> Drawn:
    """Draw the points, each with a stem to the floor. Nearer ones are larger and drawn last."""
    nearness = lesson.data.X @ shapes.camera_matrix(view.camera)[2]
    order = nearness.argsort()
    X, classes = lesson.data.X[order], lesson.data.T[order].argmax(axis=1)
    colours, seen = [palette.CLASSES[k] for k in classes], project(view, X)
    return {
        "stems": segments(project(view, X * [1, 1, 0]), seen, line_color=colours),
        "points": dots(
            seen,
            part=[str(k) for k in order],
            marker=[palette.MARKERS[k] for k in classes],
            fill_color=colours,
            size=8 + 1.5 * classes + nearness[order],
            x1=X[:, 0],
            x2=X[:, 1],
            x3=X[:, 2],
        ),
    }


@drawing(
    "camera",
    "probe",
    steps=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=1),
    probe=plane.ring(),
    probe_name=plane.probe.marks["probe_name"],
)
def probe(lesson: Lesson, view: View) -> Drawn:
    """Draw x = Σ xᵢeᵢ head to tail: the walk that the output plane repeats with the columns."""
    joints = project(view, np.tri(4, 3, -1) * lesson.probe)
    _, colours = plane.unit_columns(lesson.sizes, 0)
    return {
        "steps": paths(shapes.arrows(joints[:-1], joints[1:], 0.034), fill_color=colours),
        "probe": dots(joints[-1:]),
        "probe_name": dots(joints[-1:], text=["x"]),
    }


def describe_inputs(lesson: Lesson, view: View) -> str:
    X, classes = lesson.data.X, lesson.data.T.argmax(axis=1)
    clouds = listed(
        f"{counted(len(cloud), 'point')} with the target {name} around {point(cloud.mean(axis=0))}"
        for k, name in enumerate(("e₁", "e₂"))
        if len(cloud := X[classes == k])
    )
    return f"In three dimensions, {clouds}. Three arrows lead to the input {point(lesson.probe)}."


SPACE = Picture(
    "space",
    r"Input: $x = \sum_i x_i \unit{e_i}$",
    (axes, points, probe),
    lambda lesson, view: (-2.55, 2.75, -2.6, 2.7),
    legend=(
        Key("dot", "one", "target $e_1$"),
        Key("triangle", "two", "target $e_2$"),
        Key("thick", "unit", "$x_i e_i$"),
    ),
    hint="Drag to turn. Tap a point to make it $x$.",
    drag=turn,
    describe=describe_inputs,
)
