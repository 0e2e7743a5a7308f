"""What a page shows of many runs, gathered while they train."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from geoapp.analysis.seeds import Seeds
from geoapp.analysis.sweep import Sweep
from geoapp.arrays import Array
from geoapp.model.lesson import Lesson
from geoapp.model.portrait import Portrait

EVERY = 0.4  # Seconds between reports.


@dataclass(frozen=True, eq=False)
class Survey:
    """A sweep's results so far, in arrays with a row for each value and a column for each seed."""

    sweep: Sweep
    subjects: list[dict[str, Any]]  # Of the lesson that asked, and then of each value.
    epoch: int
    working: bool
    solved: Array
    finished: Array
    diverged: Array
    losses: Array
    test_losses: Array  # NaN where there is none.
    bands: list[Array]  # Rows of epoch, median, lowest, highest, lower quartile, upper quartile.
    portraits: list[Portrait]

    def is_about(self, lesson: Lesson) -> bool:
        return subject(lesson, self.sweep.setting) in self.subjects

    def group_of(self, lesson: Lesson) -> int | None:
        """Return the index of the swept value that the lesson has now, or None."""
        if not self.sweep.setting:
            return 0
        value, values = lesson.settings[self.sweep.setting], self.sweep.values
        return values.index(value) if value in values else None

    def opened(self, lesson: Lesson) -> int | None:
        """Return the index of the run that the lesson holds unchanged, or None."""
        for k, group in enumerate(self.sweep.groups):
            if (which := group.index_of(lesson.run)) is not None:
                return k * self.sweep.n + which
        return None

    def names(self) -> list[str]:
        labels = [f"{label}, seed" for label in self.sweep.labels] or ["Seed"]
        pairs = zip(labels, self.sweep.groups, strict=True)
        return [f"{label} {seed}" for label, group in pairs for seed in group.seeds]

    def verdicts(self) -> list[str]:
        cases = [self.solved, self.diverged, self.finished]
        words = np.select(cases, ["solved", "diverged", "not solved"], "unfinished")
        return list(map(str, words.ravel()))


def subject(lesson: Lesson, varied: str) -> dict[str, Any]:
    """Return the settings and data that stay the same throughout a sweep."""
    ignored = {"seed", varied, *lesson.with_role("display")}
    return {name: v for name, v in (lesson.settings | lesson.own).items() if name not in ignored}


def conduct(
    lesson: Lesson, sweep: Sweep, show: Callable[[Survey], None]
) -> Generator[None, None, None]:
    """Train the runs, and now and then call `show` with a survey of their results."""
    groups, pixels = sweep.groups, 24 if len(sweep) > 40 else 40
    # Other settings may follow the one that is varied, so each value has a subject of its own.
    subjects = [subject(each, sweep.setting) for each in (lesson, *(g.lesson for g in groups))]
    for group in groups:
        if group.lesson.input_space() == lesson.input_space():
            group.lesson.publish(probe=lesson.probe)  # A wide table is drawn through it.

    def report(working: bool) -> Generator[None, None, None]:
        if not all(group.has_begun for group in groups):
            return
        portraits, bands = [], []
        for group in groups:
            for k, network in enumerate(group.networks()):
                portraits.append(group.lesson.plane.portrait(network, group.path(k), pixels))
                yield
            bands.append(_band(group))
        facts = Seeds.solved, Seeds.finished, Seeds.diverged, Seeds.losses, Seeds.test_losses
        solved, finished, diverged, losses, tests = (np.array([*map(f, groups)]) for f in facts)
        show(
            Survey(
                sweep, subjects, sweep.epoch, working, solved, finished, diverged, losses, tests,
                bands, portraits,
            )
        )  # fmt: skip

    due = 0.0
    for _ in sweep.work():
        if subject(lesson, sweep.setting) not in subjects:
            break
        if monotonic() > due and all(group.has_begun for group in groups):
            began = monotonic()
            yield from report(working=True)
            due = monotonic() + max(EVERY, 3 * (monotonic() - began))
        yield
    yield from report(working=False)


def _band(seeds: Seeds) -> Array:
    epochs, losses = seeds.curves()
    return np.column_stack([epochs, *np.quantile(losses, [0.5, 0, 1, 0.25, 0.75], axis=1)])
