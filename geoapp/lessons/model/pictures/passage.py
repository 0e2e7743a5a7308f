"""One point's way through any network: each layer's units as cells, or as feature maps."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.live.frames import Frame, readout
from geoapp.model.editing.parts import Part
from geoapp.plots import palette
from geoapp.plots.gestures import OnTap, select
from geoapp.plots.marks import VARIES, Areas, Drawn, Labels, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles, block, largest
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number
from geoapp.shell.markup import render

from ..layers import bend_name, kind_name, n_rows, row_part, unit_maps
from ..lesson import ModelLesson

COLUMNS = 7  # The inputs and the layers that are shown together.
MOST_MAPS, MOST_NAMED = 8, 12
GAP = 0.025  # Between a column and a band.
LETTER, NAME_LENGTH = 0.042, 18  # The cells have a height of 1.


class LayerCells(NamedTuple):
    """The units that are shown of one layer. Layer 0 holds the inputs."""

    layer: int
    units: Array  # Their numbers, laid out as images: (n, rows, columns).
    tiles: Tiles
    x: float


def _width(lesson: ModelLesson) -> float:
    return 2.7 if lesson.data.form else 3.6  # With images, the pad stands beside it.


def _names(lesson: ModelLesson, layer: int) -> tuple[str, ...]:
    """Return the names to write beside a layer's cells: those of a few inputs or outputs."""
    is_end = layer in (0, len(lesson.layers)) and not _maps_of(lesson, layer)
    names = lesson.notation.units[layer]
    return names if is_end and len(names) <= MOST_NAMED else ()


def _maps_of(lesson: ModelLesson, layer: int) -> tuple[int, ...] | None:
    form = lesson.data.form
    if form and (layer == 0 or (layer == len(lesson.layers) and lesson.gives_images)):
        return form.channels, form.height, form.width
    return unit_maps(lesson.architecture)[layer]


def _chosen_unit(lesson: ModelLesson, layer: int) -> int | None:
    """Return the selected unit, or the first of those that use the selected weight."""
    if not (part := lesson.selection) or part.layer != layer:
        return None
    if part.is_unit:
        return part.unit
    return part.unit * lesson.sizes[layer] // n_rows(lesson.architecture, layer)


