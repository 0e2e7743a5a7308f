"""The loss over the epochs."""

import numpy as np

from geoapp.arrays import Array
from geoapp.lessons import Lesson
from geoapp.plots import palette, shapes
from geoapp.plots.marks import Dots, Drawn, Extent, Key, Paths, Picture, Segments, drawing

TOPS = (1, 1.5, 2, 3, 4, 6, 8, 10)


def points(lesson: Lesson) -> Array:
    """The recorded curve, and the point that training has reached."""
    return np.vstack(
        [lesson.curve, [lesson.epoch, *(lesson.scores.get(n, 0) for n in lesson.curves)]]
    )


def extent(lesson: Lesson) -> Extent:
    """The axes move only when the curve would leave them, and then by a large step."""
    top = shapes.round_up(min(max(points(lesson)[:, 1:].max(), 1e-6), 1e30), TOPS)
    return (0, shapes.round_up(max(lesson.epoch, 10, lesson.default_epochs / 10)), 0, 1.04 * top)


@drawing(
    "curve",
    "scores",
    floor=Segments(line_color=palette.MUTED, line_width=1.5, line_dash=[2, 3]),
    second=Paths(line_color=palette.ACCENT, line_width=2, line_dash=[7, 3]),
    loss=Paths(line_color=palette.INK, line_width=2, line_join="round"),
    now=Dots(size=7, fill_color=palette.INK, line_color=None),
)
def losses(lesson: Lesson) -> Drawn:
    epochs, *series = points(lesson).T
    drawn: Drawn = {
        name: {"xs": epochs[None], "ys": values[None]}
        for name, score, values in zip(("loss", "second"), lesson.curves, series, strict=False)
        if score in lesson.scores
    }
    drawn["now"] = {"x": epochs[-1:], "y": series[0][-1:]}
    if floor := lesson.scores.get("floor"):
        drawn["floor"] = {"x0": [0], "x1": [extent(lesson)[1]], "y0": [floor], "y1": [floor]}
    return drawn


def loss_curve(title: str, *legend: Key) -> Picture:
    return Picture(
        "loss", title, (losses,), extent, lambda lesson: ("epoch", ""), square=False, legend=legend
    )
