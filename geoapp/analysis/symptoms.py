"""Measurements of a run that is going badly. `diagnoses` puts them into words."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.lessons import Lesson
from geoapp.lessons.lab import sample
from geoapp.nn.network import Network, Trace

MIN_EPOCHS = 20  # Under the present settings, before anything is said about a trend.
MIN_POINTS = 8  # Of the curve, likewise.
HEADWAY = 0.05  # A loss that falls by less than this share has stalled.
SAMPLE = 500  # Points on which the units are examined.
FLAT = 0.05  # Of an activation's slope at 0.
NEARLY_ALL = 0.9  # Of the points.
SAME = 1e-3  # Weights that differ by less are identical.


class Units(NamedTuple):
    """So many units of one layer, which is counted from 1."""

    layer: int
    n: int
    of: int


def recent_curve(lesson: Lesson) -> Array | None:
    """The later half of the curve since the settings last changed, once that is long enough."""
    curve, now = lesson.curve, lesson.settings
    since = curve[0, 0]
    runs = lesson.timeline.runs
    for run in reversed(runs):
        if any(run.settings[name] != now[name] for name in now.keys() - lesson.display):
            break
        since = run.progress.epoch if run is not runs[0] else curve[0, 0]
    recent = curve[curve[:, 0] >= (since + lesson.epoch) / 2]
    return recent if lesson.epoch - since >= MIN_EPOCHS and len(recent) >= MIN_POINTS else None


def has_stalled(losses: Array) -> bool:
    earlier, later = np.array_split(losses, 2)
    return bool(later.mean() >= (1 - HEADWAY) * earlier.mean())


def sampled_trace(lesson: Lesson) -> Trace:
    X = lesson.data.X
    return lesson.network.forward(X[sample(len(X), SAMPLE)])


def dead_units(network: Network, trace: Trace) -> Units | None:
    """Units that give 0 and have no slope, on every point."""
    slope = network.architecture.hidden.slope
    pairs = zip(trace.Z[:-1], trace.A[1:-1], strict=True)
    return _worst_layer(network, [((A == 0) & (slope(Z, A) == 0)).all(axis=0) for Z, A in pairs])


def saturated_units(network: Network, trace: Trace) -> Units | None:
    """Units that are on the flat ends of an S-shaped activation, on nearly every point."""
    hidden, z = network.architecture.hidden, np.array([-10.0, 0.0, 10.0])
    left, middle, right = np.broadcast_to(hidden.slope(z, hidden.apply(z)), 3).astype(float)
    if max(abs(left), abs(right)) >= FLAT * middle:
        return None
    pairs = zip(trace.Z[:-1], trace.A[1:-1], strict=True)
    flat = [np.mean(hidden.slope(Z, A) < FLAT * middle, axis=0) >= NEARLY_ALL for Z, A in pairs]
    return _worst_layer(network, flat)


def identical_units(network: Network) -> Units | None:
    """Units whose weights in and out equal another's. They get equal updates, so stay equal."""
    marked = []
    for k, (W, b) in enumerate(network.layers[:-1]):
        wiring = np.column_stack([W, b, network.layers[k + 1].W.T])
        same = (np.abs(wiring[:, None] - wiring) < SAME).all(axis=-1) & _is_on(network, k)
        marked.append(same[same.sum(axis=1).argmax()] & (same.sum(axis=1).max() > 1))
    return _worst_layer(network, marked)


def _is_on(network: Network, k: int) -> Array:
    architecture = network.architecture
    return np.array([(k, j) not in architecture.off for j in range(architecture.sizes[k + 1])])


def _worst_layer(network: Network, marked: list[Array]) -> Units | None:
    """The layer with the largest share of marked units, if that is at least half."""
    layers = [
        Units(k + 1, int(marks[on].sum()), int(on.sum()))
        for k, marks in enumerate(marked)
        if (on := _is_on(network, k)).any()
    ]
    worst = max(layers, key=lambda units: units.n / units.of, default=None)
    return worst if worst and 2 * worst.n >= worst.of else None
