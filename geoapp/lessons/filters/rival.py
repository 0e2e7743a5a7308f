"""The filters beside a dense network that learned from the same images, as the test is shifted."""

from collections.abc import Generator, Iterator
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.images import ImageData, ImageSet, scrambled, shifted
from geoapp.nn.activations import ACTIVATIONS, SOFTMAX
from geoapp.nn.descent import Progress, Recipe, descend
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots import palette
from geoapp.plots.marks import VARIES, Dots, Drawn, Labels, Paths, Segments, drawing
from geoapp.plots.picture import Picture
from geoapp.plots.study import study
from geoapp.plots.view import View
from geoapp.plots.wording import number
from geoapp.slices import SLICE

from .lesson import FilterLesson

SHIFTS = np.arange(-4, 5)
MOST_TESTED, AT_ONCE = 500, 125
UNITS = 64
RECIPE = Recipe(CROSS_ENTROPY, OPTIMIZERS["adam"], 0.003, 32, 1)
SEEN, MOST_EPOCHS = 40_000, 100  # The dense network trains until it has had either.
NAMES, COLOURS = ("dense", "filters"), (palette.NEUTRAL, palette.ACCENT)


class ShiftScores(NamedTuple):
    n_weights: int
    accuracies: Array  # In percent, at each of the shifts.


# The dense network's last few records, which visitors share.
_records: WeakKeyDictionary[ImageSet, dict[tuple[int, bool], ShiftScores]] = WeakKeyDictionary()


def _tested(network: Network, data: ImageData) -> Generator[None, None, ShiftScores]:
    images, n = data.images, min(len(data.test.X), MOST_TESTED)
    first = images.first_test
    X = images.pixels[first : first + n].reshape(n, -1) / np.float32(255)
    labels, right = images.labels[first : first + n], np.zeros(len(SHIFTS))
    for k, shift in enumerate(SHIFTS.tolist()):
        for rows in (slice(start, start + AT_ONCE) for start in range(0, n, AT_ONCE)):
            moved = shifted(X[rows], shift)
            Y = network(scrambled(moved) if data.is_scrambled else moved)
            right[k] += (Y.argmax(axis=1) == labels[rows]).sum()
            yield
    return ShiftScores(network.architecture.n_weights, 100 * right / n)


def _dense_record(data: ImageData) -> Generator[None, None, ShiftScores]:
    known, key = _records.setdefault(data.images, {}), (len(data.X), data.is_scrambled)
    if key not in known:
        sizes = data.X.shape[1], UNITS, data.T.shape[1]
        form = Architecture(sizes, ACTIVATIONS["relu"], SOFTMAX, dtype=np.float32)
        progress = Progress.fresh(form.network(form.start(1)), RECIPE.optimizer)
        while progress.epoch < min(SEEN / len(data.X), MOST_EPOCHS):
            progress = descend(progress, RECIPE, data.X, data.T, perf_counter() + SLICE)
            yield
        known[key] = yield from _tested(progress.network, data)
    return known[key]


@study("network", "data")
def records(lesson: FilterLesson, view: View) -> Iterator[tuple[ShiftScores, ShiftScores] | None]:
    network, data = lesson.network, lesson.data
    yield (yield from _dense_record(data)), (yield from _tested(network, data))


@drawing(
    "findings", "shift",
    now=Segments(line_color=palette.MUTED, line_dash=[2, 3]),
    curves=Paths(line_color=VARIES, line_width=2.5, line_join="round"),
    scores=Dots(size=7, marker=VARIES, fill_color=VARIES, line_color=None, tip="{tip}"),
    names=Labels(text_color=VARIES, text_font_size="12px", text_font_style="bold"),
)  # fmt: skip
def contest(lesson: FilterLesson, view: View) -> Drawn:
    if (found := records.found(lesson, view)) is None:
        words = "Training a dense network…"
        return {"names": {"x": [0], "y": [50], "text": [words], "text_color": [palette.MUTED]}}
    ys, at = np.array([each.accuracies for each in found]), lesson.shift - SHIFTS[0]
    here = [f", {y[at]:.1f}%" if 0 <= at < len(SHIFTS) else "" for y in ys]
    texts = [f"{NAMES[k]}: {found[k].n_weights:,} weights{here[k]}" for k in range(2)]
    scores = {
        "x": np.tile(SHIFTS, 2), "y": ys.ravel(), "tip": [f"{y:.1f}%" for y in ys.flat],
        "marker": np.repeat(["square", "circle"], len(SHIFTS)),
        "fill_color": np.repeat(COLOURS, len(SHIFTS)),
    }  # fmt: skip
    return {
        "now": {"x0": [lesson.shift], "x1": [lesson.shift], "y0": [0], "y1": [100]},
        "curves": {"xs": np.array([SHIFTS, SHIFTS]), "ys": ys, "line_color": list(COLOURS)},
        "scores": scores,
        "names": {
            "x": [0, 0], "y": [109, 121], "text": texts,
            "text_color": [palette.MUTED, palette.ACCENT],
        },
    }  # fmt: skip


def describe(lesson: FilterLesson, view: View) -> str:
    if (found := records.found(lesson, view)) is None:
        return "A dense network is being trained."
    middle = len(SHIFTS) // 2
    return " ".join(
        f"With {n_weights:,} weights, {name} {number(scores[middle])}% of the test images right, "
        f"and {number(scores[middle + 2])}% after a shift of 2."
        for name, (n_weights, scores) in zip(
            ("the dense network gets", "the filters get"), found, strict=True
        )
    )


RIVAL = Picture(
    "rival",
    "Beside dense",
    (contest,),
    lambda lesson, view: (-4.3, 4.3, 0, 128),
    axes=lambda lesson, view: ("shift, in pixels", ""),
    square=False,
    hint=f"Test accuracy in %, beside a trained network of {UNITS} units.",
    studies=(records,),
    describe=describe,
    needs=lambda lesson: isinstance(lesson.data, ImageData) and len(lesson.data.test.X) > 0,
)
