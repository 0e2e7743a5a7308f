"""What an exercise's goals can bound, measured alike for every kind of model."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.model.large.sampled import HELD_BACK_MEASURES, SampledLesson
from geoapp.model.measures import COMMON, Measure, score
from geoapp.nn.activations import SIGMOID, SOFTMAX
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.losses import CROSS_ENTROPY

RUNNING_AVERAGES = ("mean", "variance")  # They can do nothing that the gain and b could not.
COLOURS = 3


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
    differs from input to input is itself a layer of weights.
    """
    scaler = lesson.own["scaler"]
    uneven = [each for each in (scaler.scale if scaler else ()) if not _is_even(each)]
    first = next(layer for layer in lesson.architecture.chain if not isinstance(layer, Dropout))
    if uneven and isinstance(first, Dense):
        return 0 if first.biased else first.n_out
    return sum(map(len, uneven))


def _is_even(values: Array) -> bool:
    """Return whether these are all one number, or one for each colour of an image."""
    channels = values.reshape(1 if len(values) % COLOURS else COLOURS, -1)
    return bool(np.allclose(channels, channels[:, :1], rtol=1e-9, atol=1e-12))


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
