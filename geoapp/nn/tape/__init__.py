"""A tape makes a step of training fast, so that the rules themselves can stay plain.

A small network spends its time in calling numpy, and not in arithmetic. So a step is run once on
stand-ins for its arrays, which note each call together with the array that took its result. From
then on the step is just that list of calls, writing into those same arrays.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap
from operator import call

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.tape.biases import BiasRecording
from geoapp.nn.tape.recording import UnrecordableError
from geoapp.nn.tape.shortcuts import shortened
from geoapp.nn.tape.stand_in import StandIn


class Tape:
    """A recorded step: `play()` does what `step(*arrays)` would to the arrays as they are then."""

    def __init__(self, step: Callable[..., None], arrays: Sequence[Array]) -> None:
        self.nbytes = sum(array.nbytes for array in arrays)
        self.play: Callable[[], object]
        recording = BiasRecording()
        try:
            with np.errstate(all="ignore"):
                step(*(StandIn(array, recording) for array in arrays))
        except UnrecordableError:
            self.play = partial(step, *arrays)
        else:
            calls = [(each.function, *each.arguments) for each in shortened(recording, arrays)]
            self.play = lambda: deque(starmap(call, calls), 0)  # This loop runs in C.
            self.nbytes += recording.nbytes
