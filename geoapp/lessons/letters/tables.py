"""Tables with a column for each letter, and a row for each that may come next.

One has the counts, and one the network's chances. Both fill the unit square.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Drawing,
    Drawn,
    Extent,
    Labels,
    Pixels,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Pixel, Tiles
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import listed

from . import counts
from .lesson import LetterLesson

SQUARE = Tiles(np.array([[0.0, 1.0]]))
SHADES = palette.ramp(*(palette.TWO + alpha for alpha in ("00", "00", "0c", "c0", "ff")))
IN_A_LANE = 36  # More labels than this take turns in several lanes.
LANE = 0.045
THICKEST = 0.17  # Of a matrix that stands beside the table.
MOST_COLUMNS = 8  # The output's matrix stands there only if it is this narrow.


def only(applies: Callable[[LetterLesson], object], *drawings: Drawing) -> list[Drawing]:
    """Return these drawings, each of which draws nothing for a network that it does not suit."""

    def guarded(each: Drawing) -> Drawing:
        return replace(
            each,
            draw=lambda lesson, view: each.draw(lesson, view) if applies(lesson) else {},
            parameters=(*each.parameters, "notation"),
        )

    return [*map(guarded, drawings)]


def lanes(lesson: LetterLesson) -> int:
    return -(-len(lesson.alphabet) // IN_A_LANE)


def cell_at(lesson: LetterLesson, pixel: str) -> Pixel:
    return pixels.read_pixel(pixel, (1, len(lesson.alphabet), len(lesson.alphabet)))


def pick_column(lesson: LetterLesson, view: View, pixel: str) -> None:
    lesson.change(probe=lesson.ending_in(cell_at(lesson, pixel).column))


def pick_weight(lesson: LetterLesson, view: View, pixel: str) -> None:
    """Pick the column, and select the weight if there is one behind each cell."""
    pick_column(lesson, view, pixel)
    if lesson.is_one_matrix:
        _, row, column = cell_at(lesson, pixel)
        select(lesson, view, str(Part(1, row, (column + 1) * lesson.context - 1)))


def cells(chances: Array) -> dict[str, object]:
    return SQUARE.images(np.sqrt(chances)[None])  # The root lets small chances show.


def margins(size: int) -> Drawing:
    """Return the drawing of a table's letters, and of a frame around the column that is picked."""

    @drawing(
        "probe", "data",
        heads=Labels(text_color=VARIES, text_font_size=f"{size}px"),
        column=pixels.outline(line_width=1.5),
    )  # fmt: skip
    def draw(lesson: LetterLesson, view: View) -> Drawn:
        n, picked = len(lesson.alphabet), int(lesson.last_letters[-1])
        along, out = (np.arange(n) + 0.5) / n, LANE * (0.6 + np.arange(n) % lanes(lesson))
        colours = [palette.INK if k == picked else palette.MUTED for k in range(2 * n)]
        return {
            "heads": {
                "x": np.append(along, -out), "y": np.append(1 + out, 1 - along),
                "text": [*lesson.class_names()] * 2,
                "text_color": colours,
            },
            "column": Tiles(np.array([[picked / n, 1]]), 1 / n).frames(),
        }  # fmt: skip

    return draw


@drawing("network", "probe", chances=Pixels(cmap=SHADES, tap=pick_weight, hover=True))
def predicted(lesson: LetterLesson, view: View) -> Drawn:
    return {"chances": cells(lesson.table_of(lesson.network))}


@drawing("selection", selected=pixels.outline(line_color=palette.ONE))
def selected(lesson: LetterLesson, view: View) -> Drawn:
    part, n = lesson.selection, len(lesson.alphabet)
    if not (part and lesson.is_one_matrix and part.source is not None):
        return {}
    column, place = divmod(part.source, lesson.context)
    is_shown = place == lesson.context - 1
    return {"selected": SQUARE.windows([0, part.unit, column], (n, n))} if is_shown else {}


@drawing(
    "data",
    sides=Labels(text_color=palette.MUTED, text_font_size="13px"),
    upright=Labels(text_color=palette.MUTED, text_font_size="13px", angle=90),
)
def side_names(lesson: LetterLesson, view: View) -> Drawn:
    out = LANE * (lanes(lesson) + 0.5)
    return {
        "sides": {"x": [0.5], "y": [1 + out], "text": ["The last letter picks a column"]},
        "upright": {"x": [-out], "y": [0.5], "text": ["The next letter"]},
    }


@drawing("data", counted=Pixels(cmap=SHADES, tap=pick_column, hover=True))
def counted(lesson: LetterLesson, view: View) -> Drawn:
    return {"counted": cells(counts.shares(counts.pair_counts(lesson.data)))}


def _thickness(lesson: LetterLesson, n: int) -> float:
    return min(n * 0.055, THICKEST)


def embedding_sheet(lesson: LetterLesson, view: View) -> Sheet:
    height = _thickness(lesson, lesson.dimensions)
    tiles = Tiles(np.array([[0, 1.01 + LANE * lanes(lesson) + height]]), 1, height)
    return Sheet(tiles, 1, lambda E: E[None], ["E: a column for each letter"], "E")


def output_sheet(lesson: LetterLesson, view: View) -> Sheet:
    width = _thickness(lesson, lesson.sizes[-2])
    tiles = Tiles(np.array([[-0.01 - LANE * lanes(lesson) - width, 1]]), width, 1)
    return Sheet(tiles, len(lesson.layers), lambda W: W[None], ["W: a row for each letter"])


def shows_output(lesson: LetterLesson) -> bool:
    return lesson.sizes[-2] <= MOST_COLUMNS


def framed(lesson: LetterLesson, room: float) -> Extent:
    """Return the extent of a table and its letters, with more room above and to the left."""
    out = LANE * lanes(lesson) + room
    return -out, 1.01, -0.01, 1 + out


def likeliest(lesson: LetterLesson, chances: Array) -> str:
    names = lesson.class_names()
    return listed(f"“{names[k]}” {chances[k]:.1%}" for k in (-chances).argsort(kind="stable")[:3])


def describe_chances(lesson: LetterLesson, view: View) -> str:
    chances = lesson.trace().A[-1][0]
    return f"After “{lesson.last_text}”, the likeliest letters are {likeliest(lesson, chances)}."


def describe_counts(lesson: LetterLesson, view: View) -> str:
    column = counts.shares(counts.pair_counts(lesson.data))[:, lesson.last_letters[-1]]
    return f"After “{lesson.last_text[-1]}”, the commonest letters are {likeliest(lesson, column)}."


MATRIX = (predicted, margins(13), selected, side_names)

COUNTS = Picture(
    "counts",
    "The table of counts",
    (counted, margins(10)),
    lambda lesson, view: framed(lesson, 0.01),
    captioned=True,
    describe=describe_counts,
    needs=lambda lesson: not lesson.settings["dimensions"],
)

PRODUCT = Picture(
    "product",
    "A letter picks its column of $E$",
    tuple(
        only(
            lambda lesson: lesson.dimensions,
            resting(predicted),
            margins(9),
            *weight_tiles("embedding", embedding_sheet, "data"),
            *only(shows_output, *weight_tiles("output", output_sheet, "data")),
        )
    ),
    lambda lesson, view: framed(lesson, 0.02 + _thickness(lesson, max(lesson.dimensions, 2))),
    captioned=True,
    describe=describe_chances,
    needs=lambda lesson: bool(lesson.settings["dimensions"]),
)
