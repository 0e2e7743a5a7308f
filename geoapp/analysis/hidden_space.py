"""Where the points lie as each layer sees them, flattened to a plane."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import polar
from geoapp.model.lesson import Lesson

RIDGE = 1e-4


def stop_names(lesson: Lesson) -> list[str]:
    return ["input", *(f"layer {k}" for k in range(1, len(lesson.sizes) - 1)), "output"]


def embed(lesson: Lesson, points: Array, n_data: int, morph: float, camera: Array) -> Array:
    """Return where the points are drawn, `morph` of the way from input to output.

    The points are given in the user's units. The first `n_data` are training points, which alone
    decide the projection and are scaled to lie within ±1. `camera` is the 2 × 3 matrix through
    which a layer of three units is seen.
    """
    Z, A = lesson.network.forward(lesson.encode(points))
    drawn = lesson.plane.project(points)
    guide = _guide(Z[-1], drawn[:, -1])

    def seen_by(k: int) -> Array:
        values = drawn if k == 0 else A[k]
        if values.shape[1] == 1:  # A line. A little of the input's height keeps points apart.
            flat = np.column_stack([_fit(values, n_data), 0.15 * _fit(drawn[:, -1:], n_data)])
        elif values.shape[1] <= 3:
            flat = values @ camera.T if values.shape[1] == 3 else values
        else:
            shadow = values @ _steady_axes(values[:n_data], guide[:n_data])
            flat = np.column_stack([_fit(axis[:, None], n_data) for axis in shadow.T])
        return _fit(flat, n_data)

    place = morph * (len(A) - 1)
    before = min(int(place), len(A) - 2)
    return (before + 1 - place) * seen_by(before) + (place - before) * seen_by(before + 1)


def _guide(sums: Array, height: Array) -> Array:
    """Return two coordinates for a projection to keep: the verdict, and height for two classes."""
    k = sums.shape[1]
    if k > 2:
        return sums @ polar(1, np.arange(k) / k)
    return np.column_stack([sums[:, 0] - (sums[:, 1] if k == 2 else 0), height])


def _steady_axes(values: Array, guide: Array) -> Array:
    """Return two axes at right angles, along which the values best predict the guide.

    They change smoothly with the weights. Principal components would flip and swap.
    """
    centred = values - values.mean(axis=0)
    gram = centred.T @ centred
    damping = (RIDGE * gram.trace() / len(gram) + 1e-12) * np.eye(len(gram))
    axes, triangle = np.linalg.qr(np.linalg.solve(gram + damping, centred.T @ guide))
    return axes * np.where(triangle.diagonal() < 0, -1, 1)


def _fit(values: Array, n_data: int) -> Array:
    """Shift the values, and scale all axes alike, so that the training points just fit in ±1."""
    low, high = values[:n_data].min(axis=0), values[:n_data].max(axis=0)
    return (values - (low + high) / 2) / max((high - low).max() / 2, 1e-9)
