"""What an exercise's goals can bound, measured alike for every kind of model."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.model.large.sampled import HELD_BACK_MEASURES, SampledLesson
from geoapp.model.measures import COMMON, Measure, score
from geoapp.nn.activations import SIGMOID, SOFTMAX
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.losses import CROSS_ENTROPY

RUNNING_AVERAGES = ("mean", "variance")  # They can do nothing that the gain and b could not.
COLOURS = 3
# A scaler may have been fitted to only so many of the points, and be so many standard errors off.
FEWEST_FITTED, STANDARD_ERRORS = 500, 5
RARE = 0.02  # An input that varies in a smaller share of the points may have any scale.
ROUNDING = 1e-4
NEAR = 0.02  # To 0 or to 1.


def count_weights(lesson: SampledLesson) -> int:
    """Count the numbers that a model could have learnt, as PyTorch counts its parameters."""
    return hidden_in_scaler(lesson) + sum(
        math.prod(shape)
        for layer in lesson.architecture.weighted
        for name, shape in layer.shapes.items()
        if name not in RUNNING_AVERAGES and (layer.biased or name != "b")
    )


def hidden_in_scaler(lesson: SampledLesson) -> int:
    """Count the weights that the scaling of the inputs amounts to.

    A dense layer could do the scaling with its own weights. Before any other layer, a scale that
    differs from input to input is itself a layer of weights, unless the points alone decide it.
    """
    first = next(layer for layer in lesson.architecture.chain if not isinstance(layer, Dropout))
    if not (scaler := lesson.own["scaler"]) or (isinstance(first, Dense) and first.biased):
        return 0
    X, spread = lesson.data.X, scaler.scale.spread
    some = X[sample(len(X))].astype(float)
    varies = (some != np.median(X[sample(len(X), 99)], axis=0)).mean(axis=0) >= RARE
    varies |= not varies.any()
    are_usual = _usual_scaling(X, some, varies)
    are_even = (_is_even(each, varies, np.median(abs(spread[varies]))) for each in scaler.scale)
    learnt = sum(not (usual or even) for usual, even in zip(are_usual, are_even, strict=True))
    return first.n_out if learnt and isinstance(first, Dense) else learnt * len(spread)


def _usual_scaling(X: Array, some: Array, varies: Array) -> tuple[bool, bool]:
    """Return whether the scaled inputs all have a usual centre, and all a usual spread.

    They have if they run from 0 to 1. Otherwise the usual mean is 0, and the usual variance 1.
    """
    some = some[:, varies]
    reach_both = (X.min(axis=0) <= NEAR) & (X.max(axis=0) >= 1 - NEAR)
    if reach_both[varies].all() and (abs(some - 0.5) > 0.5 + NEAR).mean(axis=0).max() < RARE:
        return True, True
    allowed = STANDARD_ERRORS / math.sqrt(min(FEWEST_FITTED, len(X) / 2))
    means = some.mean(axis=0)
    squares = (some - means) ** 2
    variances = squares.mean(axis=0) + 1e-30
    scatter = np.maximum(squares.std(axis=0) / variances, 1)
    return (
        bool((abs(means) <= allowed * np.sqrt(variances)).all()),
        bool((abs(np.log(variances)) <= allowed * scatter).all()),
    )


def _is_even(values: Array, counted: Array, unit: float) -> bool:
    """Return whether the values that count are one number, or one for each colour of an image."""
    channels = np.where(counted, values, np.nan).reshape(
        1 if len(values) % COLOURS else COLOURS, -1
    )
    ranges = np.fmax.reduce(channels, axis=1) - np.fmin.reduce(channels, axis=1)
    return not (ranges > ROUNDING * unit).any()


def _comparable(measure: Measure) -> Measure:
    """Return a measure of loss that, for classes, takes only the cross-entropy of true chances."""

    def compute(lesson: SampledLesson) -> float:
        has_chances = lesson.architecture.output is (SOFTMAX if lesson.sizes[-1] > 1 else SIGMOID)
        is_usual = has_chances and lesson.shown_loss() is CROSS_ENTROPY
        return measure.compute(lesson) if is_usual or not lesson.class_names() else math.nan

    return measure._replace(compute=compute)


MEASURES = {
    name: _comparable(measure) if measure.kind == "loss" else measure
    for name, measure in (COMMON | HELD_BACK_MEASURES).items()
} | {
    "weights": Measure("Weights", count_weights, "count"),
    "r2": Measure("R²", score("r2")),
    "test_r2": Measure("Test R²", score("test_r2")),
}
