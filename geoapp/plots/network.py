"""The network diagram: units that glow with their activation, and edges as thick as weights."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.editing.notation import Notation
from geoapp.model.editing.parts import Part, all_units
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Boxes,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Key,
    Labels,
    Mark,
    dots,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture, perceptron
from geoapp.plots.pictures.diagram.arithmetic_overlay import walk
from geoapp.plots.pictures.diagram.edges import edges
from geoapp.plots.pictures.diagram.layout import ROOM, Plan, for_tips, named, printed, weight_table
from geoapp.plots.view import View
from geoapp.plots.wording import at_probe, number

UNIT_TIP = "{name} = {value}\nweighted sum {z}\nbias {bias}"
ONE_FILE = 16  # The units of a wider layer stand in two files, left and right by turns.
LEGIBLE = 32  # Those of a wider one still are beads in four files, with no room for a number.


@lru_cache(maxsize=64)
def plan(sizes: tuple[int, ...]) -> Plan:
    half_width = min(0.078, 0.25 / len(sizes))
    xs = np.linspace(0.095 + half_width, 0.905 - half_width, len(sizes))
    centres, halves = [], []
    for x, n in zip(xs, sizes, strict=True):
        pitch = min(0.2 if max(sizes) > 3 else 0.36, 0.9 / n)
        half, files = (half_width, min(0.042, 0.39 * pitch)), 1
        if n > LEGIBLE:
            half, files = (min(0.016, (xs[1] - xs[0]) / 16), min(0.02, 1.3 * pitch)), 4
        elif n > ONE_FILE:
            half, files = (min(0.85 * half_width, (xs[1] - xs[0]) / 5), min(0.026, 0.76 * pitch)), 2
        asides = [1.1 * half[0] * (2 * (j % files) + 1 - files) for j in range(n)]
        centres += [(x + asides[j], 0.53 + pitch * ((n - 1) / 2 - j)) for j in range(n)]
        halves += [half] * n
    return Plan(sizes, np.array(centres), np.array(halves))


@lru_cache(maxsize=64)
def _is_legible(sizes: tuple[int, ...]) -> Array:
    return np.repeat(sizes, sizes) <= LEGIBLE


@lru_cache(maxsize=64)
def _font_sizes(sizes: tuple[int, ...], decimals: int) -> list[str]:
    roomy = 14 if len(sizes) < 4 and decimals <= 2 else 12
    return [
        f"{roomy if n <= 8 else 12 if n <= 12 else 11 if n <= ONE_FILE else 10}px"
        for n in sizes
        if n <= LEGIBLE
        for _ in range(n)
    ]


@lru_cache(maxsize=32)
def _unit_names(notation: Notation) -> Columns:
    return named(notation, all_units(tuple(map(len, notation.units))))


@lru_cache(maxsize=32)
def unit_colours(sizes: tuple[int, ...]) -> list[str]:
    return [palette.unit_colour(part, sizes) for part in all_units(sizes)]


def unit_marks(radius: int, dot: int) -> dict[str, Mark]:
    """Return the marks on every diagram's units: the selection's ring, bias dots and targets."""
    return {
        "rings": Boxes(
            focus=True,
            fill_color=None,
            line_color=palette.INK,
            line_width=2.5,
            border_radius=radius,
        ),
        "biases": Dots(size=dot, line_width=1.8, fill_color=VARIES, line_color=VARIES),
        "inputs": Boxes(drawn=False, tap=select, tip="{name} = {value}", reach=3),
        "neurons": Boxes(drawn=False, tap=select, tip=UNIT_TIP, reach=3),
    }


def unit_details(lesson: Lesson, where: Plan, corner: tuple[float, float]) -> Drawn:
    """Return the columns of `unit_marks`. `corner` places the bias dot, in half-sizes of a unit."""
    names, (Z, A) = _unit_names(lesson.notation), lesson.trace()
    inputs, rest = slice(lesson.sizes[0]), slice(lesson.sizes[0], None)
    biases = lesson.network.theta[~lesson.architecture.is_weight]
    numbers = {"value": np.hstack(A[1:])[0], "z": np.hstack(Z)[0], "bias": biases}
    has_dot = (biases != 0) & _is_legible(lesson.sizes)[rest]
    positive = (biases[has_dot] > 0).tolist()
    return {
        "rings": replace(where, halves=where.halves + 0.008).boxes | {"part": names["part"]},
        "biases": dots(
            (where.centres + where.halves * corner)[rest][has_dot],
            fill_color=[palette.POSITIVE if up else palette.TEXT_ON_DARK for up in positive],
            line_color=[palette.TEXT_ON_DARK if up else palette.NEGATIVE for up in positive],
        ),
        "inputs": {key: column[inputs] for key, column in (where.boxes | names).items()}
        | {"value": for_tips(A[0][0], lesson.decimals)},
        "neurons": {key: column[rest] for key, column in (where.boxes | names).items()}
        | {key: for_tips(column, lesson.decimals) for key, column in numbers.items()},
    }


def glowing_units(plan_of: Callable[[tuple[int, ...]], Plan]) -> Drawing:
    @drawing(
        "network",
        "probe",
        "notation",
        units=Boxes(fill_color=VARIES, line_color=VARIES, line_width=VARIES, border_radius=99),
        values=Labels(text_color=VARIES, text_font_size=VARIES, text_font_style="bold"),
    )
    def draw(lesson: Lesson, view: View) -> Drawn:
        where, values = plan_of(lesson.sizes), np.concatenate(lesson.trace().A, 1)[0]
        legible = _is_legible(lesson.sizes)
        written = values[legible].tolist()
        return {
            "units": where.boxes
            | {
                "fill_color": [palette.GLOWS[level] for level in palette.levels(values).tolist()],
                "line_color": unit_colours(lesson.sizes),
                "line_width": np.where(where.halves[:, 1] > 0.027, 3.0, 0.75 + 0.75 * legible),
            },
            "values": dots(
                where.centres[legible],
                text=[printed(value, min(lesson.decimals, ROOM)) for value in written],
                text_font_size=_font_sizes(lesson.sizes, lesson.decimals),
                text_color=[
                    palette.TEXT_ON_BRIGHT if abs(value) > 0.52 else palette.TEXT_ON_DARK
                    for value in written
                ],
            ),
        }

    return resting(draw, BLINK)


def details(plan_of: Callable[[tuple[int, ...]], Plan]) -> Drawing:
    @drawing("network", "probe", "notation", **unit_marks(radius=99, dot=8))
    def draw(lesson: Lesson, view: View) -> Drawn:
        return unit_details(lesson, plan_of(lesson.sizes), corner=(-0.94, 0.8))

    return resting(draw)


units, DETAILS = glowing_units(plan), details(plan)


@drawing(
    "notation",
    "network",  # A new activation changes the captions, and leaves the notation as it is.
    names=Labels(text_color=palette.INK, text_font_size="15px"),
    captions=Labels(text_color=palette.MUTED, text_font_size="12px", text_baseline="bottom"),
)
def labels(lesson: Lesson, view: View) -> Drawn:
    sizes, names = lesson.sizes, lesson.notation.units
    where = plan(sizes)
    ends = np.concatenate([where.centres[: sizes[0]], where.centres[-sizes[-1] :]])
    ends[:, 0] = [0.05] * sizes[0] + [0.95] * sizes[-1]
    captions = [
        "input",
        *(activation.label for activation in lesson.architecture.activations),
    ]
    files = np.split(where.centres[:, 0], np.cumsum(sizes)[:-1])
    below = np.array([((xs.min() + xs.max()) / 2, 0.0) for xs in files])
    return {
        "names": dots(ends, text=[*names[0], *names[-1]]),
        "captions": dots(below, text=captions),
    }


WEIGHT_SIGNS = (Key("line", "positive", "$w > 0$"), Key("dashed", "negative", "$w < 0$"))
SIGNS = (*WEIGHT_SIGNS, Key("dot", "positive", "$b > 0$"), Key("ring", "negative", "$b < 0$"))
GLOW = Key("glow", "ink", "+1", before="−1")


def describe_network(lesson: Lesson, view: View) -> str:
    (inputs, *hidden, outputs), network = lesson.sizes, lesson.network
    layers = [counted(inputs, "input"), *(counted(n, "hidden unit") for n in hidden)]
    weights = network.theta[network.architecture.is_weight]
    k = np.abs(weights).argmax()
    strongest = lesson.notation.name(Part(*weight_table(lesson.sizes)[:, k].tolist()))
    return (
        f"{', then '.join([*layers, counted(outputs, 'output')])}. "
        f"Negative weights: {(weights < 0).sum():,} of {len(weights):,}. "
        f"The strongest weight is {strongest}, at {number(weights[k])}. {at_probe(lesson)}"
    )


NETWORK = Picture(
    "network",
    "Network",
    (resting(edges(plan)), units, DETAILS, resting(labels), walk(plan)),
    upper=(*units.marks, *DETAILS.marks, *labels.marks, "deltas"),
    extent=lambda lesson, view: (0, 1, 0, 1),
    square=False,
    legend=(*SIGNS, GLOW),
    hint="Tap an edge, a unit or an input to edit it.",
    describe=describe_network,
    needs=perceptron,
)
