"""One unit's arithmetic as images: its input times its row, summed to z."""

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.marks import Drawn, Labels, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles, image_shape
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import number

from .rows import MOST_ROWS

TILES = Tiles.grid(3, across=3, gap=(0.24, 0))
READS = ("network", "probe", "selection", "exercise", "running")


def chosen_unit(lesson: Lesson) -> Part:
    """Return the selected unit, or else the one on show to which the input gives the largest sum.

    In training it goes by the last recorded weights, or two close rivals would flicker.
    """
    if (part := lesson.selection) and part.layer:
        return Part(part.layer, part.unit)
    network = lesson.timeline.runs[-2:][0].progress.network if lesson.running else lesson.network
    (W, b), x = network.layers[0], lesson.encode(lesson.probe)
    return Part(1, int((W[:MOST_ROWS] @ x + b[:MOST_ROWS]).argmax()))


def terms(lesson: Lesson) -> tuple[Array, Array, float]:
    """Return the chosen unit's inputs, each one's product with its weight, and its bias."""
    layer, unit, *_ = chosen_unit(lesson)
    (W, b), inputs = lesson.layers[layer - 1], lesson.trace().A[layer - 1][0]
    return inputs, lesson.shown(inputs * W[unit]), float(b[unit])


def _row(lesson: Lesson, view: View) -> Sheet:
    unit = chosen_unit(lesson)
    shape, names = image_shape(lesson.sizes[unit.layer - 1]), [lesson.notation.name(unit)]
    return Sheet(
        TILES[1].fitted(shape), unit.layer, lambda W: W[unit.unit].reshape(1, *shape), names
    )


def total(lesson: Lesson) -> str:
    """Return the sum in words. It is rounded so that it adds up as it is shown."""
    _, products, bias = terms(lesson)
    z, bias = round(float(products.sum()) + bias, 2), round(bias, 2)
    added = f"{number(z - bias)} {'−' if bias < 0 else '+'} {number(abs(bias))}"
    return f"z = products + bias = {added} = {number(z)}"


@drawing(
    *READS,
    input=pixels.inked(tip=pixels.PIXEL_TIP),
    signed_input=pixels.signed(tip=pixels.PIXEL_TIP),
    products=pixels.signed(tip=pixels.PIXEL_TIP),
    signs=Labels(text_color=palette.MUTED, text_font_size="20px"),
    names=pixels.captions(),
    total=Labels(text_color=palette.INK, text_font_size="14px"),
)
def multiplied(lesson: Lesson, view: View) -> Drawn:
    inputs, products, _ = terms(lesson)
    shape, sheet, (x, y) = image_shape(len(inputs)), _row(lesson, view), TILES.centres.T
    tiles, brightest = TILES.fitted(shape), max(float(np.abs(np.nan_to_num(inputs)).max()), 1)
    mark = "signed_input" if (inputs < 0).any() else "input"
    names = [
        "input" if sheet.layer == 1 else f"layer {sheet.layer - 1}",
        f"row of {sheet.names[0][:12]}",
    ]
    return {
        mark: tiles[0].images(inputs.reshape(1, *shape), brightest),
        "products": tiles[2].images(products.reshape(1, *shape), brightest * sheet.scale(lesson)),
        "signs": {"x": (x[1:] + x[:-1]) / 2, "y": y[1:], "text": ["×", "="]},
        "names": TILES.captions([*names, "products"]),
        "total": {"x": x[[1]], "y": [-1.4], "text": [total(lesson)]},
    }


def describe_products(lesson: Lesson, view: View) -> str:
    return f"For the unit {lesson.notation.name(chosen_unit(lesson))}, {total(lesson)}."


PRODUCTS = Picture(
    "products",
    "One unit: input × row, added up",
    (resting(multiplied), *weight_tiles("row", _row, *READS)),
    lambda lesson, view: TILES.extent(0.03, below=0.55),
    square=False,
    describe=describe_products,
)
