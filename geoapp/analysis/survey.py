"""What a page shows of many seeds, gathered while they train."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from geoapp.analysis.seeds import Seeds
from geoapp.arrays import Array
from geoapp.model.lesson import Lesson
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


def conduct(
    lesson: Lesson, seeds: Seeds, show: Callable[[Survey], None]
) -> Generator[None, None, None]:
    """Train the seeds, and now and then give `show` what they have come to."""
    asked, inputs = subject(lesson), lesson.plane.portrait_inputs(PORTRAIT)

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
        verdicts = seeds.solved(), seeds.finished()
        show(
            Survey(
                seeds, asked, seeds.epoch, working, *verdicts, losses[-1], band, np.array(outputs)
            )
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
