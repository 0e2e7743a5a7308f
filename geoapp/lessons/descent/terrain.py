"""What the map and the relief share: the heights, the trails across them, and the handle."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.reports import score_text
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots import palette
from geoapp.plots.contours import contours, loss_levels, nodes
from geoapp.plots.gestures import OnDrag
from geoapp.plots.marks import Dots
from geoapp.plots.study import study
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

from .lesson import DescentLesson
from .problems import PROBLEMS, Problem
from .routes import MOST_STEPS, Route
from .slopes import Landscape

NODES, LEVELS = 73, 16
AHEAD = 40  # Steps.
# The parameters that the heights depend on, and those that a trail does.
GROUND = ("data", "loss")
TRAIL = (
    *GROUND, "network", "curve", "ahead", "learning_rate", "optimizer", "momentum", "batch_size",
    "race", "look_ahead", "arrows", "running", "status",
)  # fmt: skip
RACERS = {"sgd": palette.CLASSES[4], "momentum": palette.CLASSES[2], "adam": palette.POSITIVE}


class Terrain(NamedTuple):
    places: Array  # (NODES, NODES, 2)
    heights: Array
    levels: Array
    lines: Array  # As `contours` gives them.

    def share(self, heights: Array) -> Array:
        """Return heights scaled to be 0 at the lowest point in view, and 1 at the highest."""
        return np.asarray((heights - self.heights.min()) / np.ptp(self.heights))

    def tone(self, heights: Array) -> Array:
        """Return heights scaled from 0 to 1, in even steps from one contour to the next."""
        return np.asarray(np.interp(heights, self.levels, np.linspace(0, 1, len(self.levels))))


def describe_walk(lesson: DescentLesson, view: View) -> str:
    """Describe the walk for screen readers. The map and the relief share this description."""
    start, here = lesson.timeline.runs[0].progress.network.theta[:2], lesson.place
    sentences = [
        f"The weights {listed(lesson.task.names)} began at {point(start)} and are at {point(here)},"
        f" where the loss is {score_text('loss', lesson.scores['loss'])}."
    ]
    if lesson.race:
        ends = zip(RACERS, race(lesson, view)[:, -1], strict=True)
        racers = listed(f"{OPTIMIZERS[name].label} is at {point(end)}" for name, end in ends)
        sentences.append(f"In the race, {racers}.")
    elif lesson.arrows:
        sentences.append(f"The gradient there is {point(lesson.landscape.gradient(here))}.")
    if lesson.bottom is not None:
        sentences.append(f"The lowest point is {point(lesson.bottom)}.")
    return " ".join(sentences)


def terrain(lesson: DescentLesson) -> Terrain:
    return _terrain(lesson.task, lesson.landscape)


@lru_cache(maxsize=32)
def _terrain(task: Problem, landscape: Landscape) -> Terrain:
    places = nodes(task.extent, NODES)
    heights = landscape.height(places)
    levels = loss_levels(heights, LEVELS)
    if task is PROBLEMS["wave"]:  # Its other valleys lie high up.
        levels = np.linspace(heights.min(), heights.max(), LEVELS + 2)[1:-1]
    return Terrain(places, heights, levels, contours(heights, task.extent, levels))


def steps_ahead(lesson: DescentLesson) -> int:
    return AHEAD if lesson.look_ahead and not lesson.running else 0


def steps_due(lesson: DescentLesson, racer: Route) -> int:
    """Return how many steps a racer should have taken to keep pace with the lesson's own run.

    If that run stops by itself, the racers finish alone.
    """
    has_stopped = lesson.status == "diverged" or (lesson.status == "solved" and lesson.epoch > 0)
    return MOST_STEPS if has_stopped else racer.steps_to(lesson.run.progress)


@study(*TRAIL)
def catching_up(lesson: DescentLesson, view: View) -> Iterator[int]:
    """Work out the racers' routes a few steps at a time.

    Late in a run, new settings leave the racers hundreds of steps to take again.
    """
    for each in lesson.racers().values() if lesson.race else ():
        last = min(steps_due(lesson, each) + AHEAD, MOST_STEPS)
        for steps in range(len(each.known) + AHEAD, last + AHEAD, AHEAD):
            yield len(each.places(steps))


def race(lesson: DescentLesson, view: View, more: int = 0) -> Array:
    """Return each racer's places so far, and for `more` further steps: shape (3, n, 2).

    One that has diverged stays where it last was.
    """
    catching_up.found(lesson, view)
    trails = []
    for each in lesson.racers().values():
        wanted, known = steps_due(lesson, each) + more, len(each.known) - 1
        trails.append(each.places(wanted if wanted <= known + AHEAD else known))
    steps = np.arange(max(map(len, trails)))
    return np.array([trail.take(steps, axis=0, mode="clip") for trail in trails])


def have_diverged(lesson: DescentLesson) -> Array:
    """Return, for each racer, whether it has diverged by now."""
    racers = lesson.racers().values()
    return np.array([each.diverges_within(steps_due(lesson, each)) for each in racers])


def handle(drag: OnDrag, size: float = 15) -> Dots:
    return Dots(
        size=size, fill_color=palette.CARD, line_color=palette.INK, line_width=3, drag=drag,
        reach=14,
    )  # fmt: skip
