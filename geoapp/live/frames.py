"""Frames: what a page shows, as named values that follow a lesson's parameters."""

import json
import struct
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from geoapp.errors import InputError, quote, suggest
from geoapp.model.folders import blaming
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View

Frame = dict[str, Any]  # Each value is a numpy array, or anything that JSON can hold.
SETTINGS = "settings"  # Among a readout's parameters, it stands for all of the lesson's settings.


@dataclass(frozen=True, eq=False)
class Readout:
    """A pure function from a lesson and a view to part of a frame, and the parameters it reads."""

    compute: Callable[[Any, View], Frame]
    parameters: tuple[str, ...]
    rest: float = 0  # While the lesson trains, it is computed at most once in so many seconds.
    declared_by: object = None  # Where to report a mistake, if that is not `compute`.


def readout(*parameters: str, rest: float = 0) -> Callable[[Callable[[Any, View], Frame]], Readout]:
    return lambda compute: Readout(compute, parameters, rest)


class Feed:
    """The source of a page's frames: the values that have changed since it was last asked.

    Each readout comes with the cards that need it, or with none if the whole page does. While none
    of its cards is on show, it costs nothing.
    """

    def __init__(
        self, lesson: Lesson, view: View, readouts: Mapping[Readout, Collection[str]]
    ) -> None:
        self.lesson, self.view, self.readouts = lesson, view, readouts
        # On a busy server, rests are this many times as long, and as many frames share an answer.
        self.slowdown = 1
        self.forget()
        self._readers: dict[str, list[Readout]] = {}
        for each in readouts:
            for name in self._parameters_of(each):
                self._readers.setdefault(name, []).append(each)
        self._watchers = [
            owner.param.watch(self._mark_stale, [n for n in self._readers if n in owner.param])
            for owner in (lesson, view)
        ]

    def close(self) -> None:
        for owner, watcher in zip((self.lesson, self.view), self._watchers, strict=True):
            owner.param.unwatch(watcher)

    def forget(self) -> None:
        """Forget what was sent, so that the next frame holds every value."""
        self._stale = set(self.readouts)
        self._sent: Frame = {}
        self._due: dict[Readout, float] = {}

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """Update at once the readouts that go stale in the block, since a user is waiting."""
        earlier, self._stale = self._stale, set()
        try:
            yield
        finally:
            self._due = {each: due for each, due in self._due.items() if each not in self._stale}
            self._stale |= earlier

    def changes(self) -> Frame:
        frame, now = {}, monotonic()
        running, shown = self.lesson.running, self.view.shown
        for each, cards in self.readouts.items():
            is_due = each in self._stale and not (running and now < self._due.get(each, 0))
            if is_due and not (cards and shown.isdisjoint(cards)):
                self._due[each] = now + each.rest * self.slowdown
                self._stale.remove(each)
                frame.update(differences(each.compute(self.lesson, self.view), self._sent))
        self._sent.update(frame)
        return frame

    def _parameters_of(self, each: Readout) -> list[str]:
        known = {*self.lesson.param, *self.view.param, SETTINGS}
        if unknown := [name for name in each.parameters if name not in known]:
            with blaming(self.lesson.slug, each.declared_by or each.compute):
                advice = suggest(unknown[0], sorted(known))
                raise InputError(f"There is no parameter {quote(unknown[0])}. {advice}")
        return [*each.parameters, *(self.lesson.declared() if SETTINGS in each.parameters else ())]

    def _mark_stale(self, *events: Any) -> None:
        for event in events:
            self._stale.update(self._readers[event.name])


def differences(frame: Frame, before: Frame) -> Frame:
    return {k: v for k, v in frame.items() if k not in before or not _same(v, before[k])}


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a is b or (a.shape == b.shape and a.tobytes() == b.tobytes())
    return type(a) is type(b) and bool(a == b)


def pack(frame: Frame) -> bytes:
    """Return a frame as bytes: the length of a JSON header, the header, then the arrays' bytes."""
    values, arrays, chunks, offset = {}, {}, [], 0
    for key, value in frame.items():
        if isinstance(value, np.ndarray):
            arrays[key] = (value.dtype.char, offset, value.shape)
            chunk = value.tobytes()
            chunks.append(chunk + bytes(-len(chunk) % 8))  # Typed arrays must be aligned.
            offset += len(chunks[-1])
        else:
            values[key] = value
    header = json.dumps([values, arrays], separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([struct.pack("<I", len(header)), header, *chunks])
