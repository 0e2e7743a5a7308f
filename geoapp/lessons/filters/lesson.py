"""Filters: a small row of weights is slid over the image, and a dense layer reads its answers."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.images import ImageClassifier
from geoapp.model.lesson import Lesson
from geoapp.model.measures import Measure
from geoapp.model.settings import Number, Speed, Whole, Widths
from geoapp.nn.activations import ACTIVATIONS, SOFTMAX
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.kind import LayerKind
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.network import Architecture

from .guide import FilterGuide
from .stages import FilterPlane, offsets, stages

ENOUGH = 0.93  # The validation accuracy that counts as having learned.
PLAIN_FOUR = 204  # Among the shipped test digits. It has both level and upright strokes.
SLIDING = {"stride", "padding", "pool"}
MOST_WEIGHTS = 100_000
MOST_READ = 120_000  # The numbers in all of one layer's windows, or in its maps, for one image.


def answer_to(what: str, is_ink: Callable[[Array, Array], Array]) -> Measure:
    """Return a measure of the first kernel's sum, with ink wherever `is_ink(down, right)`."""

    def measure(lesson: Lesson) -> float:
        kernel = stages(lesson.architecture)[0].kernels(lesson.layers[0].W)[0, 0]
        return round(float(kernel[is_ink(*offsets(kernel))].sum()), 5) + 0  # It is in float32.

    return Measure(f"Filter 1 on {what}", measure, "size")


class FilterLesson(ImageClassifier):
    """A lesson that reads images through one or two layers of filters."""

    order = 13
    sample_size = 500  # So the shipped validation and test digits are always scored in full.
    guide = FilterGuide
    plane_kind = FilterPlane
    exercises = ("filters-tour", "find-the-tops", "a-thousand-weights", "survive-a-shift")
    measures: ClassVar[Mapping[str, Measure]] = {
        **ImageClassifier.measures,
        "on_ink": answer_to("solid ink", lambda down, _: down < math.inf),
        "on_left_edge": answer_to("a left edge", lambda _, right: right > 0),
        "on_top_edge": answer_to("a top edge", lambda down, _: down > 0),
    }
    sweeps: ClassVar[Mapping[str, str]] = {
        **ImageClassifier.sweeps,
        "filters": "1; 2; 8",
        "kernel": "1; 3; 5",
        "pool": "2; 4; 12",
    }

    filters = Widths(
        (8,),
        depths=(1, 2),
        widths=(1, 32),
        label="Filters",
        doc="How many filters each layer has: 8 is one layer, and 8,16 is two.",
        role="network",
    )
    kernel = Whole(
        5, bounds=(1, 7), label="Kernel", doc="The side of each filter's window.", role="network"
    )
    stride = Whole(
        1, bounds=(1, 4), label="Stride", doc="How far the window moves each time.", role="network"
    )
    padding = Whole(
        0, bounds=(0, 3), label="Padding", doc="The zeros around each image.", role="network"
    )
    pool = Whole(
        4,
        bounds=(1, 32),
        label="Pool",
        doc="The side of the squares of a map that each keep only their largest number. "
        "1 keeps all, and a pool larger than the map takes the whole map.",
        role="network",
    )
    # Adam gives each weight a step of the same size, which leaves the kernels speckled.
    optimizer = optimizer_choice("momentum")
    learning_rate = Number(0.03)
    speed = Speed(3.0)

    def make_architecture(self) -> Architecture:
        maps = Maps(1, self.side, self.side)
        chain: list[LayerKind] = []
        for count in self.filters:
            side = min(self.kernel, maps.height + 2 * self.padding)
            sliding = Convolution(maps, count, (side, side), self.stride, self.padding)
            chain.append(sliding)
            row, maps = maps.channels * side**2, sliding.output
            _check(max(row, count) * maps.height**2, MOST_READ, "numbers in one layer")
            if (pool := min(self.pool, maps.height)) > 1:
                chain.append(pooling := Pooling(maps, pool))
                maps = pooling.output
            # The largest of some ReLUs is the ReLU of the largest, which takes less work.
            chain.append(Bend(ACTIVATIONS["relu"]))
        layers = (self.side**2, *chain, len(self.class_names()))
        architecture = Architecture(layers, output=SOFTMAX, dtype=np.float32)
        _check(architecture.n_weights, MOST_WEIGHTS, "weights")
        return architecture

    def change(self, gesture: object = None, /, **values: Any) -> None:
        """Make a change. Kernels that were set by hand stay, if only their sliding changes."""
        if values.keys() <= SLIDING and self.is_whole and not self.run.time and self.has_edits():
            read = {name: self.setting(name).read(value) for name, value in values.items()}
            after = self.twin(**read)
            fits = after.architecture.shapes[0] == self.architecture.shapes[0]
            if fits and after.settings != self.settings:
                values["layers"] = [self.layers[0], *after.layers[1:]]
        super().change(gesture, **values)

    def make_probe(self) -> Array:
        return super().make_probe() if self.images else self.test_image(PLAIN_FOUR)

    def idle_settings(self) -> set[str]:
        return super().idle_settings() | {"arithmetic"}

    def criterion(self) -> Criterion:
        return Criterion(
            f"at least {ENOUGH:.0%} of the validation images right",
            Bound("validation_accuracy", at_least=ENOUGH),
        )

    def notes(self) -> tuple[str, ...]:
        notes, every = list(super().notes()), stages(self.architecture)
        if (side := every[-1].kind.kernel[0]) < self.kernel:
            notes.append(f"The last kernels have a side of {side}, since no more would fit.")
        if len(every) > 1 and every[-1].pooled.height == 1 and self.pool > 2:
            notes.append("Two such pools leave one number of each map. Pools of 2 leave more.")
        return tuple(notes)

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"n_weights": self.architecture.n_weights}


def _check(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            f"That network would have {count:,} {things}, and the most is {most:,}. "
            "Take a larger pool or stride first, or fewer filters."
        )
