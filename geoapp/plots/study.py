"""Work that is too long for one frame, such as a hundred fits or a whole loss surface.

    @study("data", "hidden")
    def fits(lesson, view):
        twin, curves = lesson.twin(), []   # Before the first yield: the lesson may change later.
        for seed in range(100):
            curves.append(fit(twin, seed))
            yield np.array(curves) if seed % 10 == 9 else None

A study yields every few milliseconds: the result so far, or None if there is nothing new to show.
A picture or a card lists it in `studies`. A drawing names the parameter "findings", and calls
`fits.found(lesson, view)`. So does a read-out, which also names `*fits.parameters`.

A page works on it between frames, and only while that card is on show. An old result stays until
a new one replaces it, so that nothing flickers: a result must hold all that is needed to draw it.
Without a live page there are no frames to keep up, and `found` does all the work at once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from geoapp.model.lesson import Lesson
from geoapp.plots.view import Finding, View
from geoapp.slices import Slices, finish

Result = TypeVar("Result")
Work = Callable[[Any, View], Iterator[Result | None]]


@dataclass(frozen=True, eq=False)
class Study(Generic[Result]):
    work: Work[Result]
    parameters: tuple[str, ...]  # Those of the lesson, or of the view, that it depends on.

    def found(self, lesson: Lesson, view: View) -> Result | None:
        """Return the study's latest result, or None before there is any."""
        if not view.works_in_slices:
            finish(self.complete(lesson, view))
        return self.latest(view)

    def complete(self, lesson: Lesson, view: View) -> Slices[None]:
        """Bring the study up to date in slices, and store only its last result."""
        if not self.is_current(lesson, view):
            subject, result = self.subject(lesson, view), None
            for each in self.work(lesson, view):
                result = result if each is None else each
                yield None
            view.findings[self] = Finding(subject, result)

    def latest(self, view: View) -> Result | None:
        """Return the stored result, however old, doing no work. A study may build on it."""
        result: Result | None = view.findings.get(self, Finding((), None)).result
        return result

    def subject(self, lesson: Lesson, view: View) -> tuple[object, ...]:
        return tuple(getattr(lesson if n in lesson.param else view, n) for n in self.parameters)

    def is_current(self, lesson: Lesson, view: View) -> bool:
        """Return whether the latest finding is about the lesson as it is now."""
        before = view.findings[self].subject if self in view.findings else ()
        now = self.subject(lesson, view)
        return len(before) == len(now) and all(map(_same, before, now))


def study(*parameters: str) -> Callable[[Work[Result]], Study[Result]]:
    return lambda work: Study(work, parameters)


def _same(a: object, b: object) -> bool:
    return a is b or (not isinstance(a, np.ndarray) and a == b)
