"""The inside of one layer: a histogram of its activations, a bar for each unit, and its weights."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.editing.parts import Part, array_part
from geoapp.model.reports import scientific
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import REST, VARIES, Boxes, Dots, Drawn, Labels, Segments, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_tiles
from geoapp.plots.view import View

from .lesson import DepthLesson
from .profile import FORWARD, chosen_layer, is_upright
from .signals import size

WIDTH, BOTTOM, TOP = 2.6, 0.13, 0.87  # The picture is 1 high.
BARS, MATRIX = (1.2, 1.48), 1.53  # Their places across.
BESIDE, ABOVE = (0.04, 1.0, 0), (1.2, 2.5, 1)  # The histogram's sides, and how far it is raised.
VECTOR = 0.07  # The width of a vector's column.
BINS = 24


def _activations(lesson: DepthLesson) -> tuple[Array, Array, Array]:
    """Return the chosen layer's values (n_units, n_points), and its dead and saturated units."""
    signals, layer = lesson.signals, chosen_layer(lesson)
    if layer > lesson.depth:
        return signals.output[1:2], np.zeros(1, bool), np.zeros(1, bool)
    return signals.A[layer - 1], signals.dead(layer), signals.saturated(layer)


def _name(lesson: DepthLesson) -> str:
    return f"Layer {layer}" if (layer := chosen_layer(lesson)) <= lesson.depth else "The output"


def _rounded_up(value: float) -> float:
    """Return the next number that is 1, 2, 3 or 5 times a power of ten."""
    steps = np.array([1, 2, 3, 5, 10, 20]) * 10.0 ** np.floor(np.log10(value or 1))
    return float(steps[steps >= value][0])


@drawing(
    "network", "selection", "cards",
    bins=Boxes(fill_color=FORWARD.colour, fill_alpha=0.8, line_color=palette.CARD, line_width=0.5),
    baseline=Segments(line_color=palette.MUTED, line_width=1),
    words=Labels(text_color=VARIES, text_font_size="12px", text_align=VARIES),
)  # fmt: skip
def histogram(lesson: DepthLesson, view: View) -> Drawn:
    """Draw the activations that are not 0. A ReLU's zeros would dwarf them, so those are words."""
    A, (left, right, lift) = _activations(lesson)[0], ABOVE if is_upright(view) else BESIDE
    bottom, top = BOTTOM + lift, TOP + lift
    high = _rounded_up(np.abs(A).max())
    low = -high if A.min() < 0 else 0
    counts, _ = np.histogram(A[A != 0] / high, BINS, (low / high, 1))
    edges, zeros, layer = np.linspace(left, right, BINS + 1), (A == 0).mean(), chosen_layer(lesson)
    flat = lesson.signals.saturated_share(layer) if layer <= lesson.depth else 0
    tops = bottom + (top - bottom - 0.13) * counts / max(counts.max(), 1)
    note = f"{flat:.0%} saturated" if flat else f"{zeros:.0%} are 0" if zeros else ""
    return {
        "bins": {"left": edges[:-1], "right": edges[1:], "bottom": 0 * tops + bottom, "top": tops},
        "baseline": {"x0": [left], "x1": [right], "y0": [bottom], "y1": [bottom]},
        "words": {
            "x": [left, left, left, right],
            "y": [top + 0.07, top - 0.05, bottom - 0.065, bottom - 0.065],
            "text": [f"{_name(lesson)}’s values", note, scientific(low), scientific(high)],
            "text_color": [palette.INK, *[palette.MUTED] * 3],
            "text_align": ["left", "left", "left", "right"],
        },
    }


def matrix_of(lesson: DepthLesson, view: View) -> Sheet:
    place, cell = lesson.design.place_of(chosen_layer(lesson)), (TOP - BOTTOM) / lesson.width
    rows, columns = lesson.architecture.shapes[place - 1]
    tiles = Tiles(np.array([[MATRIX, TOP]]), max(cell * columns, 2 * VECTOR), cell * rows)
    return Sheet(tiles, place, lambda W: W[None], [lesson.notation.matrices[place - 1]])


def _vectors(lesson: DepthLesson, view: View) -> tuple[Tiles, list[tuple[int, str]]]:
    """Return the places of the columns beside the matrix, and the array that each shows."""
    matrix = matrix_of(lesson, view)
    arrays = [(matrix.layer, "b")]
    if lesson.design.stride > 1 and chosen_layer(lesson) <= lesson.depth:
        arrays += [(matrix.layer + 1, "gain"), (matrix.layer + 1, "b")]
    x = MATRIX + matrix.tiles.width + 0.04 + (VECTOR + 0.02) * np.arange(len(arrays))
    return Tiles(np.column_stack([x, 0 * x + TOP]), VECTOR, matrix.tiles.height), arrays


