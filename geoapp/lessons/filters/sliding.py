"""The main picture: one filter on its way over an image, and the sum behind one output."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from geoapp.arrays import Array
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Columns,
    Drawing,
    Drawn,
    Labels,
    Segments,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images.pixels import (
    PIXEL_TIP,
    Tiles,
    block,
    hovered_pixel,
    inked,
    largest,
    outline,
    signed,
)
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_brush, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import number

from .stages import Focus, focus_of, short

LARGE, SMALL = 4.6, 2.9  # The sides of the image and of the kernel, in a picture of side 10.
MIDDLE = 7.25  # The height of the image's and the map's centres.
TRIO = Tiles(np.array([[0, 3.95], [3.55, 3.95], [7.1, 3.95]]), SMALL, SMALL)
MOST_CHANNELS = 16
FOLLOWS = ("network", "probe", "selection", "exercise")
WORDS: dict[str, Any] = {"text_color": VARIES, "text_font_size": VARIES}


class Slide(NamedTuple):
    """What the focused filter reads and gives for the probe, and one place of its window."""

    focus: Focus
    image: Array  # With its padding.
    sums: Array
    at: tuple[int, int]  # The row and column of one output.
    window: Array

    @property
    def tiles(self) -> tuple[Tiles, Tiles]:
        """The places of the image and of the map, whose pixels have the same size."""
        pitch = LARGE / max(*self.image.shape, *self.sums.shape)
        left, right = (
            Tiles(np.array([[x - w / 2, MIDDLE + h / 2]]), w, h)
            for x, values in ((LARGE / 2, self.image), (10 - LARGE / 2, self.sums))
            for h, w in [pitch * np.array(values.shape)]
        )
        return left, right


def slide_of(lesson: Lesson, view: View) -> Slide:
    """Return the slide with its window under the pointer, or else where the image varies most."""
    focus = focus_of(lesson)
    kind, (images, sums, _) = focus.stage.kind, focus.stage.maps(lesson)
    image = np.pad(images[focus.channel], kind.padding)
    windows = sliding_window_view(image, kind.kernel)[:: kind.stride, :: kind.stride]
    if pixel := hovered_pixel(view, "sums", (1, *sums.shape[1:])):
        at = np.array(pixel[1:])
    elif pixel := hovered_pixel(view, "image", (1, *image.shape)):
        corner = np.subtract(pixel[1:], np.floor_divide(kind.kernel, 2))
        at = (corner // kind.stride).clip(0, np.subtract(sums.shape[1:], 1))
    else:
        at = np.array(np.unravel_index(windows.var(axis=(2, 3)).argmax(), sums.shape[1:]))
    row, column = at.tolist()
    return Slide(focus, image, sums[focus.filter], (row, column), windows[row, column])


def kernel_sheet(lesson: Lesson, view: View) -> Sheet:
    focus = focus_of(lesson)
    names, full = [f"Filter {focus.filter + 1}"], focus.scale(focus.weights(lesson))
    return Sheet(TRIO[1], focus.stage.layer, lambda W: focus.kernel(W)[None], names, "W", full)


def channel_sheet(lesson: Lesson, view: View) -> Sheet:
    """Return a filter's kernels for the maps that it reads."""
    stage, row, channel, _ = focus_of(lesson)
    shown = block(stage.kind.image.channels, MOST_CHANNELS, channel)
    tiles = Tiles.grid(len(shown), len(shown), (5 - 0.3 * len(shown), 4.68), 0.5, (0.2, 0))
    names = [f"Its kernel for map {k + 1}" for k in shown]
    return Sheet(tiles, stage.layer, lambda W: stage.kernels(W)[row, shown], names)


def _if_several_maps(each: Drawing) -> Drawing:
    def draw(lesson: Lesson, view: View) -> Drawn:
        return each.draw(lesson, view) if focus_of(lesson).stage.kind.image.channels > 1 else {}

    return replace(each, draw=draw)


