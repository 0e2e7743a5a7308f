"""A layer's filters side by side with their maps, and the dense rows that read those maps."""

import numpy as np

from geoapp.errors import counted
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import BLINK, Drawn, Extent, Labels, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images.pixels import (
    Tiles,
    block,
    captions,
    inked,
    largest,
    outline,
    signed,
)
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_brush, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from .stages import Focus, focus_of, stages

ACROSS = 8  # The filters that are shown together.
MOST_ROWS = 10
FOLLOWS = ("network", "probe", "selection", "exercise")
LINE = 1.5  # From one line of tiles to the next.


def shown_filters(focus: Focus) -> range:
    return block(focus.stage.kind.filters, ACROSS, focus.filter)


def _line(count: int, k: int) -> Tiles:
    return Tiles.grid(count, count, (0, -k * LINE))


@drawing(
    *FOLLOWS,
    chosen=outline(line_color=palette.ACCENT, border_radius=2),
    kernels=signed(tap=select, tip="{tip}"),
    sums=signed(tap=select, tip="{tip}"),
    pooled=inked(tap=select, tip="{tip}"),
)
def filters(lesson: Lesson, view: View) -> Drawn:
    stage, chosen, channel, _ = focus = focus_of(lesson)
    shown, (_, sums, pooled) = shown_filters(focus), stage.maps(lesson)
    kernels = stage.kernels(lesson.layers[stage.layer - 1].W)[shown, channel]
    names = {
        "part": [str(Part(stage.layer, k, None, "b")) for k in shown],
        "tip": [f"Filter {k + 1}" for k in shown],
    }
    lines = [_line(len(shown), k) for k in range(3)]
    own_scales = np.abs(kernels).max(axis=(1, 2))
    frames = Tiles(np.array([line.corners[shown.index(chosen)] for line in lines])).frames()
    return {
        "kernels": lines[0].images(kernels, own_scales, **names),
        "sums": lines[1].images(sums[shown], largest(sums), **names),
        "pooled": lines[2].images(pooled[shown], largest(pooled), **names),
        "chosen": frames,
    }


@drawing(
    "notation", "selection", "network",
    lines=Labels(text_color=palette.MUTED, text_font_size="12px", text_align="left"),
)  # fmt: skip
def headings(lesson: Lesson, view: View) -> Drawn:
    stage, _, channel, _ = focus = focus_of(lesson)
    kind, shown = stage.kind, shown_filters(focus)
    part = f" {shown[0] + 1}–{shown.stop} of {kind.filters}" * (len(shown) < kind.filters)
    source = f", for map {channel + 1} of {kind.image.channels}" * (kind.image.channels > 1)
    bend = lesson.architecture.activations[stage.layer - 1].label
    after = "pooled, and after" if stage.pooled != kind.output else "after"
    texts = [
        "kernels{}, {} × {}{}".format(part, *kind.kernel, source),
        "feature maps, {} × {}".format(*kind.output[1:]),
        "{} {}, {} × {}".format(after, bend, *stage.pooled[1:]),
    ]
    return {"lines": {"x": [0] * 3, "y": 0.19 - LINE * np.arange(3), "text": texts}}


def extent(lesson: Lesson, view: View) -> Extent:
    count = min(max(focus_of(lesson).stage.kind.filters, 4), ACROSS)
    return -0.05, 1.1 * count - 0.05, -2 * LINE - 1.05, 0.4


def describe(lesson: Lesson, view: View) -> str:
    stage = focus_of(lesson).stage
    peaks = stage.maps(lesson)[2].max(axis=(1, 2))
    return (
        f"Layer {stage.layer} has {counted(len(peaks), 'filter')}. "
        f"Their largest answers to the image are {listed(map(number, peaks))}."
    )


BANK = Picture(
    "filters",
    "Every filter",
    (resting(filters, BLINK), resting(headings)),
    extent,
    square=False,
    upper=("lines",),
    describe=describe,
)


def template_sheet(lesson: Lesson, view: View) -> Sheet:
    """Return the part of each row of the first dense layer that reads one filter's map."""
    last, focus = stages(lesson.architecture)[-1], focus_of(lesson)
    source, layer = focus.filter * (focus.stage == last), last.layer + 1
    part = lesson.selection
    rows = block(lesson.sizes[layer], MOST_ROWS, part.unit if part and part.layer == layer else 0)
    tiles = Tiles.grid(len(rows), 5, (2, 0), gap=(0.15, 0.5))
    names = [lesson.notation.units[layer][k] for k in rows]
    return Sheet(tiles, layer, lambda W: W.reshape(-1, *last.pooled)[rows, source], names)


@drawing(*FOLLOWS, read=inked(), names=captions())
def beside_templates(lesson: Lesson, view: View) -> Drawn:
    last, focus = stages(lesson.architecture)[-1], focus_of(lesson)
    source, sheet = focus.filter * (focus.stage == last), template_sheet(lesson, view)
    pooled, tile = last.maps(lesson)[2], Tiles(np.array([[0, -0.5]]), 1.4, 1.4)
    count = lesson.sizes[sheet.layer]
    part = f", {len(sheet.names)} of {count} rows" * (count > MOST_ROWS)
    own, theirs = tile.captions([f"map {source + 1}{part}"]), sheet.tiles.captions(sheet.names)
    return {
        "read": tile.images(pooled[[source]], largest(pooled)),
        "names": {key: [*own[key], *theirs[key]] for key in own},
    }


def describe_templates(lesson: Lesson, view: View) -> str:
    sheet = template_sheet(lesson, view)
    totals = sheet.arrange(sheet.weights(lesson)).sum(axis=(1, 2))
    return (
        f"The weights on this map count most for {sheet.names[totals.argmax()]}, "
        f"and least for {sheet.names[totals.argmin()]}."
    )


TEMPLATES = Picture(
    "templates",
    "Templates",
    (resting(beside_templates), *weight_tiles("templates", template_sheet, "selection")),
    lambda lesson, view: (-0.4, 7.7, -2.9, 0.05),
    square=False,
    hint="Each row of the dense layer has a template for each pooled map.",
    drag=weight_brush(template_sheet),
    describe=describe_templates,
)
