"""The loss and its gradient around a network's weights, on a sample of its training points."""

from collections.abc import Iterator

import numpy as np

from geoapp.analysis.many_runs.stack import groups
from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.model.lesson import Lesson
from geoapp.nn.losses import Loss
from geoapp.nn.network import Network

MOST_POINTS = 600  # All the training points of a built-in set at its usual split.


def _points(lesson: Lesson) -> tuple[Array, Array]:
    rows = sample(len(lesson.data.X), MOST_POINTS)
    return lesson.data.X[rows], lesson.data.T[rows]


def gradient(lesson: Lesson, network: Network, loss: Loss) -> Array:
    """Return the gradient of the mean loss, in the order of θ."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(network.backward(*_points(lesson), loss).by_theta)


def gradient_sizes(lesson: Lesson, network: Network) -> Array:
    """Return the root mean square of each layer's gradient, so wide and narrow ones compare."""
    layers = network.architecture.split(gradient(lesson, network, lesson.make_recipe().loss))
    return np.array([np.hypot.reduce(W.ravel()) / np.sqrt(W.size) for W, *_ in layers])


def losses_with(lesson: Lesson, places: list[int], values: Array) -> Iterator[Array]:
    """Yield the loss with these entries of θ set to each row of values, a few rows at a time."""
    network, loss, (X, T) = lesson.network, lesson.shown_loss(), _points(lesson)
    numbers_each = len(X) * sum(lesson.sizes) + network.theta.size

    def of(rows: Array) -> Array:
        stack = np.tile(network.theta, (len(rows), 1))
        stack[:, places] = values[rows]
        with np.errstate(all="ignore"):
            return Network(network.architecture, stack).loss(X, T, loss)

    return map(of, groups(np.arange(len(values)), numbers_each))
