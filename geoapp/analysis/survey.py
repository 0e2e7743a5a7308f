"""What a page shows of many seeds, gathered while they train."""

from collections.abc import Generator
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from geoapp.analysis.seeds import Seeds
from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.lessons import Lesson, LogicLesson
from geoapp.nn.network import Network

PORTRAIT = 24  # Pixels a side.
EVERY = 0.4  # Seconds between reports.


@dataclass(frozen=True, eq=False)
class Survey:
    seeds: Seeds
    subject: object  # What was asked, apart from the seed.
    epoch: int
    working: bool
    solved: Array
    finished: Array
    losses: Array
    band: Array  # Rows of epoch, median, lowest, highest, lower quartile, upper quartile.
    outputs: Array  # (n_seeds, n_pixels, n_outputs), at `portrait_inputs`.


def subject(lesson: Lesson) -> dict[str, Any]:
    ignored = {"seed", *lesson.display}
    return {name: v for name, v in (lesson.settings | lesson.own).items() if name not in ignored}


def shown_survey(lesson: Lesson) -> Survey | None:
    """The survey, if its tab is open and it is still about these settings."""
    survey = lesson.survey if lesson.tab == "seeds" else None
    return survey if survey and survey.subject == subject(lesson) else None


def portrait_inputs(lesson: Lesson, n: int) -> Array:
    """The network's inputs at each pixel of a small n × n picture of what it does."""
    pixels = Grid(lesson.grid.low, lesson.grid.high, n).points
    if lesson.project(lesson.probe[None]).shape[1] == 2:
        return lesson.encode(lesson.lift(pixels))
    if isinstance(lesson, LogicLesson):  # No plane: the rows of the truth table, as a mosaic.
        across = 2 ** (lesson.sizes[0] // 2)
        shape = np.array([across, len(lesson.points) // across])
        column, row = (Grid(0, 1, n).points * shape).astype(int).T
        return lesson.points[row * across + column]
    return np.pad(pixels, ((0, 0), (0, lesson.sizes[0] - 2)))  # The slice with the rest at 0.


def conduct(lesson: Lesson, seeds: Seeds) -> Generator[None, None, None]:
    """Train the seeds, and now and then put what they show in `lesson.survey`."""
    asked, inputs = subject(lesson), portrait_inputs(lesson, PORTRAIT)

    def report(working: bool) -> Generator[None, None, None]:
        epochs, losses = seeds.curves()
        if not len(epochs):  # A slow machine has not yet measured all the starts.
            return
        networks: list[Network] = seeds.networks()
        outputs = []
        for network in networks:
            outputs.append(network(inputs))
            yield
        band = np.column_stack([epochs, *np.quantile(losses, [0.5, 0, 1, 0.25, 0.75], axis=1)])
        lesson.survey = Survey(
            seeds,
            asked,
            seeds.epoch,
            working,
            seeds.solved(),
            seeds.finished(),
            losses[-1],
            band,
            np.array(outputs),
        )

    due = 0.0
    for _ in seeds.work():
        if subject(lesson) != asked:
            break
        if monotonic() > due:
            began = monotonic()
            yield from report(working=True)
            due = monotonic() + max(EVERY, 3 * (monotonic() - began))
        yield
    yield from report(working=False)
