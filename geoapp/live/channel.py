"""The channel that sends frames to one browser, no faster than it paints them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from geoapp.live.frames import Feed, Frame, pack
from geoapp.live.pieces import in_pieces

IN_FLIGHT = 2  # One frame being painted, and one on its way.


class Channel:
    """A sender of frames that waits for the browser to acknowledge them.

    A hidden or stalled page acknowledges nothing, so nothing is drawn or queued for it.
    """

    def __init__(self, feed: Feed, send: Callable[[bytes], None]) -> None:
        self.feed = feed
        self.riders: Callable[[], Frame] = dict  # What else goes out whenever a frame does.
        self._send = send
        self._credit = 0
        self._count = 0
        self._posted: Frame = {}
        self._held = False

    def open(self) -> None:
        self.feed.forget()
        self._credit = IN_FLIGHT

    def close(self) -> None:
        self._credit = 0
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

    def flush(self) -> None:
        if self._held or not self._credit:
            return
        if frame := self.feed.changes() | self.riders() | self._posted:
            self._posted = {}
            self._count = (self._count + 1) % self.feed.slowdown
            if self._count:
                frame["needs_no_answer"] = True
            else:
                self._credit -= 1
            self._transmit(frame)

    def send_now(self, **values: Any) -> None:
        """Send values at once, outside the frames, so that even a hidden tab gets them."""
        self._transmit(values | {"needs_no_answer": True})

    def _transmit(self, frame: Frame) -> None:
        for message in in_pieces(pack(frame)):
            self._send(message)
