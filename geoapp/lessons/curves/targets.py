"""The curves to learn, all on [−1, 1]."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array, frozen

Curve = Callable[[Array], Array]
GRID = frozen(np.linspace(-1, 1, 201))  # Where curves are drawn, and where a fit is tested.


class TargetCurve(NamedTuple):
    label: str
    curve: Curve


def _through(*heights: float) -> Curve:
    """Return the curve made of straight lines between evenly spaced heights."""
    return lambda x: np.interp(x, np.linspace(-1, 1, len(heights)), heights)


TARGETS = {
    "sine": TargetCurve("Sine", lambda x: np.sin(np.pi * x)),
    "tent": TargetCurve("Tent", _through(0, 0, 1, 0, 0)),
    "bump": TargetCurve("Bump", lambda x: (np.tanh(8 * (x + 0.4)) - np.tanh(8 * (x - 0.4))) / 2),
    "ripples": TargetCurve("Ripples", lambda x: 0.7 * np.sin(3 * x + 1) + 0.4 * np.sin(9 * x)),
    "zigzag": TargetCurve("Zigzag", _through(1, -1, 1, -1, 1, -1, 1, -1, 1)),
    "step": TargetCurve("Step", lambda x: np.where(x < 0.105, -0.7, 0.7)),
}