@drawing(
    *FOLLOWS, "hovered",
    image=inked(hover=True),
    sums=signed(hover=True),
    window=inked(tip=PIXEL_TIP),
    products=signed(tip=PIXEL_TIP),
    unpadded=outline(line_color=palette.MUTED, line_width=1, line_dash=[3, 3]),
    threads=Segments(line_color=palette.ACCENT, line_alpha=0.5),
    frames=outline(line_color=palette.ACCENT),
)  # fmt: skip
def maps(lesson: Lesson, view: View) -> Drawn:
    focus, image, sums, at, window = slide = slide_of(lesson, view)
    kind, (left, right) = focus.stage.kind, slide.tiles
    products, ink = window * focus.weights(lesson), max(largest(image), 1)
    corner = (0, *np.multiply(at, kind.stride))
    read = left.windows([corner], image.shape, kind.kernel[0])
    written = right.windows([(0, *at)], sums.shape)
    frames = _joined(read, written, TRIO[::2].frames())
    x = (frames["left"] + frames["right"]) / 2
    threads = {"x0": x[:2], "y0": frames["bottom"][:2], "x1": x[2:], "y1": frames["top"][2:]}
    inner = [(0, kind.padding, kind.padding)] * bool(kind.padding)
    return {
        "image": left.images(image[None], ink),
        "sums": right.images(sums[None], largest(sums)),
        "window": TRIO[0].images(window[None], ink),
        "products": TRIO[2].images(products[None], ink * focus.scale(focus.weights(lesson))),
        "unpadded": left.windows(inner, image.shape, kind.image.height),
        "threads": threads,
        "frames": frames,
    }


def _joined(*parts: Columns) -> Columns:
    return {key: np.concatenate([each[key] for each in parts]) for key in parts[0]}


def _sum_in_words(lesson: Lesson, slide: Slide) -> str:
    stage, row, *_ = slide.focus
    total, z = (slide.window * slide.focus.weights(lesson)).sum(), slide.sums[slide.at]
    bias, others = lesson.layers[stage.layer - 1].b[row], stage.kind.image.channels - 1
    rest = f" + other maps {number(z - total - bias)}" * bool(others)
    return f"products {number(total)}{rest} + bias {number(bias)} = {number(z)}"


@drawing(*FOLLOWS, "hovered", cells=Labels(**WORDS), words=Labels(**WORDS))
def numbers(lesson: Lesson, view: View) -> Drawn:
    focus, image, sums, _, window = slide = slide_of(lesson, view)
    kernel, (channels, height, width) = focus.weights(lesson), focus.stage.kind.image
    source = f"map {focus.channel + 1} of {channels}" if channels > 1 else "image"
    lines = [
        (LARGE / 2, 9.8, f"{source}, {height} × {width}", palette.MUTED, 12),
        (10 - LARGE / 2, 9.8, "feature map, {} × {}".format(*sums.shape), palette.MUTED, 12),
        (1.45, 0.72, "window", palette.MUTED, 12),
        (5, 0.72, f"kernel of filter {focus.filter + 1}", palette.MUTED, 12),
        (8.55, 0.72, "products", palette.MUTED, 12),
        (3.225, 2.5, "×", palette.INK, 18),
        (6.775, 2.5, "=", palette.INK, 18),
        (5, 0.12, _sum_in_words(lesson, slide), palette.INK, 13),
    ]
    x, y, texts, colours, sizes = map(list, zip(*lines, strict=True))
    words = {"x": x, "y": y, "text": texts, "text_color": colours}
    drawn = {"words": words | {"text_font_size": [f"{size}px" for size in sizes]}}
    if (side := max(kernel.shape)) > 5:  # The digits would not fit, and the tips have them.
        return drawn
    values = np.array([window, kernel, window * kernel])
    cells = TRIO.windows(np.argwhere(np.ones(values.shape)), kernel.shape)
    is_inked = np.array([window > max(largest(image), 1) / 2, *np.zeros_like(values[1:], bool)])
    inks = np.where(is_inked, palette.CARD, np.where(values, palette.INK, palette.NEUTRAL))
    drawn["cells"] = {
        "x": (cells["left"] + cells["right"]) / 2,
        "y": (cells["bottom"] + cells["top"]) / 2,
        "text": [short(value, side) for value in values.flat],
        "text_color": inks.ravel().tolist(),
        "text_font_size": ["14px" if side < 4 else "11px"] * values.size,
    }
    return drawn


def describe(lesson: Lesson, view: View) -> str:
    focus, _, sums, (row, column), _ = slide = slide_of(lesson, view)
    return (
        f"Filter {focus.filter + 1} of layer {focus.stage.layer} gives a feature map of "
        f"{len(sums)} rows, from {number(sums.min())} to {number(sums.max())}. At row {row + 1}, "
        f"column {column + 1}: {_sum_in_words(lesson, slide)}."
    )


SLIDING = Picture(
    "plane",
    "One filter, slid along",
    (
        resting(maps, BLINK),
        *map(_if_several_maps, weight_tiles("channels", channel_sheet, "selection")),
        *weight_tiles("kernel", kernel_sheet, "selection"),
        resting(numbers),
    ),
    lambda lesson, view: (-0.2, 10.2, -0.3, 10.1),
    hint="Point at the map for a window. Tap or paint a weight.",
    drag=weight_brush(kernel_sheet),
    upper=("cells", "words"),
    describe=describe,
)
