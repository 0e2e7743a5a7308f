"""The decoder's columns as images, added up one at a time, and the encoder's rows."""

import math
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.notation import subscript
from geoapp.model.editing.parts import Part
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import BLINK, VARIES, Drawn, Extent, Labels, dots, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.pictures.images.weight_tiles import Sheet, SheetOf, weight_brush, weight_tiles
from geoapp.plots.view import View

from .codes import READ_BY_POINT, chosen_code, has_images
from .lesson import AutoencoderLesson

SLOTS = 4  # Columns in the chain at once. Earlier ones are in the sum that it starts from.
STEP, DROP = 1.22, 1.36  # From one tile to the next, across and down.


def added(lesson: AutoencoderLesson, view: View) -> int:
    """Return how many columns are in the sum. Stage 0 has all, and later ones go from none."""
    return min(view.stage - 1, lesson.sizes[-2]) if view.stage else lesson.sizes[-2]


class Chain(NamedTuple):
    """The places of the picture of the sum, and the columns that it has room for."""

    shown: range
    columns: Tiles
    sums: Tiles  # Before the first of those columns, and after each.

    @classmethod
    def of(cls, lesson: AutoencoderLesson, view: View) -> "Chain":
        n = min(SLOTS, lesson.sizes[-2])
        first = max(added(lesson, view) - n, 0)
        sums = Tiles.grid(n + 1, n + 1, (0, -DROP), gap=(STEP - 1, 0))
        columns = Tiles.grid(n, n, (STEP, 0), gap=(STEP - 1, 0))
        return cls(range(first, first + n), columns, sums)


def column_names(lesson: AutoencoderLesson) -> list[str]:
    return [f"u{subscript(j + 1)}" for j in range(lesson.sizes[-2])]


def chained_columns(lesson: AutoencoderLesson, view: View) -> Sheet:
    chain, side = Chain.of(lesson, view), lesson.side
    which = slice(chain.shown.start, chain.shown.stop)
    return Sheet(
        chain.columns,
        len(lesson.layers),
        lambda U: U.T[which].reshape(-1, side, side),
        column_names(lesson)[which],
    )


def select_bias(lesson: AutoencoderLesson, view: View, pixel: str) -> None:
    _, row, column = pixels.read_pixel(pixel, (1, lesson.side, lesson.side))
    select(lesson, view, str(Part(len(lesson.layers), row * lesson.side + column)))


def partial_sums(lesson: AutoencoderLesson, view: View) -> tuple[Array, Array]:
    """Return the amount of each column, and the images b, b + a₁u₁, b + a₁u₁ + a₂u₂, …"""
    (U, b), h = lesson.layers[-1], lesson.decode(chosen_code(lesson, view))[0][0]
    sums = np.vstack([b, h[:, None] * U.T]).cumsum(axis=0)
    return h, sums.reshape(-1, lesson.side, lesson.side)


@drawing(
    *READ_BY_POINT,
    "stage",
    bias=pixels.inked(tap=select_bias, tip="The bias b\n" + pixels.PIXEL_TIP),
    sums=pixels.inked(tip=pixels.PIXEL_TIP),
    waiting=pixels.outline(fill_color=palette.CARD, fill_alpha=0.4, line_color=None),
    to_come=pixels.outline(line_color=palette.NEUTRAL, line_width=1, line_dash=[4, 4]),
    amounts=pixels.captions(text_color=VARIES),
    names=pixels.captions(),
    arrows=Labels(text_color=palette.MUTED, text_font_size="13px"),
)
def running_sum(lesson: AutoencoderLesson, view: View) -> Drawn:
    chain, n, (h, sums) = Chain.of(lesson, view), added(lesson, view), partial_sums(lesson, view)
    first, names, amounts = chain.shown.start, column_names(lesson), lesson.shown(h)
    tiles, skip = chain.sums[: n - first + 1], int(first == 0)  # The bias has a mark of its own.
    terms = [_term(amounts[j], names[j]) for j in chain.shown]
    colours = [palette.INK if j < n else palette.MUTED for j in chain.shown]
    words = [f"b + {first} more" if first else "bias b", *[""] * (len(tiles) - 1)]
    return {
        "bias": tiles[:skip].images(sums[:skip]),
        "sums": tiles[skip:].images(sums[first + skip : n + 1]),
        "waiting": chain.columns[n - first :].frames(),
        "to_come": chain.sums[len(tiles) :].frames(),
        "amounts": chain.columns.captions(terms, text_color=colours),
        "names": tiles.captions([*words[:-1], "output y"] if n == len(h) else words),
        "arrows": dots(chain.sums.centres[1:] - (STEP / 2, 0), text=["→"] * len(chain.shown)),
    }


def _term(amount: float, name: str) -> str:
    size = "?" if math.isnan(amount) else f"{abs(amount):.2f}"
    return f"{'−' if amount < 0 else '+'} {size} {name}"


def sum_extent(lesson: AutoencoderLesson, view: View) -> Extent:
    return (*Chain.of(lesson, view).sums.extent(0.12, below=0.22)[:3], 0.02)


def describe_sum(lesson: AutoencoderLesson, view: View) -> str:
    h, names = partial_sums(lesson, view)[0], column_names(lesson)
    terms = [_term(h[j], names[j]) for j in range(added(lesson, view))]
    rest = f", and {len(terms) - SLOTS} more terms" * (len(terms) > SLOTS)
    return f"The output is the image b {' '.join(terms[:SLOTS])}{rest}."


SUM = Picture(
    "sum",
    "Columns add up",
    (
        *weight_tiles("chain", chained_columns, "stage", rest=2 * BLINK),
        resting(running_sum, 2 * BLINK),
    ),
    sum_extent,
    square=False,
    drag=weight_brush(chained_columns),
    applies=lambda lesson, view: lesson.has_images,
    describe=describe_sum,
    needs=has_images,
)


def _spread(count: int) -> Tiles:
    """Return a grid that is about three times as wide as it is high."""
    return Tiles.grid(count, math.ceil(count / max(round(math.sqrt(count / 3)), 1)))


def all_rows(lesson: AutoencoderLesson, view: View) -> Sheet:
    names, side = lesson.notation.units[1], lesson.side
    rows = [f"The row of {name}" for name in names]
    return Sheet(_spread(len(names)), 1, lambda W: W.reshape(-1, side, side), rows)


def all_columns(lesson: AutoencoderLesson, view: View) -> Sheet:
    names, side, last = column_names(lesson), lesson.side, len(lesson.layers)
    return Sheet(_spread(len(names)), last, lambda U: U.T.reshape(-1, side, side), names)


def _gallery(name: str, title: str, sheet_of: SheetOf, whose: str) -> Picture:
    return Picture(
        name,
        title,
        weight_tiles(name, sheet_of, rest=0.25),
        lambda lesson, view: sheet_of(lesson, view).tiles.extent(),
        square=False,
        legend=(pixels.SIGNED_KEY,),
        drag=weight_brush(sheet_of),
        applies=lambda lesson, view: lesson.has_images,
        describe=lambda lesson, view: (
            f"The {len(sheet_of(lesson, view).names)} {name} of the {whose}, each as an image."
        ),
        needs=has_images,
    )


ROWS = _gallery("rows", "The encoder’s templates", all_rows, "encoder’s first layer")
COLUMNS = _gallery("columns", "The decoder’s pictures", all_columns, "decoder’s last layer")
