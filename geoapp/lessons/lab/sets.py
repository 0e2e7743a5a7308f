"""The lab's built-in data. The first six have TensorFlow Playground's names, shapes and scales."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import polar
from geoapp.nn.randomness import normal, uniform

REACH = 6.0
N_LABELLED, N_VALUED = 500, 1200

# From a seed, ν = noise / 100 and a number of classes, to points and their targets.
Sampler = Callable[[int, float, int], tuple[Array, Array]]


@dataclass(frozen=True)
class LabSet:
    label: str
    problem: str
    sample: Sampler  # A class is given by its index. Of two, index 0 is −1 and index 1 is +1.
    many_classes: bool = False


def _box(seed: int, purpose: str, n: int, reach: float) -> Array:
    return uniform(seed, purpose, n, 2, low=-reach, high=reach)


def _dealt(k: int) -> tuple[Array, Array]:
    """Return each point's class, dealt in turn, and its place from 0 to 1 within that class."""
    places, classes = np.divmod(np.arange(N_LABELLED), k)
    return classes, places / (places[-1] + 1)


def _circle(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    inner, (r, turns) = _dealt(2)[0], uniform(seed, "polar", 2, N_LABELLED)
    points = polar(np.where(inner, 2.5 * r, 3.5 + 1.5 * r), turns)
    return points, np.hypot(*(points + nu * _box(seed, "noise", N_LABELLED, 5)).T) < 2.5


def _xor(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    points = _box(seed, "points", N_LABELLED, 5)
    points += np.where(points > 0, 0.3, -0.3)
    return points, (points + nu * _box(seed, "noise", N_LABELLED, 5)).prod(axis=1) >= 0


def _gauss(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    classes, spread = _dealt(2)[0], np.sqrt(0.5 + 7 * nu)
    return (4 * classes - 2)[:, None] + spread * normal(seed, "points", N_LABELLED, 2), classes


def _spiral(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    classes, t = _dealt(2)
    points = polar(5 * t, 1.75 * t + (1 - classes) / 2)[:, ::-1]
    return points + nu * _box(seed, "noise", N_LABELLED, 1), classes


def _blobs(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    classes, spread = _dealt(k)[0], np.sqrt(1.6 / k + 3 * nu)
    return polar(3.6, classes / k + 1 / 4) + spread * normal(seed, "points", N_LABELLED, 2), classes


def _pinwheel(seed: int, nu: float, k: int) -> tuple[Array, Array]:
    classes, t = _dealt(k)
    blur = (0.5 / k + nu) * normal(seed, "noise", N_LABELLED, 2)
    return polar(0.7 + 4.6 * t, classes / k + 1.8 * t / k) + blur, classes


def _surface(height: Callable[[Array], Array]) -> Sampler:
    def sample(seed: int, nu: float, k: int) -> tuple[Array, Array]:
        points = _box(seed, "points", N_VALUED, REACH)
        return points, height(points + nu * _box(seed, "noise", N_VALUED, REACH))

    return sample


def _cones(points: Array) -> Array:
    """Return the heights at these points of six cones of radius 2, which do not overlap."""
    tips = np.array([(x, y) for y in (2.5, -2.5) for x in (-4, 0, 4)])
    heights = np.maximum(1 - np.linalg.norm(points[:, None] - tips, axis=-1) / 2, 0)
    return heights @ np.array([1, -1, 1, -1, 1, -1])


LAB_SETS = {
    "circle": LabSet("Circle", "classification", _circle),
    "xor": LabSet("Exclusive or", "classification", _xor),
    "gauss": LabSet("Two Gaussians", "classification", _gauss),
    "spiral": LabSet("Spiral", "classification", _spiral),
    "reg-plane": LabSet("Plane", "regression", _surface(lambda points: points.sum(axis=1) / 10)),
    "reg-gauss": LabSet("Six cones", "regression", _surface(_cones)),
    "blobs": LabSet("Many blobs", "classification", _blobs, many_classes=True),
    "pinwheel": LabSet("Pinwheel", "classification", _pinwheel, many_classes=True),
}
