"""The main picture: rows of a matrix as images, above a cell for each unit of the network."""

import math
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part, units
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import VARIES, Boxes, Drawn, Labels, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles, image_shape
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_brush, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

MOST_ROWS = 16  # A larger layer is shown a part at a time.
CELLS_ACROSS = 64
CAPTION = 0.06  # The room under a tile. The picture's side is 1.


class RowsOnShow(NamedTuple):
    """The units whose rows are on show: those around the selection, or else the first."""

    layer: int
    units: range


def shown(lesson: Lesson) -> RowsOnShow:
    part = lesson.selection if lesson.selection and lesson.selection.layer else Part(1, 0)
    first = part.unit - part.unit % MOST_ROWS
    return RowsOnShow(part.layer, range(lesson.sizes[part.layer])[first : first + MOST_ROWS])


def has_cells(sizes: tuple[int, ...]) -> bool:
    """Return whether some rows are not on show, so that the cells are needed to reach them."""
    return len(sizes) > 2 or sizes[1] > MOST_ROWS


def _cells(sizes: tuple[int, ...]) -> tuple[list[Tiles], float]:
    """Return the places of each layer's cells at the picture's foot, and the height they take."""
    if not has_cells(sizes):
        return [], 0
    lines = [math.ceil(n / CELLS_ACROSS) + 0.45 for n in sizes[1:]]
    width = 0.9 / CELLS_ACROSS
    height = min(0.024, 0.2 / sum(lines))
    layers, top = [], height * sum(lines) - 0.2 * height
    for n, taken in zip(sizes[1:], lines, strict=True):
        line, place = np.divmod(np.arange(n), CELLS_ACROSS)
        x = 0.5 + width * (place - min(n, CELLS_ACROSS) / 2)
        layers.append(Tiles(np.column_stack([x, top - height * line]), width, height))
        top -= height * taken
    return layers, height * sum(lines)


def _tiles(lesson: Lesson) -> tuple[Tiles, Tiles]:
    """Return the places of the rows on show, as large as the room above the cells allows.

    The second result is the grid's last place, for the input, if the first layer leaves it free.
    """
    (layer, rows), foot = shown(lesson), _cells(lesson.sizes)[1]
    n = min(lesson.sizes[layer], MOST_ROWS)
    across = math.ceil(math.sqrt(n))
    down = math.ceil(n / across)
    side = min(1 / across - 0.012, (1 - foot) / down - CAPTION - 0.004)
    pitch = min((1 - foot) / down, side + 2 * CAPTION)
    line, place = np.divmod(np.arange(across * down), across)
    y = (1 + foot + CAPTION) / 2 - (line - (down - 1) / 2) * pitch
    grid = Tiles.around(np.column_stack([(place + 0.5) / across, y]), side)
    return grid[: len(rows)], grid[n:][-1:] if layer == 1 else grid[:0]


def sheet_of(lesson: Lesson, view: View) -> Sheet:
    layer, rows = shown(lesson)
    shape, block = image_shape(lesson.sizes[layer - 1]), slice(rows.start, rows.stop)
    names = lesson.notation.units[layer][block]
    tiles = _tiles(lesson)[0].fitted(shape)
    return Sheet(tiles, layer, lambda W: W[block].reshape(-1, *shape), names)


def _answers(lesson: Lesson, layer: int, values: Array) -> list[str]:
    is_output = layer == len(lesson.layers)
    return ["?" if np.isnan(a) else f"{a:.0%}" if is_output else number(a) for a in values]


