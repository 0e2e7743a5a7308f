"""Loss, accuracy and confusion: quickly from a sample, or exactly and a slice at a time."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data, class_of, confusion_counts
from geoapp.data.sampling import SAMPLE, sample
from geoapp.model.lesson import Lesson
from geoapp.model.measures import Measure, score
from geoapp.nn.losses import Loss
from geoapp.nn.network import Network

from .data import LabData


def gap(lesson: Lesson) -> float:
    return lesson.scores.get("test_loss", math.nan) - lesson.scores.get("loss", math.nan)


def units_on(lesson: Lesson) -> float:
    return sum(lesson.sizes[1:-1]) - len(set(lesson.network.architecture.off))


MEASURES = {
    "units_on": Measure("Hidden units that are on", units_on, "count"),
    "test_accuracy": Measure("Test accuracy", score("test_accuracy"), "share"),
    "test_loss": Measure("Test loss", score("test_loss"), "loss"),
    "validation_accuracy": Measure("Validation accuracy", score("validation_accuracy"), "share"),
    "validation_loss": Measure("Validation loss", score("validation_loss"), "loss"),
    "gap": Measure("Test loss minus training loss", gap, "loss"),
}


class Exact(NamedTuple):
    scores: dict[str, float]
    confusion: Array | None


def sampled(network: Network, loss: Loss, data: LabData) -> dict[str, float]:
    found: dict[str, float] = {}
    for prefix, part in _parts(data):
        rows = sample(len(part.X))
        of_part = _score(network, loss, data, part.X[rows], part.T[rows])
        found |= {prefix + name: value for name, value in of_part.items()}
    return _completed(found, data)


def sampled_confusion(network: Network, data: LabData) -> Array:
    rows = sample(len(data.judged.X))
    return _count(network, data, data.judged.X[rows], data.judged.T[rows])


def exactly(network: Network, loss: Loss, data: LabData) -> Iterator[Exact | None]:
    """Score every point in slices, yielding None after each slice and at last the result."""
    means: dict[str, float] = {}
    counts = []
    for prefix, part in _parts(data):
        totals = Counter[str]()
        for start in range(0, len(part.X), SAMPLE):
            X, T = part.X[start : start + SAMPLE], part.T[start : start + SAMPLE]
            totals.update({n: v * len(X) for n, v in _score(network, loss, data, X, T).items()})
            if data.source.classes and part is data.judged:
                counts.append(_count(network, data, X, T))
            yield None
        means |= {prefix + name: total / len(part.X) for name, total in totals.items()}
    yield Exact(_completed(means, data), np.sum(counts, axis=0) if counts else None)


def _parts(data: LabData) -> list[tuple[str, Data]]:
    return [(prefix, part) for prefix, part in data.parts.items() if len(part.X)]


def _score(network: Network, loss: Loss, data: LabData, X: Array, T: Array) -> dict[str, float]:
    Z, A = network.forward(X)
    found = {"loss": float(loss.mean(Z[-1], A[-1], T, network.architecture.output))}
    if data.source.classes:
        found["accuracy"] = float((class_of(A[-1], 0) == class_of(T, 0)).mean())
    elif data.source.target:
        found["squares"] = float(((A[-1] - T) ** 2).mean())
    return found


def _completed(means: dict[str, float], data: LabData) -> dict[str, float]:
    """Return the scores, adding for a table those that are not means over its rows."""
    if not data.source.target:
        return means
    found = {name: value for name, value in means.items() if not name.endswith("squares")}
    for prefix, variance in data.variances.items():
        if prefix + "squares" in means and variance > 1e-100:
            found[prefix + "r2"] = 1 - means[prefix + "squares"] / variance
    if "test_squares" in means:
        found["test_error"] = math.sqrt(means["test_squares"]) * float(data.target_scale.spread[0])
    return found | data.baseline


def _count(network: Network, data: LabData, X: Array, T: Array) -> Array:
    return confusion_counts(class_of(T, 0), class_of(network(X), 0), len(data.source.classes))
