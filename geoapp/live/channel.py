"""The channel that sends frames to one browser, no faster than it paints them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, ClassVar, Protocol
from weakref import WeakSet

from geoapp.live.allowance import Allowance
from geoapp.live.frames import Feed, Frame, pack
from geoapp.live.pieces import in_pieces

IN_FLIGHT = 2  # One frame being painted, and one on its way.
CELL_SHARE = 0.03  # Of a running cell's time, that goes in drawing all the pages of its lesson.


class Detour(Protocol):
    """Another way to a notebook's page, for as long as its hello has not been heard."""

    def is_awaited(self) -> bool: ...
    def send(self, frame: bytes) -> None: ...
    def close(self) -> None: ...


class Channel:
    """A sender of frames that waits for the browser to acknowledge them.

    A hidden or stalled page acknowledges nothing, so nothing is drawn or queued for it.
    """

    _in_notebooks: ClassVar[WeakSet["Channel"]] = WeakSet()

    def __init__(self, feed: Feed, send: Callable[[bytes], None]) -> None:
        self.feed = feed
        self.riders: Callable[[], Frame] = dict  # What else goes out whenever a frame does.
        self._send = send
        self._credit = 0
        self._count = 0
        self._posted: Frame = {}
        self._held = False
        self._allowance = Allowance(most=0.01)
        self._is_open = self._is_behind = False
        self._detour: Detour | None = None
        self._detoured: Frame = {}  # Every value so far, since the page may miss any one frame.

    def follow_cells(self, detour: Detour | None = None) -> None:
        """Send frames while a notebook's cell runs, though a busy kernel hears no answers."""
        self._in_notebooks.add(self)
        self._detour = detour
        if detour:
            self._send_by(detour)

    def open(self) -> None:
        self.feed.forget()
        self._credit, self._is_open = IN_FLIGHT, True
        if self._detour:
            self._detour.close()
            self._detour, self._detoured = None, {}

    def close(self) -> None:
        self._credit = 0
        self._in_notebooks.discard(self)
        self.feed.close()

    def acknowledge(self) -> bool:
        """Note that the browser took a frame, and return whether another may be waiting."""
        was_stalled, self._credit = not self._credit, min(self._credit + 1, IN_FLIGHT)
        return was_stalled

    def post(self, **values: Any) -> None:
        """Add to the next frame something that is not part of the lesson, such as a message."""
        self._posted.update(values)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Send all that changes inside the block as one frame."""
        was_held, self._held = self._held, True
        try:
            yield
        finally:
            self._held = was_held
            self.flush()

    def offer(self) -> bool:
        """Send what has changed, and return False if it was put off to spare a running cell."""
        is_on_show = self._detour.is_awaited() if self._detour else self._is_open
        if self._held or not is_on_show or self not in self._in_notebooks:
            self.flush()
            return True
        pages = sum(each.feed.lesson is self.feed.lesson for each in self._in_notebooks)
        self._is_behind = not self._allowance.remains(CELL_SHARE / pages)
        if not self._is_behind:
            self._send_during_cell()
        return not self._is_behind

    @classmethod
    def end_cell(cls, _result: object = None) -> None:
        """Send the frames that were put off, since the next cell may begin at once."""
        for channel in list(cls._in_notebooks):
            if channel._is_behind:
                channel._send_during_cell()

    def _send_during_cell(self) -> None:
        began, self._is_behind = perf_counter(), False
        if self._detour:
            self._send_by(self._detour)
        elif frame := self._next_frame():
            self.send_now(**frame)
        self._allowance.spend(perf_counter() - began)

    def flush(self) -> None:
        if self._held or not self._credit:
            return
        if frame := self._next_frame():
            self._count = (self._count + 1) % self.feed.slowdown
            if self._count:
                frame["needs_no_answer"] = True
            else:
                self._credit -= 1
            self._transmit(frame)

    def send_now(self, **values: Any) -> None:
        """Send values at once, outside the frames, so that even a hidden tab gets them."""
        self._transmit(values | {"needs_no_answer": True})

    def _send_by(self, detour: Detour) -> None:
        self._detoured |= self.feed.changes()
        detour.send(pack(self._detoured | {"needs_no_answer": True}))

    def _next_frame(self) -> Frame:
        frame, self._posted = self.feed.changes() | self.riders() | self._posted, {}
        return frame

    def _transmit(self, frame: Frame) -> None:
        for message in in_pieces(pack(frame)):
            self._send(message)
