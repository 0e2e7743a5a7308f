"""Labelled points, and the point sets of the columns and mixed lessons."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.randomness import normal

REACH = 3.0  # The geometry lessons' plane is [−3, 3]².


@dataclass(frozen=True, eq=False)
class Data:
    X: Array  # (n_points, n_inputs)
    T: Array  # (n_points, n_outputs): the targets.

    def __post_init__(self) -> None:
        frozen(self.X)
        frozen(self.T)

    @property
    def nbytes(self) -> int:
        return self.X.nbytes + self.T.nbytes


def class_of(Y: Array, middle: float = 0.5) -> Array:
    """Each row's class: argmax y, or for a single output 0 above the middle and 1 otherwise."""
    return (Y[..., 0] <= middle).astype(int) if Y.shape[-1] == 1 else Y.argmax(axis=-1)


def two_classes(first: Array, second: Array) -> Data:
    """The first points get the target e₁, and the second e₂."""
    T = np.repeat(np.eye(2), [len(first), len(second)], axis=0)
    return Data(np.concatenate([first, second]), T)


def polar(radius: Array | float, turns: Array) -> Array:
    """Points in the plane from radii, and angles in whole turns."""
    angle = 2 * np.pi * turns
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def clusters(seed: int) -> Data:
    """Two clusters in ℝ³. With no bias, only linearly independent centres can reach e₁ and e₂."""
    centres = np.array([[[1.5, 0.3, 0.6]], [[0.3, 1.5, -0.6]]])
    return two_classes(*(centres + 0.35 * normal(seed, "clusters", 2, 30, 3)))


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
