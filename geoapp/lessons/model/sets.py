"""The built-in points: for a page that has no model yet, and for exercises."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from geoapp.data.images import digits
from geoapp.data.points import polar
from geoapp.interop.point_set import PointSet
from geoapp.nn.randomness import uniform


class BuiltInPoints(NamedTuple):
    label: str
    points: Callable[[], PointSet]
    model: str  # One that fits them.


@cache
def ring() -> PointSet:
    y = np.arange(400, dtype=np.int32) % 2
    X = polar(1.6 * y + uniform(1, "radius", 400), uniform(1, "turns", 400))
    return PointSet(X, y, 300, ("in", "out"))


@cache
def handwriting() -> PointSet:
    images = digits()
    X = images.pixels[:, None] / np.float32(255)
    n_train = images.n_train + images.n_validation
    return PointSet(X, images.labels.astype(np.int32), n_train, images.classes)


SETS = {
    "ring": BuiltInPoints("Ring", ring, "inputs 2, dense 6, tanh, dense 2"),
    "digits": BuiltInPoints(
        "Digits", handwriting, "float32, inputs 1 28 28, reshape 784, dense 10"
    ),
}
