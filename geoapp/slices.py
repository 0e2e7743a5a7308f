"""Long work as a generator, so that whoever runs it can do other things between its slices.

It yields every few milliseconds: the share that is done, or None. Closing it cancels it.
"""

from collections.abc import Generator, Hashable
from contextlib import closing
from time import perf_counter
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
Slices = Generator[float | None, None, T]

SLICE = 0.004  # Seconds, for work that can stop at any moment.
HEAD_START = 0.1  # Seconds of its own work that a job does before it waits in a line.


def finish(slices: Slices[T]) -> T:
    """Run all the slices now, and return the result."""
    while True:
        try:
            next(slices)
        except StopIteration as end:
            return cast(T, end.value)


def stretch(slices: Slices[T], start: float, end: float) -> Slices[T]:
    """Run slices as part of a longer job, scaling their shares to lie from `start` to `end`."""
    with closing(slices):
        while True:
            try:
                share = next(slices)
            except StopIteration as last:
                return cast(T, last.value)
            yield None if share is None else start + share * (end - start)


class Joint(Generic[T]):
    """Shared work that is done once, a slice at a time, by whoever is waiting for it."""

    def __init__(self, slices: Slices[T]) -> None:
        self.slices = slices
        self.share, self.seconds, self.is_done = 0.0, 0.0, False
        self.takers = 0
        self._end: BaseException = StopIteration()

    def advance(self) -> None:
        began = perf_counter()
        try:
            self.share = next(self.slices) or self.share
        except Exception as end:  # A failure belongs to those who want the result.
            self.is_done, self._end = True, end
        self.seconds += perf_counter() - began

    def result(self) -> T:
        if isinstance(self._end, StopIteration):
            return cast(T, self._end.value)
        raise self._end


class Line:
    """Jobs of one kind, done one after another, so that only one fills the memory at a time.

    Whoever waits spends their turns on the job at the front. Jobs with equal keys are done once.
    """

    def __init__(self) -> None:
        self._joints: dict[Hashable, Joint[Any]] = {}

    def take(self, key: Hashable, slices: Slices[T]) -> Slices[T]:
        joint = self._joints.setdefault(key, Joint(slices))
        joint.takers += 1
        try:
            longest = 1.0
            while not joint.is_done:
                line = [each for each in self._joints.values() if not each.is_done]
                (joint if joint.seconds < HEAD_START else line[0]).advance()
                left = sum(1 - each.share for each in line[: line.index(joint) + 1])
                line.clear()  # The others' results are not this one's to hold.
                longest = max(longest, left)
                yield 1 - left / longest
            return cast(T, joint.result())
        finally:
            joint.takers -= 1
            if not joint.takers:
                del self._joints[key]
                joint.slices.close()
