"""What the map and the relief share: the heights, the trails across them, and the handle."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import palette
from geoapp.plots.contours import contours, loss_levels, nodes
from geoapp.plots.gestures import OnDrag
from geoapp.plots.marks import Dots

from .lesson import DescentLesson
from .problems import Problem
from .slopes import Landscape

NODES = 73
AHEAD = 40  # Steps.
# The parameters that the heights depend on, and those that a trail does.
GROUND = ("data", "loss")
TRAIL = (
    *GROUND, "network", "curve", "ahead", "learning_rate", "optimizer", "momentum", "batch_size",
    "race", "look_ahead", "running",
)  # fmt: skip
RACERS = {"sgd": palette.CLASSES[4], "momentum": palette.CLASSES[2], "adam": palette.POSITIVE}


class Terrain(NamedTuple):
    places: Array  # (NODES, NODES, 2)
    heights: Array
    lines: Array  # As `contours` gives them.

    def share(self, heights: Array) -> Array:
        """0 at the lowest point in view, and 1 at the highest."""
        return np.asarray((heights - self.heights.min()) / np.ptp(self.heights))


def terrain(lesson: DescentLesson) -> Terrain:
    return _terrain(lesson.task, lesson.landscape)


@lru_cache(maxsize=32)
def _terrain(task: Problem, landscape: Landscape) -> Terrain:
    places = nodes(task.extent, NODES)
    heights = landscape.height(places)
    return Terrain(places, heights, contours(heights, task.extent, loss_levels(heights, 16)))


def steps_ahead(lesson: DescentLesson) -> int:
    return AHEAD if lesson.look_ahead and not lesson.running else 0


def race(lesson: DescentLesson, more: int = 0) -> Array:
    """Each racer's places so far, and for so many more steps: shape (3, n, 2).

    One that has diverged stays where it last was.
    """
    progress = lesson.run.progress
    trails = [each.places(each.steps_to(progress) + more) for each in lesson.racers().values()]
    steps = np.arange(max(map(len, trails)))
    return np.array([trail.take(steps, axis=0, mode="clip") for trail in trails])


def handle(drag: OnDrag, size: float = 15) -> Dots:
    return Dots(
        size=size, fill_color=palette.CARD, line_color=palette.INK, line_width=3, drag=drag,
        reach=14,
    )  # fmt: skip