def select_in_vectors(lesson: DepthLesson, view: View, pixel: str) -> None:
    _, arrays = _vectors(lesson, view)
    tile, row, _ = pixels.read_pixel(pixel, (len(arrays), lesson.sizes[arrays[0][0]], 1))
    place, name = arrays[tile]
    select(lesson, view, str(array_part(place, name if tile else "", [row])))


@drawing(
    "network", "selection",
    vectors=pixels.signed(tap=select_in_vectors, tip="{name}\nrow {row}: about {value}"),
    bars=Boxes(fill_color=VARIES, fill_alpha=0.8, line_alpha=0),
    dead=Dots(marker="x", size=7, line_color=palette.NEGATIVE, line_width=2),
    units=Boxes(drawn=False, tap=select, tip="{name}", reach=0),
    headings=Labels(text_color=VARIES, text_font_size="12px"),
)  # fmt: skip
def units(lesson: DepthLesson, view: View) -> Drawn:
    """Draw the size of each unit's activations, level with its row of the matrix."""
    (A, dead, saturated), matrix = _activations(lesson), matrix_of(lesson, view)
    (columns, arrays), (left, right), notation = _vectors(lesson, view), BARS, lesson.notation
    pitch, sizes = matrix.tiles.height / len(A), size(A[:, None])
    y, edge = TOP - pitch * (np.arange(len(A)) + 0.5), np.full(len(A), right)
    rows = {"left": 0 * edge + left, "right": edge, "bottom": y - pitch / 2, "top": y + pitch / 2}
    usual = [f"size {scientific(each)}" for each in sizes]
    words = np.select([dead, saturated], ["dead", "saturated"], np.array(usual))
    states = zip(notation.units[matrix.layer], words, strict=True)
    values = np.array([getattr(lesson.layers[k - 1], name) for k, name in arrays])[..., None]
    names = [
        notation.biases[matrix.layer - 1],
        *(notation.array_name(*each) for each in arrays[1:]),
    ]
    middles = (left + right) / 2, matrix.tiles.centres[0, 0], columns.centres[0, 0]
    trouble = _trouble(dead, saturated)
    return {
        "vectors": columns.images(values, np.abs(values).max(axis=(1, 2)).clip(1), name=names),
        "bars": {
            "left": right - (right - left) * sizes / (sizes.max() or 1), "right": edge,
            "bottom": y - 0.36 * pitch, "top": y + 0.36 * pitch,
            "fill_color": np.where(saturated, palette.NEGATIVE, FORWARD.colour),
        },
        "dead": {"x": edge[dead] - 0.025, "y": y[dead]},
        "units": rows | {
            "part": [str(Part(matrix.layer, j)) for j in range(len(A))],
            "name": [f"{name}: {state}" for name, state in states],
        },
        "headings": {
            "x": np.repeat(middles, [2, 1, 2]),
            "y": [TOP + 0.07, BOTTOM / 2, TOP + 0.07, TOP + 0.07, BOTTOM / 2],
            "text": ["Units", trouble, matrix.names[0], "b", "b, scale, shift" * (len(arrays) > 1)],
            "text_color": [palette.INK, palette.NEGATIVE, palette.INK, palette.INK, palette.MUTED],
        },
    }  # fmt: skip


def _trouble(dead: Array, saturated: Array) -> str:
    counts = {"dead": dead.sum(), "saturated": saturated.sum()}
    return " and ".join(f"{n} {state}" for state, n in counts.items() if n)


def describe(lesson: DepthLesson, view: View) -> str:
    A, dead, saturated = _activations(lesson)
    return (
        f"{_name(lesson)} has {counted(len(A), 'unit')}, with "
        f"{_trouble(dead, saturated) or 'none dead or saturated'}. Its activations run from "
        f"{A.min():.1e} to {A.max():.1e}."
    )


INSIDE = Picture(
    "layer",
    "Inside a layer",
    (
        resting(histogram),
        resting(units),
        *weight_tiles("matrix", matrix_of, "selection", rest=REST),
    ),
    lambda lesson, view: (BARS[0] - 0.1, WIDTH, 0, 2) if is_upright(view) else (0, WIDTH, 0, 1),
    square=False,
    describe=describe,
)