@drawing(
    "network", "probe", "selection", "exercise",
    cells=Boxes(
        fill_color=palette.ACCENT, fill_alpha=VARIES, line_color=palette.RULE, line_width=0.5,
        tap=select, tip="{name}: {value}", reach=3,
    ),
    answers=pixels.captions(text_font_size="11px", y_offset=10),
    input=pixels.inked(tip=pixels.PIXEL_TIP),
)  # fmt: skip
def answers(lesson: Lesson, view: View) -> Drawn:
    """Draw what the units make of the probe: in digits under each row, and as the cells' tints."""
    (layer, rows), A, names = shown(lesson), lesson.trace().A, lesson.notation.units
    texts = _answers(lesson, layer, A[layer][0, rows])
    sign = ": " if layer == len(lesson.layers) else " = "
    captions = [f"{names[layer][j][:10]}{sign}{text}" for j, text in zip(rows, texts, strict=True)]
    tiles, spare = sheet_of(lesson, view).tiles, _tiles(lesson)[1]
    under_rows, under_input = tiles.captions(captions), spare.captions(["the input"] * len(spare))
    drawn = {
        "answers": {key: [*under_rows[key], *under_input[key]] for key in under_rows},
        "input": spare.images(A[0].reshape(1, *image_shape(lesson.sizes[0]))[: len(spare)]),
    }
    if not (layers := _cells(lesson.sizes)[0]):
        return drawn
    cells = Tiles(np.vstack([each.corners for each in layers]), layers[0].width, layers[0].height)
    sizes = [np.abs(np.nan_to_num(a[0])) for a in A[1:]]
    return drawn | {
        "cells": cells.frames(
            fill_alpha=np.hstack([size / max(size.max(), 1) for size in sizes]),
            value=np.hstack(A[1:])[0],
            name=[name for each in names[1:] for name in each],
            part=[str(unit) for k in range(1, len(A)) for unit in units(lesson.sizes, k)],
        )
    }


@drawing(
    "selection", "notation",
    on_show=pixels.outline(line_width=1.5),
    unit=pixels.outline(line_color=palette.ACCENT),
    layers=Labels(text_color=palette.MUTED, text_font_size="11px", text_align="right"),
    labels=Boxes(drawn=False, tap=select, tip="Select {name}", reach=0),
)  # fmt: skip
def frames(lesson: Lesson, view: View) -> Drawn:
    (layer, rows), sheet, part = shown(lesson), sheet_of(lesson, view), lesson.selection
    tiles = sheet.tiles
    labels = Tiles(tiles.corners - [0, tiles.height], tiles.width, CAPTION)
    parts = [str(Part(layer, j)) for j in rows]
    drawn = {"labels": labels.frames(part=parts, name=list(sheet.names))}
    if part and part.layer:
        drawn["unit"] = tiles[part.unit - rows.start].frames()
    if layers := _cells(lesson.sizes)[0]:
        cells, (x, y) = layers[layer - 1], np.array([each.centres[0] for each in layers]).T
        hidden = [names[0].rstrip("₁") for names in lesson.notation.units[1:-1]]
        drawn["layers"] = {"x": x - cells.width, "y": y, "text": [*hidden, "y"]}
        drawn["on_show"] = Tiles(
            cells.corners[[rows.start]], cells.width * len(rows), cells.height
        ).frames()
    return drawn


def title(lesson: Lesson) -> str:
    layer, rows = shown(lesson)
    n, matrix = lesson.sizes[layer], lesson.notation.matrices[layer - 1]
    if len(rows) < n:
        return f"{matrix}, rows {rows.start + 1}–{rows.stop} of {n:,}"
    return f"The {n} rows of {matrix}" if n > 1 else f"The one row of {matrix}"


def describe_templates(lesson: Lesson, view: View) -> str:
    (layer, rows), sheet = shown(lesson), sheet_of(lesson, view)
    z = lesson.trace().Z[layer - 1][0, rows]
    best = listed(f"{sheet.names[k]} with {number(z[k])}" for k in np.argsort(-z)[:3])
    largest = number(float(np.abs(sheet.arrange(sheet.weights(lesson))).max()))
    sums = "" if np.isnan(z).any() else f" The input gives the largest sums in {best}."
    return f"{title(lesson)}. The size of the largest weight is {largest}.{sums}"


TEMPLATES = Picture(
    "plane",
    "Each row, as an image",
    (*weight_tiles("rows", sheet_of, "selection"), frames, resting(answers)),
    lambda lesson, view: (0, 1, 0, 1),
    legend=(pixels.SIGNED_KEY._replace(before="counts against", label="counts for"),),
    drag=weight_brush(sheet_of),
    captioned=True,
    describe=describe_templates,
)
