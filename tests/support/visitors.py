"""A page with no browser: the test sends its actions, receives its frames and moves its clock."""

import json
import struct

import numpy as np

from geoapp.pages.scene import Host
from geoapp.pages.staged import StagedPage
from geoapp.runs.saved import write_run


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


class Visitor:
    def __init__(self, lesson, host=None, **hello):
        self.lesson, self.frames, self.shown = lesson, [], {}
        self.page = StagedPage(lesson, host or Host())
        self.page.stage._send_msg = self._received
        self.do("hello", **hello or {"kept": write_run(lesson.run)})

    def _received(self, message):
        self.frames.append(unpack(message))
        self.shown |= self.frames[-1]

    def send(self, action, **fields):
        self.page.stage._handle_msg(json.dumps({"do": action, **fields}))

    def do(self, action, **fields):
        """Send an action, and acknowledge the frame that answers it."""
        self.send(action, **fields)
        self.send("painted")
