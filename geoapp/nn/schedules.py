"""Schedules: how the learning rate shrinks as training goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """A schedule, whose `share` is the share of the rate left after a number of periods."""

    label: str
    share: Callable[[float], float]
    source: str  # The same in exported code.


SCHEDULES = {
    "constant": Schedule("Constant", lambda periods: 1.0, "1"),
    "step": Schedule("Halve in steps", lambda p: 0.5 ** math.floor(p), "0.5 ** (epoch // PERIOD)"),
    "exponential": Schedule("Halve smoothly", lambda p: 0.5**p, "0.5 ** (epoch / PERIOD)"),
    "cosine": Schedule(
        "Cosine, restarting",
        lambda p: (1 + math.cos(math.pi * (p % 1))) / 2,
        "(1 + np.cos(np.pi * (epoch / PERIOD % 1))) / 2",
    ),
}
