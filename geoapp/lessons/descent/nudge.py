"""A slope by brute force: nudge one weight by ε, and see how far the loss moves."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.live.frames import Frame, readout
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import REST, Dots, Drawn, Extent, Paths, drawing, resting
from geoapp.plots.palette import ACCENT, CARD, INK, NEGATIVE
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import number
from geoapp.shell.card import Card

from .lesson import DescentLesson
from .terrain import GROUND, terrain

REACH = 1.15
NUDGE = (*GROUND, "network", "nudged", "epsilon")


class Slopes(NamedTuple):
    before: float
    after: float
    by_nudge: float
    by_backprop: float


def axis(lesson: DescentLesson) -> int:
    return int(lesson.nudged == "second")


def losses(lesson: DescentLesson, nudges: Array) -> Array:
    return lesson.landscape.height(lesson.place + nudges[:, None] * np.eye(2)[axis(lesson)])


def slopes(lesson: DescentLesson) -> Slopes:
    before, after = losses(lesson, np.array([0, lesson.epsilon])).tolist()
    exact = float(lesson.landscape.gradient(lesson.place)[axis(lesson)])
    return Slopes(before, after, (after - before) / lesson.epsilon, exact)


def extent(lesson: DescentLesson, view: View) -> Extent:
    """Return the axes' ranges. They can hold still, since the curve passes through the middle."""
    rise = float(np.ptp(terrain(lesson).heights)) / 4
    return -REACH, REACH, -rise, rise


def set_epsilon(lesson: DescentLesson, view: View, drag: Drag) -> None:
    lesson.change(drag.gesture, epsilon=float(f"{np.clip(drag.point[0], 1e-4, 1):.2g}"))


@drawing(
    *NUDGE,
    cut=Paths(line_color=INK, line_width=2.5),
    tangent=Paths(line_color=NEGATIVE, line_width=1.8),
    chord=Paths(line_color=ACCENT, line_width=1.8),
    before=Dots(size=7, fill_color=INK, line_color=None),
    after=Dots(size=12, fill_color=CARD, line_color=ACCENT, line_width=3, drag=set_epsilon),
)
def cut(lesson: DescentLesson, view: View) -> Drawn:
    found, nudges = slopes(lesson), np.linspace(-REACH, REACH, 61)
    ends, top = nudges[None, [0, -1]], 0.9 * extent(lesson, view)[3]
    return {
        "cut": {"xs": nudges[None], "ys": losses(lesson, nudges)[None] - found.before},
        "tangent": {"xs": ends, "ys": found.by_backprop * ends},
        "chord": {"xs": ends, "ys": found.by_nudge * ends},
        "before": {"x": [0], "y": [0]},
        "after": {"x": [lesson.epsilon], "y": np.clip([found.after - found.before], -top, top)},
    }


@readout(*NUDGE, rest=REST)
def comparison(lesson: DescentLesson, view: View) -> Frame:
    texts = {name: f"{value:z.5f}" for name, value in slopes(lesson)._asdict().items()}
    return {"nudge": {name: text.replace("-", "−") for name, text in texts.items()}}


def describe_cut(lesson: DescentLesson, view: View) -> str:
    found, name = slopes(lesson), lesson.task.names[axis(lesson)]
    return (
        f"The loss along {name}. The chord over the nudge has the slope {number(found.by_nudge)}, "
        f"and the tangent has the slope {number(found.by_backprop)}."
    )


CUT = Picture(
    "nudge",
    "The change in the loss",
    (resting(cut),),
    extent,
    axes=lambda lesson, view: (f"nudge to {lesson.task.names[axis(lesson)]}", ""),
    square=False,
    drag=set_epsilon,
    describe=describe_cut,
)
NUDGING = Card("nudge", "Nudge", "./nudge", CUT, (comparison,))
