"""Sweeps, which show the effect of one setting by training many seeds for each of its values."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any

from geoapp.analysis.seeds import MAX_SEEDS, PAST_BYTES, Seeds
from geoapp.errors import InputError, at, quote
from geoapp.model.history import Run, held_bytes
from geoapp.model.lesson import Lesson
from geoapp.model.settings import MAX_TEXT, Number, Speed, Whole, Widths, as_text, read_whole
from geoapp.slices import Slices, finish

MAX_VALUES = 64
MAX_RUNS = 1000
MAX_WEIGHTS = 4_000_000  # Of all the runs together, when a setting is varied.
MAX_DATA_BYTES = 200_000_000  # Each value may make its own version of a large table.


def split_values(text: str) -> list[str]:
    """Split a sweep's values at semicolons. A value may hold commas, as 4,4 does, or be empty."""
    if len(text) > MAX_TEXT:
        raise InputError(f"The values are too long: the limit is {MAX_TEXT:,} characters.")
    return [each.strip() for each in text.split(";")]


def varied(lesson: Lesson, setting: str, value: object) -> Lesson:
    """Return a new lesson with one setting changed, if the exercise and the host allow that."""
    twin = lesson.twin()
    twin.guard = lesson.guard
    twin.change(**{setting: value})
    return twin


class Sweep:
    """Runs from many seeds for each value of one setting.

    `groups` has the `Seeds` of each value. With no setting it has one, of the lesson as it is. Runs
    are counted through the seeds of the first value, then those of the second, and so on.
    """

    def __init__(
        self,
        lesson: Lesson,
        setting: str = "",
        values: str | Iterable[object] = (),
        n: int = 1,
        epochs: int | None = None,
        *,
        most_runs: int = MAX_RUNS,
        lesson_with: Callable[[Any], Lesson] | None = None,  # In place of `varied`.
        in_slices: bool = False,  # If so, it is ready once `making` has been run.
    ) -> None:
        self.setting = setting
        self.n = n = read_whole(n, "The number of seeds", 1, MAX_SEEDS)
        self.values = _read_values(lesson, setting, values)
        self.labels = [lesson.setting(setting).shown(value) for value in self.values]
        count = max(len(self.values), 1)
        if count * n > most_runs:
            raise InputError(
                f"{count} values with {n} seeds each make {count * n:,} runs, "
                f"and the limit is {most_runs:,}."
            )
        lesson.check_training()
        if n > 1 and lesson.rules and "seed" in lesson.rules.locked:
            raise InputError("This exercise locks seed, so the number of seeds must be 1.")

        self.making = self._make(lesson, lesson_with or partial(varied, lesson, setting), epochs)
        if not in_slices:
            finish(self.making)

    def _make(
        self, lesson: Lesson, lesson_with: Callable[[Any], Lesson], epochs: int | None
    ) -> Slices[None]:
        lessons = (yield from self._lessons(lesson_with)) or [lesson]
        epochs = lesson.usual_epochs() if epochs is None else epochs
        self.groups = [Seeds(each, self.n, epochs, PAST_BYTES // len(lessons)) for each in lessons]
        self.epochs = max(group.epochs for group in self.groups)
        self.criterion = ", or ".join(dict.fromkeys(group.criterion for group in self.groups))

    def __len__(self) -> int:
        return len(self.groups) * self.n

    @property
    def epoch(self) -> int:
        """The epoch that every run has finished, unless it stopped earlier."""
        going = [group.epoch for group in self.groups if not group.done]
        return min(going) if going else max(group.epoch for group in self.groups)

    def work(self) -> Generator[None, None, None]:
        """Train in slices. The value that is behind goes next, so a sweep cut short is fair."""
        while going := [group for group in self.groups if not group.done]:
            next(min(going, key=lambda group: (group.has_begun, group.epoch)).work(), None)
            yield

    def solved(self) -> list[bool]:
        return [each for group in self.groups for each in group.solved().tolist()]

    def run(self, k: int) -> Run:
        group, which = self._find(k)
        return group.run(which)

    def earlier_runs(self, k: int) -> list[Run]:
        group, which = self._find(k)
        return group.earlier_runs(which)

    def _find(self, k: int) -> tuple[Seeds, int]:
        group, which = divmod(read_whole(k, "The run", 0, len(self) - 1), self.n)
        return self.groups[group], which

    def _lessons(self, lesson_with: Callable[[Any], Lesson]) -> Slices[list[Lesson]]:
        """Make a lesson for each value, checking the limits as it goes so as to refuse early."""
        lessons: list[Lesson] = []
        for value in self.values:
            yield len(lessons) / len(self.values)
            with at(f"With {self.setting} at {quote(as_text(value))}"):
                lessons.append(lesson_with(value))
                lessons[-1].check_training()
            if self.n * sum(each.network.theta.size for each in lessons) > MAX_WEIGHTS:
                raise InputError(
                    f"These runs have over {MAX_WEIGHTS:,} weights in all, which is the limit. "
                    "Ask for fewer seeds or values."
                )
            if held_bytes(each.run for each in lessons if any(each.own.values())) > MAX_DATA_BYTES:
                raise InputError(
                    f"These runs need over {MAX_DATA_BYTES // 10**6} MB of data in all, "
                    "which is the limit. Ask for fewer values."
                )
        return lessons


def _read_values(lesson: Lesson, name: str, given: str | Iterable[object]) -> list[Any]:
    texts = split_values(given) if isinstance(given, str) else list(given)
    if not name:
        if given:
            raise InputError("Name the setting that these values are for.")
        return []
    setting = lesson.setting(name)
    if texts in ([], [""]):
        raise InputError(f"Give values for {name}, with semicolons between: {setting.allowed()}.")
    if len(texts) > MAX_VALUES:
        raise InputError(f"A sweep takes at most {MAX_VALUES} values, not {len(texts):,}.")
    is_a_list = isinstance(given, str) and len(texts) == 1 and "," in given
    if is_a_list and isinstance(setting, Number | Speed | Whole):  # 0,5 may be one value or two.
        raise InputError(f"{quote(given)} has a comma. Put semicolons between values.")
    values: list[Any] = []
    for text in texts:
        try:
            value = setting.read(() if text == "none" and isinstance(setting, Widths) else text)
        except InputError as error:
            raise InputError(f"{error}{' Put semicolons between values.' * is_a_list}") from None
        if value in values:
            raise InputError(f"The values of {name} have {quote(setting.shown(value))} twice.")
        values.append(value)
    return values
