"""Some rows of one layer, as images: a dense layer's templates, or kernels with their maps."""

import math
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, counted
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.kind import Passage
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import Boxes, Drawn, Segments, drawing, segments
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles, block, image_shape, largest
from geoapp.plots.pictures.images.weight_tiles import Sheet
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from ..layers import n_rows, row_part, with_rows
from ..lesson import ModelLesson

MOST_ROWS, MOST_FILTERS = 16, 8
CAPTION, GAP = 0.1, 0.03  # The room under a tile, and beside it. The picture's side is 2.


class OnShow(NamedTuple):
    """The rows around the selection, or else the first ones, with their places."""

    layer: int
    rows: range
    channels: tuple[int, int]  # How many of a row's channels lie below, and beside, one another.
    weights: Tiles
    maps: Tiles | None  # Only filters have them.
    cells: Tiles  # Each holds a row's weights and its map.


def _most(lesson: ModelLesson, layer: int) -> int:
    return MOST_ROWS if lesson.architecture.is_dense(layer - 1) else MOST_FILTERS


def on_show(lesson: ModelLesson) -> OnShow:
    if lesson.main_picture != "images":
        raise InputError("This model's inputs are no images.")
    architecture, part, layers = (
        lesson.architecture,
        lesson.selection,
        with_rows(lesson.architecture),
    )
    layer = max((k for k in layers if part and k <= part.layer), default=layers[0])
    count, kind = n_rows(architecture, layer), architecture.weighted[layer - 1]
    most = _most(lesson, layer)
    rows = block(count, most, min(part.unit, count - 1) if part and part.layer >= layer else 0)
    _, depth, height, width = lesson.plane.folded_rows(layer, lesson.layers[layer - 1].W[:1]).shape
    down, across = channels = image_shape(depth)
    wide = float(np.clip(across * width / (down * height), 1 / 3, 4))
    if not isinstance(kind, Convolution):
        cells = _cells(min(count, most), wide)[: len(rows)]
        return OnShow(layer, rows, channels, cells, None, cells)
    # A kernel stands to the left of its map. It is the smaller, unless it has many channels.
    side, map_wide = (
        min(0.6 if depth == 1 else 1, 1.5 / wide),
        kind.output.width / kind.output.height,
    )
    cells = _cells(min(count, most), side * wide + 0.12 + map_wide)[: len(rows)]
    size = cells.height
    kernels = Tiles(cells.corners - [0, (1 - side) * size / 2], side * wide * size, side * size)
    maps = Tiles(cells.corners - [map_wide * size - cells.width, 0], map_wide * size, size)
    return OnShow(layer, rows, channels, kernels, maps, cells)


def _cells(n: int, wide: float) -> Tiles:
    """Return the largest n tiles of this shape that the picture holds, with room for captions."""

    def height(across: int) -> float:
        return min(
            (2 / across - GAP * (1 + wide)) / wide, 2 / math.ceil(n / across) - CAPTION - 0.01
        )

    across = max(range(1, n + 1), key=height)
    size, (line, place) = height(across), np.divmod(np.arange(n), across)
    x = (place - (across - 1) / 2) * 2 / across - wide * size / 2
    y = ((line.max() + 1) / 2 - line) * (size + CAPTION)
    return Tiles(np.column_stack([x, y]), wide * size, size)


def sheet_of(lesson: ModelLesson, view: View) -> Sheet:
    layer, rows, (down, across), tiles, maps, _ = on_show(lesson)

    def arrange(W: Array) -> Array:
        n, _, height, width = (images := lesson.plane.folded_rows(layer, W[rows])).shape
        mosaics = images.reshape(n, down, across, height, width).swapaxes(2, 3)
        return mosaics.reshape(n, down * height, across * width)

    names = [f"filter {k + 1}" if maps else lesson.notation.units[layer][k] for k in rows]
    return Sheet(tiles, layer, arrange, names, least_scale=0.01)


def _sums(lesson: ModelLesson, layer: int) -> Array:
    """Return the probe's sums in a layer, with a line for each of its rows."""
    kind, a = lesson.architecture.weighted[layer - 1], lesson.trace().A[layer - 1]
    z, _ = kind.forward(lesson.layers[layer - 1], a.T, Passage(()))  # The trace's may be pooled.
    return lesson.shown(z).reshape(n_rows(lesson.architecture, layer), -1)


