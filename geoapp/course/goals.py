"""A goal: one measure of a lesson, and the bounds that it has to lie within."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from geoapp.course.files.keys import check_keys, read_points, read_text
from geoapp.errors import InputError, at, quote, suggest
from geoapp.model.editing.weights import read_array
from geoapp.model.history import SHOW_ME
from geoapp.model.lesson import Lesson
from geoapp.model.measures import Measure
from geoapp.model.reports import scientific
from geoapp.model.settings import read_number, read_whole

FAR = 1e15
ROUNDING = 1e-12  # A mean that is added up in parts can fall this short of an exact 90%.


class Shown(float):
    """A NaN that stands in for the value of a goal that Show me reached."""


@dataclass(frozen=True, eq=False)
class Goal:
    name: str
    measure: Measure
    at_least: float | None = None
    at_most: float | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    wording: str = ""  # The author's own label.
    points: float | None = None

    @property
    def label(self) -> str:
        """The goal in words, such as “Accuracy at least 100%”."""
        options = {name: _option_text(value) for name, value in self.options.items()}
        bounds = [
            f"{words} {100 * bound:.10g}%" if self.kind == "share" else f"{words} {bound:,.10g}"
            for words, bound in (("at least", self.at_least), ("at most", self.at_most))
            if bound is not None
        ]
        name = self.measure.label.format(**options)
        return self.wording or f"{name} {' and '.join(bounds)}"

    @property
    def kind(self) -> str:
        return self.measure.kind

    def value(self, lesson: Lesson) -> float:
        """Measure the lesson. A network without this measure gives NaN, which meets no goal."""
        return float(self.measure.compute(lesson, **self.options))

    def marked_value(self, lesson: Lesson) -> float:
        """Return the value to mark, which meets no goal if Show me did the work."""
        return Shown("nan") if SHOW_ME in lesson.run.helped_by else self.value(lesson)

    def is_met(self, value: float) -> bool:
        low = -math.inf if self.at_least is None else self.at_least
        high = math.inf if self.at_most is None else self.at_most
        return low - ROUNDING <= value <= high + ROUNDING

    def text(self, value: float) -> str:
        """Format a value, with more decimals where rounding would contradict the verdict."""
        if math.isnan(value):
            return "none"
        if self.kind == "count":
            return f"{value:,.0f}"
        if self.kind == "size" and self.is_met(float(f"{value:.2g}")) == self.is_met(value):
            return scientific(value)
        digits = 3 if self.kind == "share" else 4
        while digits < 12 and self.is_met(round(value, digits)) != self.is_met(value):
            digits += 1
        if self.kind == "share":
            return "100%" if value == 1 else f"{min(value, 1 - 10**-digits):.{digits - 2}%}"
        return f"{value:.{digits}f}"

    def describe(self, value: float) -> str:
        if isinstance(value, Shown):
            return f"{self.label} (Show me did this step, which earns no points)"
        return f"{self.label} (it is {self.text(value)})"

    def verdict(self, value: float) -> str:
        return f"{'Met' if self.is_met(value) else 'Not met'}: {self.describe(value)}."


def _option_text(value: int | str | tuple[float, ...]) -> str:
    if isinstance(value, int | str):
        return str(value)
    return f"({', '.join(f'{number:g}' for number in value)})".replace("-", "−")


def read_goals(entries: object, start: Lesson, heading: str) -> tuple[Goal, ...]:
    if not isinstance(entries, list):
        raise InputError(f"{heading}: It must be a list of goals, not {quote(entries)}.")
    goals = []
    for number, entry in enumerate(entries, start=1):
        with at(f"{heading} number {number}"):
            goals.append(read_goal(entry, start))
    return tuple(goals)


def read_goal(given: object, start: Lesson) -> Goal:
    """Read one [[goals]] entry, for an exercise that begins with the lesson `start`."""
    common = ("measure", "at_least", "at_most", "label", "points")
    # A measure with options depends on the weights. The others are there, or never will be.
    possible = {
        name: measure
        for name, measure in start.measures.items()
        if measure.options or not math.isnan(measure.compute(start))
    }
    fields = check_keys(given, (*common, *(o for m in possible.values() for o in m.options)))
    if (name := str(fields.get("measure", ""))) not in possible:
        raise InputError(
            f"measure: With these settings, the {start.slug} lesson has no {quote(name)}. "
            + suggest(name, possible)
        )
    measure = possible[name]
    check_keys(fields, (*common, *measure.options))

    limits = (0, 1) if measure.kind == "share" else (-FAR, FAR)
    low, high = (
        read_number(fields[key], key, *limits) if key in fields else None
        for key in ("at_least", "at_most")
    )
    if low is None and high is None:
        raise InputError("Give it at_least or at_most, or both.")
    if low is not None and high is not None and low > high:
        raise InputError("Nothing can meet it, since at_least is above at_most.")
    options = {option: _read_option(option, fields, start) for option in measure.options}
    measure.compute(start, **options)  # It may refuse an option, such as an unknown letter.
    with at("label"):
        wording = read_text(fields.get("label", ""))
    return Goal(name, measure, low, high, options, wording, read_points(fields))


def _read_option(name: str, fields: Mapping[str, Any], start: Lesson) -> Any:
    if name == "text":
        with at(name):
            return read_text(fields.get(name, ""))
    if name == "layer":
        return read_whole(fields.get(name, 1), name, 1, len(start.layers))
    length = len(start.probe) if name == "input" else start.sizes[-1]
    return tuple(read_array(fields.get(name, []), name, (length,), FAR).tolist())


def write_goal(goal: Goal) -> dict[str, Any]:
    fields = {"measure": goal.name, "at_least": goal.at_least, "at_most": goal.at_most}
    fields |= {"label": goal.wording or None, "points": goal.points, **goal.options}
    return {key: value for key, value in fields.items() if value is not None}


def unmet(goals: Iterable[Goal], values: Iterable[float]) -> list[str]:
    pairs = zip(goals, values, strict=True)
    return [goal.describe(value) for goal, value in pairs if not goal.is_met(value)]