def _units(lesson: ModelLesson, layer: int) -> Array:
    n, maps, form = lesson.sizes[layer], _maps_of(lesson, layer), lesson.data.form
    if not maps:
        across = max(k for k in range(1, math.isqrt(n // 3) + 2) if n % k == 0)
        return np.arange(n).reshape(1, -1, across if n > 16 else 1)
    units = np.arange(math.prod(maps))
    units = form.folded(units)[0] if form and layer == 0 else units.reshape(maps)
    channel = (_chosen_unit(lesson, layer) or 0) // units[0].size
    return np.asarray(units[block(len(units), MOST_MAPS, channel if layer else 0)])


def shown_layers(lesson: ModelLesson) -> range:
    """Return the layers around the selected one."""
    n, chosen = len(lesson.sizes), lesson.selection.layer if lesson.selection else 0
    first = min(chosen - chosen % (COLUMNS - 1), max(n - COLUMNS, 0))
    return range(n)[first : first + COLUMNS]


def columns(lesson: ModelLesson) -> list[LayerCells]:
    layers, found = shown_layers(lesson), []
    first, last = (max(map(len, _names(lesson, k)), default=-9) for k in (layers[0], layers[-1]))
    left, right = LETTER * np.clip([first - 2, last + 4], 0, NAME_LENGTH - 2)
    pitch = (_width(lesson) - left - right) / len(layers)
    for place, layer in enumerate(layers):
        units, x = _units(lesson, layer), left + pitch * (place + 0.5)
        n, (rows, cells) = 1 if layer == 0 and lesson.data.form else len(units), units.shape[1:]
        across = max((1, 2), key=lambda k: min(pitch / k, 1.2 * cells / rows / math.ceil(n / k)))
        down = math.ceil(n / across)
        side = min(0.84 * pitch / across / cells, 0.96 / down / rows, 0.13)
        width, height = max(side * cells, 0.04), max(side * rows, 0.04)
        line, step = np.divmod(np.arange(n), across)
        corners = [
            x + (step - across / 2) * (width + 0.012),
            0.5 + (down / 2 - line) * (height + 0.012),
        ]
        found.append(LayerCells(layer, units, Tiles(np.column_stack(corners), width, height), x))
    return found


def _tap(place: int) -> OnTap:
    def tap(lesson: ModelLesson, view: View, pixel: str) -> None:
        layer, units, *_ = (every := columns(lesson))[min(place, len(every) - 1)]
        unit, architecture = int(units[pixels.read_pixel(pixel, units.shape)]), lesson.architecture
        row = unit * n_rows(architecture, layer) // lesson.sizes[layer] if layer else 0
        select(lesson, view, str(row_part(architecture, layer, row) if layer else Part(0, unit)))

    tap.__name__ = f"select_in_column_{place}"  # A page finds a tap's action by this name.
    return tap


@drawing(
    "network", "probe", "selection", "exercise", "data",
    image=pixels.inked(),
    photograph=pixels.coloured(),
    **{f"column{k}": pixels.signed(tap=_tap(k), tip="about {value}") for k in range(COLUMNS)},
    chosen=pixels.outline(line_color=palette.ACCENT),
    names=Labels(text_color=VARIES, text_font_size="11px", text_align=VARIES),
)  # fmt: skip
def values(lesson: ModelLesson, view: View) -> Drawn:
    A, drawn, named = lesson.trace().A, Drawn(), list[tuple[float, float, str, str, str]]()
    for place, (layer, units, tiles, _) in enumerate(columns(lesson)):
        if layer == 0 and (form := lesson.data.form):
            square = Tiles.around(tiles.centres, max(tiles.width, tiles.height))
            drawn |= square.photographs(form.shades(lesson.probe), "image", "photograph")
            continue
        a, is_chance = A[layer][0], layer == len(A) - 1 and lesson.has_classes
        drawn[f"column{place}"] = tiles.images(a[units], 1 if is_chance else largest(a))
        if len(at := np.argwhere(units == _chosen_unit(lesson, layer))):
            is_map = len(units) > 1 or (
                not lesson.notation.is_dense(layer) and _maps_of(lesson, layer)
            )
            drawn["chosen"] = tiles[at[0, 0]].frames() if is_map else tiles.windows(at, units.shape)
        (x, top), names = tiles.corners[0], _names(lesson, layer)
        for k, name in enumerate(names):
            y = top - (k + 0.5) * tiles.height / len(names)
            if layer == 0:
                named.append((x - 0.02, y, _short(name, NAME_LENGTH), "right", palette.MUTED))
                continue
            said = f"{_short(name, 12)}: {'?' if np.isnan(a[k]) else number(a[k])}"
            colour = palette.INK if k == a.argmax() else palette.MUTED
            named.append((x + tiles.width + 0.02, y, said, "left", colour))
    keys = "x", "y", "text", "text_align", "text_color"
    return drawn | {"names": {key: [row[k] for row in named] for k, key in enumerate(keys)}}


def _short(name: str, length: int) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def _size(lesson: ModelLesson, layer: int) -> str:
    maps = _maps_of(lesson, layer)
    return "×".join(map(str, maps)) if maps else f"{lesson.sizes[layer]:,}"


@drawing(
    "selection", "notation", "data",
    captions=pixels.captions(text_font_size="11px", text_baseline="top", y_offset=4),
)  # fmt: skip
def captions(lesson: ModelLesson, view: View) -> Drawn:
    def caption(k: int) -> str:
        words = (f(lesson.architecture, k) for f in (kind_name, bend_name)) if k else ["input"]
        return "\n".join([_size(lesson, k), *words])

    layers, _, _, x = zip(*columns(lesson), strict=True)
    return {"captions": {"x": list(x), "y": [0] * len(x), "text": list(map(caption, layers))}}


@drawing(
    "selection", "notation", "data",
    bands=Areas(fill_color=palette.ACCENT, fill_alpha=0.08, line_color=None),
)  # fmt: skip
def bands(lesson: ModelLesson, view: View) -> Drawn:
    """Join each column to the next, which is computed from it."""
    xs, ys = [], []
    for before, after in pairwise(column.tiles.frames() for column in columns(lesson)):
        left, right = max(before["right"]) + GAP, min(after["left"]) - GAP
        xs.append([left, right, right, left])
        ys.append(
            [max(before["top"]), max(after["top"]), min(after["bottom"]), min(before["bottom"])]
        )
    return {"bands": {"xs": np.array(xs), "ys": np.array(ys)}}


def describe(lesson: ModelLesson, view: View) -> str:
    A = lesson.trace().A
    each = (
        f"layer {k}, {kind_name(lesson.architecture, k)}, gives {counted(A[k].size, 'number')} "
        f"from {number(A[k].min())} to {number(A[k].max())}"
        for k in shown_layers(lesson)
        if k
    )
    return f"For the probe, {listed(each)}."


@readout("notation", "selection", "data")
def words(lesson: ModelLesson, view: View) -> Frame:
    """Say what the picture leaves out, and report the menu that turns to any layer."""
    architecture, layers, n = lesson.architecture, shown_layers(lesson), len(lesson.layers)
    said = f"Layers {layers[0] or 1} to {layers[-1]} of {n}. " * (len(layers) <= n)
    if any(maps and maps[0] > MOST_MAPS for maps in (_maps_of(lesson, k) for k in layers)):
        said += f"Up to {MOST_MAPS} of a layer’s maps."
    chosen = lesson.selection.layer if lesson.selection else None
    turns = [
        (f"{k}: {kind_name(architecture, k)}", str(row_part(architecture, k, 0)), k == chosen)
        for k in range(1, n + 1)
    ]
    turns = [("Layer…", "", not chosen), *turns]
    return {
        "caption/layers": said,
        "hint/layers": "Tap a cell to select it." * view.live,
        "tools/layers": render("./turns", lesson=lesson, turns=turns, label="Layer") * view.live,
    }


LAYERS = Picture(
    "layers",
    "Layer by layer",
    (bands, resting(values), captions),
    lambda lesson, view: (0, _width(lesson), -0.31, 1.02),
    square=False,
    captioned=True,
    describe=describe,
)
