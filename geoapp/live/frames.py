"""Frames: what a page shows, as named values that follow a lesson's parameters."""

import json
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
import param

from geoapp.lessons import Lesson

Frame = dict[str, Any]  # Each value is a numpy array, or anything that JSON can hold.

REST = 0.11  # Digits that change faster than this cannot be read, and are dear to lay out.


@dataclass(frozen=True, eq=False)
class Source:
    """A pure function from a lesson to part of a frame, and the parameters that it reads."""

    compute: Callable[[Any], Frame]
    parameters: tuple[str, ...]
    wanted: Callable[[Any], bool] = lambda lesson: True  # While false, it costs nothing.
    rest: float = 0  # While the lesson trains, it is computed at most once in so many seconds.


def source(*parameters: str, **options: Any) -> Callable[[Callable[[Any], Frame]], Source]:
    return lambda compute: Source(compute, parameters, **options)


class Feed:
    """Hands out the values that have changed since it was last asked."""

    def __init__(self, lesson: Lesson, sources: Iterable[Source]) -> None:
        self.lesson = lesson
        self.sources = tuple(sources)
        # On a busy server, rests are this many times as long, and as many frames share an answer.
        self.thrift = 1
        self.forget()
        for name in {name for each in self.sources for name in each.parameters}:
            readers = [each for each in self.sources if name in each.parameters]
            param.depends(lesson.param[name], watch=True)(partial(self._mark_stale, readers))

    def forget(self) -> None:
        """Make the next frame a whole one."""
        self._stale = set(self.sources)
        self._sent: Frame = {}
        self._due: dict[Source, float] = {}

    def hurry(self) -> None:
        """Let no source rest in the next frame, which answers the user."""
        self._due.clear()

    def _mark_stale(self, stale: list[Source], value: object) -> None:
        self._stale.update(stale)

    def changes(self) -> Frame:
        frame, now = {}, monotonic()
        for each in self.sources:
            resting = self.lesson.running and now < self._due.get(each, 0)
            if each in self._stale and not resting and each.wanted(self.lesson):
                self._due[each] = now + each.rest * self.thrift
                self._stale.remove(each)
                frame.update(differences(each.compute(self.lesson), self._sent))
        self._sent.update(frame)
        return frame


def differences(frame: Frame, before: Frame) -> Frame:
    return {k: v for k, v in frame.items() if k not in before or not _same(v, before[k])}


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a is b or (a.shape == b.shape and a.tobytes() == b.tobytes())
    return type(a) is type(b) and bool(a == b)


def pack(frame: Frame) -> bytes:
    """One binary message: the length of a JSON header, the header, then the arrays' bytes."""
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
