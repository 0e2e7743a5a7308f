"""The network diagram: units that glow with their activation, and edges as thick as weights."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.lessons import Lesson
from geoapp.lessons.notation import Notation
from geoapp.lessons.parts import all_units, all_weights
from geoapp.plots import palette
from geoapp.plots.marks import (
    VARIES,
    Boxes,
    Columns,
    Dots,
    Drawn,
    Key,
    Labels,
    Picture,
    Segments,
    dots,
    drawing,
    segments,
)

UNIT_TIP = "{name} = {value}\nweighted sum {z}\nbias {bias}"


@dataclass(frozen=True)
class Plan:
    """Where everything is in the unit square. Units are counted layer by layer."""

    centres: Array
    halves: Array  # Half of each unit's width and height.
    fonts: list[str]
    starts: Array  # Of the edges, in the order of the matrices' entries.
    ends: Array

    def boxes(self, rows: slice = slice(None)) -> Columns:
        low, high = (self.centres - self.halves)[rows], (self.centres + self.halves)[rows]
        return {"left": low[:, 0], "bottom": low[:, 1], "right": high[:, 0], "top": high[:, 1]}


@lru_cache(maxsize=64)
def plan(sizes: tuple[int, ...]) -> Plan:
    half_width = min(0.078, 0.25 / len(sizes))
    xs = np.linspace(0.095 + half_width, 0.905 - half_width, len(sizes))
    centres, halves, fonts = [], [], []
    for x, n in zip(xs, sizes, strict=True):
        pitch = min(0.2, 0.92 / n)
        centres += [(x, 0.53 + pitch * ((n - 1) / 2 - j)) for j in range(n)]
        halves += [(half_width, min(0.042, 0.45 * pitch if n > 16 else 0.39 * pitch))] * n
        fonts += [
            f"{14 if n <= 8 and len(sizes) < 4 else 12 if n <= 12 else 11 if n <= 20 else 9}px"
        ] * n
    points, first = np.array(centres), np.cumsum([0, *sizes])
    weights = np.array(all_weights(sizes))
    starts = points[first[weights[:, 0] - 1] + weights[:, 2]] + [half_width, 0]
    ends = points[first[weights[:, 0]] + weights[:, 1]] - [half_width, 0]
    return Plan(points, np.array(halves), fonts, starts, ends)


@lru_cache(maxsize=64)
def _names(notation: Notation) -> tuple[Columns, Columns]:
    """The columns that name each unit, and each edge."""
    sizes = tuple(map(len, notation.units))
    units, edges = (
        {"part": [str(part) for part in parts], "name": [notation.name(part) for part in parts]}
        for parts in (all_units(sizes), all_weights(sizes))
    )
    return units, edges


def two_decimals(value: float) -> str:
    text = f"{value:z.2f}" if abs(value) < 100 else f"{value:.0e}".replace("e+0", "e")
    return text.replace("-", "−")


@drawing(
    "network",
    "notation",
    halo=Segments(focus=True, line_color=palette.INK, line_alpha=0.22, line_width=VARIES),
    positive=Segments(line_color=palette.POSITIVE, line_width=VARIES, line_alpha=VARIES),
    negative=Segments(
        line_color=palette.NEGATIVE, line_width=VARIES, line_alpha=VARIES, line_dash=[6, 3]
    ),
    edges=Segments(drawn=False, tap="select", tip="{name}\nweight {value}", reach=8),
)
def edges(lesson: Lesson) -> Drawn:
    where, (_, names) = plan(lesson.sizes), _names(lesson.notation)
    weights = np.concatenate([W.ravel() for W, _ in lesson.layers])
    strength = np.abs(weights) / (np.abs(weights) + 1.8)
    widths = 0.5 + strength * (6.5 if len(weights) <= 64 else 3.5)
    drawn = {
        name: segments(
            where.starts[rows],
            where.ends[rows],
            line_width=widths[rows],
            line_alpha=0.4 + 0.6 * strength[rows],
        )
        for name, rows in (("positive", weights >= 0), ("negative", weights < 0))
    }
    return drawn | {
        "halo": segments(where.starts, where.ends, part=names["part"], line_width=widths + 6),
        "edges": segments(where.starts, where.ends, **names, value=weights),
    }


@drawing(
    "network",
    "probe",
    "notation",
    rings=Boxes(
        focus=True, fill_color=None, line_color=palette.INK, line_width=9, line_alpha=0.85,
        border_radius=99,
    ),
    units=Boxes(fill_color=VARIES, line_color=VARIES, line_width=VARIES, border_radius=99),
    values=Labels(text_color=VARIES, text_font_size=VARIES, text_font_style="bold"),
    biases=Dots(size=8, line_width=1.8, fill_color=VARIES, line_color=VARIES),
    inputs=Boxes(drawn=False, tap="select", tip="{name} = {value}", reach=4),
    neurons=Boxes(drawn=False, tap="select", tip=UNIT_TIP, reach=4),
)  # fmt: skip
def units(lesson: Lesson) -> Drawn:
    sizes, (names, _) = lesson.sizes, _names(lesson.notation)
    where, inputs, rest = plan(sizes), slice(sizes[0]), slice(sizes[0], None)
    Z, A = lesson.network.forward(lesson.probe[None])
    values, sums = np.concatenate(A, axis=1)[0], np.concatenate(Z, axis=1)[0]
    biases = np.concatenate([b for _, b in lesson.layers])
    signed = np.flatnonzero(biases)
    corners = (where.centres + where.halves * [-0.94, 0.8])[rest]
    return {
        "rings": where.boxes() | {"part": names["part"]},
        "units": where.boxes()
        | {
            "fill_color": [palette.GLOWS[level] for level in palette.levels(values)],
            "line_color": [palette.unit_colour(part, sizes) for part in all_units(sizes)],
            "line_width": np.where(where.halves[:, 1] > 0.025, 3.0, 1.5),
        },
        "values": dots(
            where.centres,
            text=[two_decimals(value) for value in values.tolist()],
            text_font_size=where.fonts,
            text_color=[
                palette.TEXT_ON_BRIGHT if abs(value) > 0.52 else palette.TEXT_ON_DARK
                for value in values.tolist()
            ],
        ),
        "biases": dots(
            corners[signed],
            fill_color=[
                palette.POSITIVE if b > 0 else palette.TEXT_ON_DARK for b in biases[signed]
            ],
            line_color=[
                palette.TEXT_ON_DARK if b > 0 else palette.NEGATIVE for b in biases[signed]
            ],
        ),
        "inputs": where.boxes(inputs)
        | {key: column[inputs] for key, column in names.items()}
        | {"value": values[inputs]},
        "neurons": where.boxes(rest)
        | {key: column[rest] for key, column in names.items()}
        | {"value": values[rest], "z": sums, "bias": biases},
    }


@drawing(
    "notation",
    names=Labels(text_color=palette.INK, text_font_size="15px"),
    captions=Labels(text_color=palette.MUTED, text_font_size="12px"),
)
def labels(lesson: Lesson) -> Drawn:
    sizes, names = lesson.sizes, lesson.notation.units
    where = plan(sizes)
    ends = np.concatenate([where.centres[: sizes[0]], where.centres[-sizes[-1] :]])
    ends[:, 0] = [0.05] * sizes[0] + [0.95] * sizes[-1]
    captions = [
        "input",
        *(activation.label for activation in lesson.network.architecture.activations),
    ]
    below = np.column_stack([np.unique(where.centres[:, 0]), np.full(len(sizes), 0.028)])
    return {
        "names": dots(ends, text=[*names[0], *names[-1]]),
        "captions": dots(below, text=captions),
    }


NETWORK = Picture(
    "network",
    "Network",
    (edges, units, labels),
    extent=lambda lesson: (0, 1, 0, 1),
    square=False,
    legend=(
        Key("line", "positive", "$w > 0$"),
        Key("dashed", "negative", "$w < 0$"),
        Key("dot", "positive", "$b > 0$"),
        Key("ring", "negative", "$b < 0$"),
        Key("glow", "ink", "+1", before="−1"),
    ),
    hint="Tap an edge, a unit or an input to edit it.",
)
