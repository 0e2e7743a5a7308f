"""The lab's own measures, and the scores of a table that are not means over its rows."""

import math

from geoapp.model.large.sampled import HELD_BACK_MEASURES
from geoapp.model.lesson import Lesson
from geoapp.model.measures import Measure

from .data import LabData


def units_on(lesson: Lesson) -> float:
    return sum(lesson.sizes[1:-1]) - len(set(lesson.network.architecture.off))


MEASURES = {
    "units_on": Measure("Hidden units that are on", units_on, "count"),
    **HELD_BACK_MEASURES,
}


def completed(means: dict[str, float], data: LabData) -> dict[str, float]:
    """Return the scores, adding for a table those that are not means over its rows."""
    if not data.source.target:
        return means
    found = {name: value for name, value in means.items() if not name.endswith("squares")}
    for prefix, variance in data.variances.items():
        if prefix + "squares" in means and variance > 1e-100:
            found[prefix + "r2"] = 1 - means[prefix + "squares"] / variance
    if "test_squares" in means:
        found["test_error"] = math.sqrt(means["test_squares"]) * float(data.target_scale.spread[0])
    return found | data.baseline