@drawing(
    "network", "probe", "selection", "exercise",
    maps=pixels.signed(tap=select, tip="The map of {name}"),
    answers=pixels.captions(text_font_size="11px", y_offset=12),
)  # fmt: skip
def answers(lesson: ModelLesson, view: View) -> Drawn:
    """Draw what the rows make of the probe: a filter's map of sums, or a unit's one sum."""
    layer, rows, _, _, maps, cells = on_show(lesson)
    names, sums = list(sheet_of(lesson, view).names), _sums(lesson, layer)
    if isinstance(kind := lesson.architecture.weighted[layer - 1], Convolution) and maps:
        parts = [str(row_part(lesson.architecture, layer, k)) for k in rows]
        images = maps.images(sums.reshape(kind.output)[rows], largest(sums), part=parts, name=names)
        return {"maps": images, "answers": cells.captions(names)}
    texts = ["?" if np.isnan(z) else number(z) for z in sums[rows, 0]]
    captions = [f"{name[:10]}: z = {text}" for name, text in zip(names, texts, strict=True)]
    return {"answers": cells.captions(captions)}


@drawing(
    "selection",
    seams=Segments(line_color=palette.CARD, line_width=2.5),
    chosen_row=pixels.outline(line_color=palette.ACCENT),
    labels=Boxes(drawn=False, tap=select, tip="Select {name}", reach=0),
)
def frames(lesson: ModelLesson, view: View) -> Drawn:
    layer, rows, (down, across), tiles, _, cells = on_show(lesson)
    parts = [str(row_part(lesson.architecture, layer, k)) for k in rows]
    labels = Tiles(cells.corners - [0, cells.height], cells.width, CAPTION)
    seams = [[(k / across, 0.0), (k / across, 1.0)] for k in range(1, across)]
    seams += [[(0, k / down), (1, k / down)] for k in range(1, down)]
    ends = tiles.corners[:, None, None] + np.reshape(seams, (-1, 2, 2)) * (
        tiles.width,
        -tiles.height,
    )
    drawn = {
        "labels": labels.frames(part=parts, name=list(sheet_of(lesson, view).names)),
        "seams": segments(*ends.reshape(-1, 2, 2).swapaxes(0, 1)),
    }
    if (part := lesson.selection) and part.layer == layer and part.unit in rows:
        drawn["chosen_row"] = cells[part.unit - rows.start].frames()
    return drawn


def _noun(lesson: ModelLesson, layer: int) -> str:
    return "row" if lesson.architecture.is_dense(layer - 1) else "filter"


def title(lesson: ModelLesson) -> str:
    layer, rows, *_ = on_show(lesson)
    count, noun = n_rows(lesson.architecture, layer), _noun(lesson, layer)
    part = f"{noun}s {rows.start + 1} to {rows.stop} of {count:,}"
    return f"Layer {layer}: {part if len(rows) < count else counted(count, noun)}"


def caption(lesson: ModelLesson) -> str:
    layer, _, channels, _, maps, _ = on_show(lesson)
    if (depth := math.prod(channels)) == 1:
        return "Each kernel is beside its feature map." if maps else "Each row is a template."
    is_colour = depth == 3 and layer == with_rows(lesson.architecture)[0]
    parts = "red, green and blue parts" if is_colour else "a part for each input map"
    return f"A {'kernel' if maps else 'row'} has {parts}."


def turns(lesson: ModelLesson) -> list[tuple[str, str, bool]]:
    """Return the label of each block of rows, a part in it, and whether it is on show."""
    architecture, here = lesson.architecture, on_show(lesson)
    return [
        (
            f"Layer {k}, {_noun(lesson, k)}s {first + 1}–{min(first + most, count)}",
            str(row_part(architecture, k, first)),
            (k, first) == (here.layer, here.rows.start),
        )
        for k in with_rows(architecture)
        for count, most in [(n_rows(architecture, k), _most(lesson, k))]
        for first in range(0, count, most)
    ]


def describe(lesson: ModelLesson, view: View) -> str:
    (layer, rows, *_), names = on_show(lesson), sheet_of(lesson, view).names
    z = _sums(lesson, layer)[rows].max(axis=1)
    best = listed(f"{names[k]} with {number(z[k])}" for k in np.argsort(-z)[:3])
    sums = "" if np.isnan(z).any() else f" The input gives the largest sums in {best}."
    return f"{title(lesson)}.{sums}"
