"""A page with no browser: the test sends its actions, receives its frames and moves its clock."""

import json
import math
import struct

import numpy as np

from geoapp.hosts.panel_page import PanelPage
from geoapp.live.frames import Feed, pack
from geoapp.plots.view import View
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.work.autosave import whole_note


def unpack(message):
    """The inverse of `pack`, as store.js does it."""
    start = 4 + struct.unpack_from("<I", message)[0]
    frame, arrays = json.loads(message[4:start])
    for key, (kind, offset, shape) in arrays.items():
        assert kind in "Bfd", f"The browser has no array type for {key}."
        assert (start + offset) % 8 == 0, f"{key} is not aligned."
        frame[key] = np.frombuffer(message, kind, np.prod(shape), start + offset).reshape(shape)
    return frame


class Callback:
    def __init__(self, clock, function):
        self.function = function
        self.stop = lambda: clock.callbacks.remove(self)


class Clock:
    """Stands in for Panel's periodic callbacks, and for the time between them."""

    def __init__(self):
        self.now = 0.0
        self.callbacks = []
        self.cost = 0.0  # Seconds that pass between two readings: how slow the machine is.

    def read(self):
        self.now += self.cost
        return self.now

    def add(self, function, period):
        self.callbacks.append(Callback(self, function))
        return self.callbacks[-1]

    def tick(self, times=1, seconds=1 / 32):
        for _ in range(times):
            self.now += seconds
            for callback in list(self.callbacks):
                callback.function()


def whole_frame(lesson, view=None):
    """All that a page would show, computed afresh. With no view, every card is on show."""
    layout = layout_of(lesson.slug)
    feed = Feed(lesson, view or View(shown=frozenset(layout.cards)), layout.readouts)
    feed.close()
    return unpack(pack(feed.changes()))


def kept(lesson, view=None):
    """A lesson's work, as a browser that had kept it would offer it."""
    return json.loads(json.dumps(whole_note(lesson, view or View())["put"]))


def receiver(take):
    """Takes Python's messages as frames.js does, and hands on each frame once it is whole."""
    pieces = bytearray()

    def receive(message):
        frame = unpack(message)
        if "piece" not in frame:
            take(frame)
            return
        pieces[frame["at"] :] = frame["piece"].tobytes()
        if len(pieces) == frame["of"]:
            receive(bytes(pieces))

    return receive


class Visitor:
    """`works` holds the parts of each piece of work that the page has begun, as a browser would."""

    def __init__(self, lesson, host=None, **hello):
        self.lesson, self.frames, self.shown = lesson, [], {}
        self.works, self.notes = [], []
        self.page = PanelPage(lesson, host or Host())
        self.page.tasks.at_once = math.inf  # At 0, a task is done by the clock's ticks instead.
        self.view = self.page.view
        self.page.component._send_msg = receiver(self._received)
        self._offered = (hello := hello or {"kept": kept(lesson)}).get("kept")
        self.do("hello", **hello)

    def _received(self, frame):
        self.frames.append(frame)
        self.shown |= frame
        for note in frame.get("keep", ()):
            self.notes.append(note)
            if "begins" in note:
                self.works.append(dict(self._offered) if note["begins"] == "continued" else {})
            self.works[-1] |= note["put"]
            for name in note["drop"]:
                del self.works[-1][name]

    def send(self, action, **fields):
        self.page.component._handle_msg(json.dumps({"do": action, **fields}))

    def do(self, action, **fields):
        """Send an action, and acknowledge the frame that answers it."""
        self.send(action, **fields)
        self.send("painted")
