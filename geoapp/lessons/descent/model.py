"""The model on its data, with a handle for each of its two numbers."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import Drag, test
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Extent,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.palette import ACCENT, CARD, INK, NEGATIVE, RULE
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

from .landscape import half_planes, next_mistake
from .lesson import DescentLesson
from .terrain import TRAIL, handle

EXTENTS = {
    "neuron": (-2, 2, -0.15, 1.15),
    "perceptron": (-3, 3, -3, 3),
    "wave": (-2.6, 2.6, -1.6, 1.6),
}


def extent(lesson: DescentLesson, view: View | None = None) -> Extent:
    if lesson.problem != "line":
        return EXTENTS[lesson.problem]
    low, high = min(lesson.data.X.min(), 0), max(lesson.data.X.max(), 1)
    middle, reach = (low + high) / 2, max((high - low) / 2 + 0.35, 1.6)
    return middle - reach, middle + reach, 1.2 - reach, 1.2 + reach


def in_view(lesson: DescentLesson, points: Array) -> Array:
    low, high = np.reshape(extent(lesson), (2, 2)).T
    return points.clip(low + (high - low) / 30, high - (high - low) / 30)


def grips(lesson: DescentLesson) -> Array:
    """Return the two handles' places on the model's graph.

    They are at x = 0 and x = 1, or on the wave where it rises through 0 and at its crest.
    """
    w, b = lesson.place
    x = (np.array([0, np.pi / 2]) - b) / (w or 1e-9) if lesson.problem == "wave" else np.arange(2.0)
    x = in_view(lesson, np.column_stack([x, x]))[:, :1]
    return in_view(lesson, np.column_stack([x, lesson.network(x)]))


def _sum_for(lesson: DescentLesson, y: float) -> float:
    """Return the sum wx + b that gives this output."""
    if lesson.problem != "neuron":
        return y
    y = np.clip(y, 1e-4, 1 - 1e-4)
    return float(np.log(y / (1 - y)))


def _start_at(lesson: DescentLesson, place: tuple[float, float], drag: Drag) -> None:
    lesson.start_at(lesson.task.in_view(np.array(place)), drag.gesture)


def slide(lesson: DescentLesson, view: View, drag: Drag) -> None:
    (x, y), w = drag.point, lesson.place[0]
    _start_at(lesson, (w, -w * x if lesson.problem == "wave" else _sum_for(lesson, y)), drag)


def tilt(lesson: DescentLesson, view: View, drag: Drag) -> None:
    (x, y), b = drag.point, lesson.place[1]
    if lesson.problem == "perceptron":
        _start_at(lesson, (x, y), drag)
    elif lesson.problem == "wave":
        rising = grips(lesson)[0, 0]
        w = min(np.pi / 2 / max(x - rising, 1e-3), lesson.task.in_view(np.full(2, np.inf))[0])
        _start_at(lesson, (w, -w * rising), drag)
    else:
        _start_at(lesson, (_sum_for(lesson, y) - b, b), drag)


@drawing(
    "data",
    origin=Segments(line_color=RULE, line_width=1.2),
    samples=plane.class_dots(tap=test, tip="({x}, {y})"),
)
def samples(lesson: DescentLesson, view: View) -> Drawn:
    X, T, (left, right, bottom, top) = lesson.data.X, lesson.data.T, extent(lesson)
    if lesson.problem == "perceptron":
        points = plane.by_class(X, T, 10, middle=0)
    else:
        points = plane.by_class(np.column_stack([X, T]), np.ones_like(T), 8)
    return {
        "origin": segments(np.array([[left, 0], [0, bottom]]), np.array([[right, 0], [0, top]])),
        "samples": points | {"part": [str(k) for k in range(len(X))]},
    }


@drawing(
    *TRAIL,
    sides=Areas(fill_color=VARIES, fill_alpha=0.14, line_color=None),
    misses=Segments(line_color=NEGATIVE, line_width=1.5, line_alpha=0.7),
    fit=Paths(line_color=INK, line_width=2.5, line_join="round"),
    normal=Areas(fill_color=INK, line_color=None),
    mistakes=Dots(size=17, fill_color=None, line_color=NEGATIVE, line_width=1.3),
    batch=Dots(size=VARIES, fill_color=None, line_color=ACCENT, line_width=2.5),
    slider=handle(slide, 13),
    tilter=Dots(
        size=19, marker="diamond", fill_color=CARD, line_color=INK, line_width=2.5, drag=tilt,
        reach=14,
    ),
)  # fmt: skip
def fit(lesson: DescentLesson, view: View) -> Drawn:
    if lesson.problem == "perceptron":
        return _boundary(lesson)
    X, T, handles = lesson.data.X, lesson.data.T, grips(lesson)
    x = np.linspace(*extent(lesson)[:2], 2 if lesson.problem == "line" else 160)[:, None]
    points = np.column_stack([X, T])
    batch = points[lesson.batches()[0] if lesson.has_small_batches else []]
    return {
        "misses": segments(points, np.column_stack([X, lesson.network(X)])),
        "fit": paths(np.column_stack([x, lesson.network(x)])[None]),
        "batch": dots(batch, size=np.full(len(batch), 14.0)),
        "slider": dots(handles[:1]),
        "tilter": dots(handles[1:]),
    }


def _boundary(lesson: DescentLesson) -> Drawn:
    X, w, coming = lesson.data.X, lesson.place, next_mistake(lesson)
    drawn = {
        "mistakes": dots(X[(lesson.network(X) * lesson.data.T)[:, 0] <= 0]),
        "batch": dots(X[coming], size=np.full(len(coming), 22.0)),
        "tilter": dots(in_view(lesson, w[None])),
    }
    if w.any():
        sides = half_planes(np.array([w, -w]), 6)
        drawn |= {
            "sides": paths(sides, fill_color=[palette.ONE, palette.TWO]),
            "fit": paths(sides[:1, :2]),
            "normal": paths(shapes.arrows(np.zeros(2), w[None], 0.028)),
        }
    return drawn


def describe_model(lesson: DescentLesson, view: View) -> str:
    X, T, Y = lesson.data.X, lesson.data.T, lesson.network(lesson.data.X)
    model = f"The model with {listed(lesson.task.names)} at {point(lesson.place)}"
    if lesson.problem == "perceptron":
        return f"{model} is wrong on {(Y * T <= 0).sum()} of {counted(len(X), 'point')}."
    k = np.abs(Y - T).argmax()
    return (
        f"{model}, and {counted(len(X), 'point')}. It misses most at x = {point(X[k])}, where it "
        f"gives {point(Y[k])} for a target of {point(T[k])}."
    )


MODEL = Picture(
    "model",
    "The model on its data",
    (samples, fit),
    extent,
    axes=lambda lesson, view: (*lesson.notation.units[0], "y")[:2],
    captioned=True,
    describe=describe_model,
)
