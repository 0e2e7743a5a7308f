"""What an exercise's goal can bound. A lesson adds its own to these, in `Lesson.measures`.

Each is cheap enough for every frame, and is NaN where the lesson has no such number.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson


class Measure(NamedTuple):
    label: str  # It may name the options, in braces.
    compute: Callable[..., float]  # Takes the lesson, and the options by name.
    kind: Literal["share", "count", "loss", "size", "number"] = "number"
    options: tuple[str, ...] = ()


def score(name: str) -> Callable[[Lesson], float]:
    return lambda lesson: lesson.scores.get(name, math.nan)


def nonzero_weights(lesson: Lesson) -> float:
    return sum(int(np.count_nonzero(W)) for W, *_ in lesson.layers if W.ndim == 2)


def rank_ratio(lesson: Lesson, layer: int) -> float:
    """Return σ_min / σ_max: how far W is from a matrix of lower rank, as a share of its size.

    Shrinking W does not change it, and a W of zeros has none.
    """
    if layer > len(lesson.layers) or lesson.layers[layer - 1][0].ndim != 2:
        return math.nan
    singular = np.linalg.svd(lesson.layers[layer - 1][0], compute_uv=False)
    return singular[-1] / singular[0] if singular[0] else math.nan


def miss(lesson: Lesson, input: tuple[float, ...], output: tuple[float, ...]) -> float:
    """Return ‖f(input) − output‖, the distance by which the network misses an output."""
    return math.dist(lesson.network(lesson.encode(np.array([input])))[0], output)


COMMON = {
    "accuracy": Measure("Accuracy", score("accuracy"), "share"),
    "loss": Measure("Loss", score("loss"), "loss"),
    "inputs": Measure("Inputs", lambda lesson: lesson.sizes[0], "count"),
    "layers": Measure("Hidden layers", lambda lesson: len(lesson.sizes) - 2, "count"),
    "units": Measure("Hidden units", lambda lesson: sum(lesson.sizes[1:-1]), "count"),
    "nonzero_weights": Measure("Non-zero weights", nonzero_weights, "count"),
    "epochs": Measure("Epochs", lambda lesson: lesson.epoch, "count"),
    "rank_ratio": Measure(
        "Layer {layer}'s distance from losing rank", rank_ratio, options=("layer",)
    ),
    "miss": Measure("Distance from f{input} to {output}", miss, options=("input", "output")),
}
