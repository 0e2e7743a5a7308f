"""A convolution in one dimension, drawn as the matrix that it is.

The signal is the image's middle row, and the filter is one row of the focused kernel.
"""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, counted
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import VARIES, Boxes, Drawn, Extent, Labels, Segments, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images.pixels import (
    Tiles,
    hovered_pixel,
    inked,
    largest,
    outline,
    read_pixel,
    signed,
)
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import number, point

from .stages import focus_of, short

WIDE = 28  # The matrix's longer side, in the picture's units. Its top left corner is the origin.
BARS = 4.5  # The longest bar of the signal or of the output.
THUMBNAIL = Tiles(np.array([[-19.0, 5.5]]), 13, 13)
OUTPUT = WIDE + 1.5 + BARS  # Where the output's bars begin.


class Band(NamedTuple):
    """The matrix of a convolution, by which of the kernel's weights each entry holds."""

    taps: Array  # (outputs, inputs): an index into the kernel's row, or −1 where there is none.
    weights: Array

    @property
    def matrix(self) -> Array:
        return np.where(self.taps < 0, 0, self.weights[self.taps])

    @property
    def pitch(self) -> float:
        return float(WIDE / max(self.taps.shape))

    @property
    def tile(self) -> Tiles:
        return Tiles(np.zeros((1, 2)), *self.pitch * np.array(self.taps.shape[::-1]))


def band_of(lesson: Lesson) -> Band:
    focus = focus_of(lesson)
    kind, weights = focus.stage.kind, focus.weights(lesson)[focus.row]
    starts = np.arange(kind.output.width) * kind.stride - kind.padding
    taps = np.arange(kind.image.width) - starts[:, None]
    return Band(np.where((taps >= 0) & (taps < len(weights)), taps, -1), weights)


def image_of(lesson: Lesson) -> Array:
    focus = focus_of(lesson)
    return np.asarray(focus.stage.maps(lesson)[0][focus.channel])


def row_sheet(lesson: Lesson, view: View) -> Sheet:
    focus = focus_of(lesson)
    width = focus.stage.kind.kernel[1]
    cell = min(5, 21 / width)
    tile = Tiles(np.array([[-12.5 - cell * width / 2, -13]]), cell * width, cell)
    names = [f"Row {focus.row + 1} of filter {focus.filter + 1}"]
    layer, full = focus.stage.layer, focus.scale(focus.weights(lesson)[focus.row])
    return Sheet(tile, layer, lambda W: focus.kernel(W)[None, [focus.row]], names, "W", full)


def select_diagonal(lesson: Lesson, view: View, pixel: str) -> None:
    taps, focus = band_of(lesson).taps, focus_of(lesson)
    if (tap := taps[read_pixel(pixel, (1, *taps.shape))[1:]]) < 0:
        raise InputError("That entry is always 0: it lies outside its row's window. Tap the band.")
    select(lesson, view, str(focus.parts()[focus.row][tap]))


