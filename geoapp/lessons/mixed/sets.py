"""The mixed lesson's data sets, each of two classes in the plane."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import REACH, Data, polar, two_classes
from geoapp.nn.randomness import normal


@dataclass(frozen=True)
class TwoClasses:
    """Two shapes in the plane, traced as t runs from 0 to 1 and blurred by Gaussian noise."""

    label: str
    shapes: Callable[[Array], tuple[Array, Array]]
    blur: float

    def sample(self, seed: int, n_each: int = 100) -> Data:
        shapes = np.stack(self.shapes((np.arange(n_each) + 0.5) / n_each))
        points = shapes + self.blur * normal(seed, "blur", *shapes.shape)
        return two_classes(*points.clip(-REACH, REACH))


def _blobs(t: Array) -> tuple[Array, Array]:
    centre = np.tile([1.1, 0.9], (len(t), 1))
    return centre, -centre


def _moons(t: Array) -> tuple[Array, Array]:
    upper = polar(1.6, t / 2) - [0.8, 0.4]
    return upper, -upper


def _quadrants(t: Array) -> tuple[Array, Array]:
    diagonal = np.round(t) / 2 + 1 / 8
    return polar(1.9, diagonal), polar(1.9, diagonal + 1 / 4)


def _spirals(t: Array) -> tuple[Array, Array]:
    along = np.sqrt(t)  # Spreads the points evenly over the arm's length.
    arm = polar(0.2 + 2.5 * along, 1.25 * along)
    return arm, -arm


TWO_CLASS_SETS = {
    "blobs": TwoClasses("Two blobs", _blobs, blur=0.5),
    "moons": TwoClasses("Moons", _moons, blur=0.16),
    "quadrants": TwoClasses("Quadrants", _quadrants, blur=0.42),
    "rings": TwoClasses("Rings", lambda t: (polar(0.9, t), polar(2.2, t)), blur=0.16),
    "spirals": TwoClasses("Spirals", _spirals, blur=0.07),
}
