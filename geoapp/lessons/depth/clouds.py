"""The two spirals as each layer has them: a small cloud of points that survives, or does not."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.model.reports import scientific
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import VARIES, Boxes, Dots, Drawn, Labels, dots, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View

from .lesson import DepthLesson
from .profile import chosen_layer, first_units, is_upright

WIDE, UPRIGHT = 2.1, 0.9  # The card's width to its height.
MOST_DOTS = 2600
SOFTENING = 1 / 4  # Sizes are drawn to this power, so 1/10,000 of the spread looks a tenth as wide.
BURST = 100  # A cloud that has grown more than this gets an orange ground.
FLAT = 0.1  # A cloud whose second direction has less than this share of its first.


def _tiles(lesson: DepthLesson, view: View) -> Tiles:
    """Return the grid in which the tiles are largest."""
    n, aspect = lesson.depth + 1, UPRIGHT if is_upright(view) else WIDE
    across = min(range(1, n + 1), key=lambda k: max(k / aspect, math.ceil(n / k)))
    return Tiles.grid(n, across, gap=(0.06, 0.06))


def _rows(lesson: DepthLesson) -> Array:
    n = len(lesson.data.X)
    return np.arange(0, n, math.ceil(n * (lesson.depth + 1) / MOST_DOTS))


@drawing(
    "network",
    "cards",
    tiles=pixels.inked(tap=select, tip="{name}"),
    burst=Boxes(fill_color=palette.NEGATIVE, fill_alpha=0.14, line_alpha=0),
    ones=Dots(size=VARIES, fill_color=palette.ONE, line_color=None),
    zeros=Dots(size=VARIES, marker="triangle", fill_color=palette.TWO, line_color=None),
)
def clouds(lesson: DepthLesson, view: View) -> Drawn:
    tiles, rows = _tiles(lesson, view), _rows(lesson)
    seen, spreads = lesson.signals.clouds(rows)
    seen = seen - (seen.min(axis=1, keepdims=True) + seen.max(axis=1, keepdims=True)) / 2
    farthest = np.abs(seen).max(axis=(1, 2)).clip(1e-9)
    scales = np.minimum(0.41 * spreads**SOFTENING, 0.45) / farthest
    points = tiles.centres[:, None] + scales[:, None, None] * seen
    is_one = lesson.data.T[rows, 0] == 1
    ones, zeros = (points[:, which].reshape(-1, 2) for which in (is_one, ~is_one))
    size = np.interp(lesson.depth, [4, 30], [3.6, 2.2])
    tips = [
        f"After layer {layer}\n{scientific(spread)} times the inputs’ spread"
        for layer, spread in enumerate(spreads[1:], start=1)
    ]
    grounds = np.zeros((len(tiles), 1, 1))
    return {
        "tiles": tiles.images(grounds, part=first_units(lesson)[:-1], name=["The inputs", *tips]),
        "burst": tiles[spreads > BURST].frames(),
        "ones": dots(ones, size=np.full(len(ones), size)),
        "zeros": dots(zeros, size=np.full(len(zeros), 1.2 * size)),
    }


@drawing(
    "notation", "selection", "cards",
    chosen_tile=pixels.outline(line_width=1.5),
    tile_numbers=Labels(
        text_color=palette.MUTED, text_font_size="11px", text_align="left", x_offset=3, y_offset=8
    ),
)  # fmt: skip
def numbers(lesson: DepthLesson, view: View) -> Drawn:
    tiles, layer = _tiles(lesson, view), chosen_layer(lesson)
    every = 1 if lesson.depth <= 20 else 5  # Small tiles have little room to spare.
    texts = ["x" * (every == 1), *map(str, range(every, len(tiles), every))]
    return {
        "chosen_tile": tiles[layer : layer + 1].frames(),
        "tile_numbers": dots(tiles.corners[::every], text=texts),
    }


def describe(lesson: DepthLesson, view: View) -> str:
    seen, spreads = lesson.signals.clouds(_rows(lesson))
    long, short = np.linalg.svd(seen[-1], compute_uv=False)
    shape = "one dot" if not long else "nearly a line" if short < FLAT * long else "not flat"
    return (
        f"After layer {lesson.depth}, the cloud of points is {shape}, with {spreads[-1]:.1e} times "
        "the spread of the inputs."
    )


CLOUDS = Picture(
    "clouds",
    "The points after each layer",
    (resting(clouds, 0.15), numbers),
    lambda lesson, view: _tiles(lesson, view).extent(0.03),
    square=False,
    describe=describe,
)