@drawing(
    "network", "probe", "selection", "exercise",
    thumbnail=inked(),
    cut=outline(line_color=palette.ACCENT, line_width=1.5),
    entries=signed(tap=select_diagonal, hover=True),
    band=Boxes(fill_alpha=0, line_color=palette.NEUTRAL, line_alpha=0.3, line_width=0.5),
    diagonal=outline(line_width=1.2),
    signal=Boxes(fill_color=palette.INK, line_color=None),
    output=Boxes(fill_color=VARIES, line_color=None),
    axes=Segments(line_color=palette.NEUTRAL, line_width=0.75),
)  # fmt: skip
def product(lesson: Lesson, view: View) -> Drawn:
    band, image, focus = band_of(lesson), np.nan_to_num(image_of(lesson)), focus_of(lesson)
    (m, n), pitch, ink = band.taps.shape, band.pitch, max(largest(image), 1)
    x = image[len(image) // 2]
    z = band.matrix @ x
    across, down = pitch * (np.arange(n) + 0.08), -pitch * (np.arange(m) + 0.08)
    ends = OUTPUT + BARS * z / max(largest(z), ink * largest(band.weights))
    row = focus.parts()[focus.row]
    chosen = row.index(lesson.selection) if lesson.selection in row else -2
    cut = THUMBNAIL.windows([(0, len(image) // 2, 0)], image.shape)
    return {
        "thumbnail": THUMBNAIL.images(image[None], ink),
        "cut": cut | {"right": cut["left"] + THUMBNAIL.width},
        "entries": band.tile.images(band.matrix[None], focus.scale(band.weights)),
        "band": band.tile.windows(np.argwhere(band.taps[None] >= 0), (m, n)),
        "diagonal": band.tile.windows(np.argwhere(band.taps[None] == chosen), (m, n)),
        "signal": {
            "left": across, "right": across + 0.84 * pitch,
            "bottom": np.ones(n), "top": 1 + BARS * x / ink,
        },
        "output": {
            "left": ends.clip(max=OUTPUT), "right": ends.clip(min=OUTPUT),
            "bottom": down - 0.84 * pitch, "top": down,
            "fill_color": np.where(z > 0, palette.POSITIVE, palette.NEGATIVE),
        },
        "axes": {"x0": [0, OUTPUT], "y0": [1, 0], "x1": [n * pitch, OUTPUT], "y1": [1, -m * pitch]},
    }  # fmt: skip


@drawing(
    "network", "probe", "selection", "exercise", "hovered",
    reach=Boxes(fill_color=palette.ACCENT, fill_alpha=0.16, line_color=None),
    cells=outline(line_color=palette.CARD, line_width=1),
    weights=Labels(text_color=palette.INK, text_font_size="11px"),
    words=Labels(text_color=palette.MUTED, text_font_size="12px"),
)  # fmt: skip
def labels(lesson: Lesson, view: View) -> Drawn:
    band, tile = band_of(lesson), row_sheet(lesson, view).tiles
    (m, n), k, pitch = band.taps.shape, len(band.weights), band.pitch
    x = tile.corners[0, 0] + tile.width * (np.arange(k) + 0.5) / k
    texts = [short(weight, k) for weight in band.weights]
    drawn: Drawn = {
        "weights": {"x": x, "y": np.full(k, tile.centres[0, 1]), "text": texts},
        "cells": tile.windows([(0, 0, j) for j in range(k)], (1, k)),
    }
    output = "z = Mx"
    if pixel := hovered_pixel(view, "entries", (1, m, n)):
        image, top = image_of(lesson), -pitch * pixel.row
        output = f"z = {number(band.matrix[pixel.row] @ image[len(image) // 2])}"
        read = pitch * np.flatnonzero(band.taps[pixel.row] >= 0)
        first, last = (read[0], read[-1] + pitch) if len(read) else (0, 0)
        drawn["reach"] = {
            "left": [0, first], "right": [OUTPUT + BARS, last],
            "bottom": [top - pitch, top], "top": [top, 1 + BARS],
        }  # fmt: skip
    focus = focus_of(lesson)
    is_all = not np.delete(focus.weights(lesson), focus.row, axis=0).any()
    drawn["words"] = {
        "x": [-2, (n - 2) * pitch, OUTPUT, -12.5, -12.5],
        "y": [2.5, -2, 2.5, -10.8, -20.5],
        "text": [
            "x",
            "M",
            output,
            counted(k, "weight"),
            "the filter" if is_all else f"row {focus.row + 1} of the kernel",
        ],
    }
    return drawn


def extent(lesson: Lesson, view: View) -> Extent:
    return -24, OUTPUT + BARS + 0.5, -max(band_of(lesson).tile.height, 23) - 0.5, BARS + 1.5


def describe(lesson: Lesson, view: View) -> str:
    band = band_of(lesson)
    return (
        "A matrix of {} rows and {} columns. ".format(*band.taps.shape)
        + f"Each row holds the weights {point(band.weights)}, moved "
        f"{counted(focus_of(lesson).stage.kind.stride, 'place')} to the right of the row above. "
        "All its other entries are zero."
    )


MATRIX = Picture(
    "band",
    "As a matrix",
    (resting(product), *weight_tiles("row", row_sheet, "selection"), resting(labels)),
    extent,
    square=False,
    hint="One line of pixels. Tap a weight, and its diagonal follows.",
    describe=describe,
)
