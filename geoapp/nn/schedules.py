"""Schedules: how the learning rate shrinks as training goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """A schedule, whose `share` is the share of the rate left after a number of periods."""

    label: str
    share: Callable[[float], float]


SCHEDULES = {
    "constant": Schedule("Constant", lambda periods: 1.0),
    "step": Schedule("Halve in steps", lambda periods: 0.5 ** math.floor(periods)),
    "exponential": Schedule("Halve smoothly", lambda periods: 0.5**periods),
    "cosine": Schedule("Cosine, restarting", lambda p: (1 + math.cos(math.pi * (p % 1))) / 2),
}
