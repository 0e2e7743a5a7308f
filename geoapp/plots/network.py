"""The network diagram: units that glow with their activation, and edges as thick as weights."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from geoapp.analysis.arithmetic import backward_pass, current_stage
from geoapp.arrays import Array
from geoapp.lessons import Lesson
from geoapp.lessons.notation import Notation
from geoapp.lessons.parts import Part, all_units, all_weights
from geoapp.plots import palette
from geoapp.plots.marks import (
    VARIES,
    Boxes,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Key,
    Labels,
    Mark,
    Picture,
    Segments,
    dots,
    drawing,
    resting,
    segments,
)

MAX_EDGES = 420  # With more than this, only FEW_EDGES are drawn.
FEW_EDGES = 200
UNIT_TIP = "{name} = {value}\nweighted sum {z}\nbias {bias}"


@dataclass(frozen=True, eq=False)
class Plan:
    """Where everything is. Units are counted layer by layer, and edges as the matrices' entries."""

    sizes: tuple[int, ...]
    centres: Array
    halves: Array  # Half of each unit's width and height.

    @cached_property
    def ends(self) -> tuple[Array, Array]:
        """Where each edge starts, and where it ends."""
        first, (layer, unit, source) = np.cumsum([0, *self.sizes]), weight_table(self.sizes)
        side = self.halves * [1, 0]
        return (self.centres + side)[first[layer - 1] + source], (self.centres - side)[
            first[layer] + unit
        ]

    def boxes(self, rows: slice = slice(None)) -> Columns:
        low, high = (self.centres - self.halves)[rows], (self.centres + self.halves)[rows]
        return {"left": low[:, 0], "bottom": low[:, 1], "right": high[:, 0], "top": high[:, 1]}


@lru_cache(maxsize=16)
def weight_table(sizes: tuple[int, ...]) -> Array:
    """Three rows: each weight's layer, unit and source."""
    return np.array(all_weights(sizes)).T


@lru_cache(maxsize=64)
def plan(sizes: tuple[int, ...]) -> Plan:
    half_width = min(0.078, 0.25 / len(sizes))
    xs = np.linspace(0.095 + half_width, 0.905 - half_width, len(sizes))
    centres, halves = [], []
    for x, n in zip(xs, sizes, strict=True):
        pitch = min(0.2 if max(sizes) > 3 else 0.36, 0.92 / n)
        centres += [(x, 0.53 + pitch * ((n - 1) / 2 - j)) for j in range(n)]
        halves += [(half_width, min(0.042, 0.45 * pitch if n > 16 else 0.39 * pitch))] * n
    return Plan(sizes, np.array(centres), np.array(halves))


def _font_sizes(sizes: tuple[int, ...]) -> list[str]:
    roomy = 14 if len(sizes) < 4 else 12
    return [
        f"{roomy if n <= 8 else 12 if n <= 12 else 11 if n <= 20 else 9}px"
        for n in sizes
        for _ in range(n)
    ]


def two_decimals(value: float) -> str:
    text = f"{value:z.2f}" if abs(value) < 100 else f"{value:.0e}".replace("e+0", "e")
    return text.replace("-", "−")


def named(notation: Notation, parts: Iterable[Part]) -> Columns:
    each = list(parts)
    return {"part": [str(part) for part in each], "name": [notation.name(part) for part in each]}


def _edges_to_draw(lesson: Lesson, weights: Array) -> Array:
    """All of them, or in a large network each layer's strongest and those that are selected."""
    if len(weights) <= MAX_EDGES:
        return np.arange(len(weights))
    layer, unit, source = weight_table(lesson.sizes)
    drawn = np.zeros(len(weights), bool)
    for k in range(1, len(lesson.sizes)):
        indices = np.flatnonzero(layer == k)
        drawn[indices[np.abs(weights[indices]).argsort()[-FEW_EDGES // len(lesson.layers) :]]] = (
            True
        )
    if chosen := lesson.selection:
        row = (layer == chosen.layer) & (unit == chosen.unit)
        column = (layer == chosen.layer + 1) & (source == chosen.unit)
        drawn |= row | column if chosen.source is None else row & (source == chosen.source)
    return np.flatnonzero(drawn)


def edges(plan_of: Callable[[tuple[int, ...]], Plan]) -> Drawing:
    @drawing(
        "network",
        "notation",
        "selection",
        halo=Segments(focus=True, line_color=palette.INK, line_alpha=0.22, line_width=VARIES),
        positive=Segments(line_color=palette.POSITIVE, line_width=VARIES, line_alpha=VARIES),
        negative=Segments(
            line_color=palette.NEGATIVE, line_width=VARIES, line_alpha=VARIES, line_dash=[6, 3]
        ),
        edges=Segments(drawn=False, tap="select", tip="{name}\nweight {value}", reach=8),
    )
    def draw(lesson: Lesson) -> Drawn:
        every = lesson.network.theta[lesson.network.architecture.is_weight]
        shown = _edges_to_draw(lesson, every)
        starts, ends = (points[shown] for points in plan_of(lesson.sizes).ends)
        weights, names = every[shown], _edge_names(lesson.notation, shown.tobytes())
        strength = np.abs(weights) / (np.abs(weights) + 1.8)
        widths = 0.5 + strength * (6.5 if len(weights) <= 64 else 3.5)
        drawn = {
            name: segments(
                starts[rows],
                ends[rows],
                line_width=widths[rows],
                line_alpha=0.4 + 0.6 * strength[rows],
            )
            for name, rows in (("positive", weights >= 0), ("negative", weights < 0))
        }
        return drawn | {
            "halo": segments(starts, ends, part=names["part"], line_width=widths + 6),
            "edges": segments(starts, ends, **names, value=weights),
        }

    return draw


@lru_cache(maxsize=32)
def _edge_names(notation: Notation, indices: bytes) -> Columns:
    table = weight_table(tuple(map(len, notation.units)))
    return named(notation, map(Part._make, table[:, np.frombuffer(indices, np.intp)].T.tolist()))


@lru_cache(maxsize=32)
def _unit_names(notation: Notation) -> Columns:
    return named(notation, all_units(tuple(map(len, notation.units))))


@lru_cache(maxsize=32)
def unit_colours(sizes: tuple[int, ...]) -> list[str]:
    return [palette.unit_colour(part, sizes) for part in all_units(sizes)]


def unit_marks(radius: int, dot: int) -> dict[str, Mark]:
    """What every diagram has on its units: the selection's ring, the bias dots and the targets."""
    return {
        "rings": Boxes(
            focus=True,
            fill_color=None,
            line_color=palette.INK,
            line_width=2.5,
            border_radius=radius,
        ),
        "biases": Dots(size=dot, line_width=1.8, fill_color=VARIES, line_color=VARIES),
        "inputs": Boxes(drawn=False, tap="select", tip="{name} = {value}", reach=3),
        "neurons": Boxes(drawn=False, tap="select", tip=UNIT_TIP, reach=3),
    }


def unit_details(lesson: Lesson, where: Plan, corner: tuple[float, float]) -> Drawn:
    """The columns of `unit_marks`. The bias dot sits at this share of a unit's half-size."""
    names, (Z, A) = _unit_names(lesson.notation), lesson.trace()
    inputs, rest = slice(lesson.sizes[0]), slice(lesson.sizes[0], None)
    biases = lesson.network.theta[~lesson.network.architecture.is_weight]
    positive = (biases[biases != 0] > 0).tolist()
    return {
        "rings": replace(where, halves=where.halves + 0.008).boxes() | {"part": names["part"]},
        "biases": dots(
            (where.centres + where.halves * corner)[rest][biases != 0],
            fill_color=[palette.POSITIVE if up else palette.TEXT_ON_DARK for up in positive],
            line_color=[palette.TEXT_ON_DARK if up else palette.NEGATIVE for up in positive],
        ),
        "inputs": where.boxes(inputs)
        | {key: column[inputs] for key, column in names.items()}
        | {"value": A[0][0]},
        "neurons": where.boxes(rest)
        | {key: column[rest] for key, column in names.items()}
        | {"value": np.hstack(A[1:])[0], "z": np.hstack(Z)[0], "bias": biases},
    }


@drawing(
    "network",
    "probe",
    "notation",
    units=Boxes(fill_color=VARIES, line_color=VARIES, line_width=VARIES, border_radius=99),
    values=Labels(text_color=VARIES, text_font_size=VARIES, text_font_style="bold"),
    **unit_marks(radius=99, dot=8),
)
def units(lesson: Lesson) -> Drawn:
    where, values = plan(lesson.sizes), np.hstack(lesson.trace().A)[0]
    return unit_details(lesson, where, corner=(-0.94, 0.8)) | {
        "units": where.boxes()
        | {
            "fill_color": [palette.GLOWS[level] for level in palette.levels(values)],
            "line_color": unit_colours(lesson.sizes),
            "line_width": np.where(where.halves[:, 1] > 0.025, 3.0, 1.5),
        },
        "values": dots(
            where.centres,
            text=[two_decimals(value) for value in values.tolist()],
            text_font_size=_font_sizes(lesson.sizes),
            text_color=[
                palette.TEXT_ON_BRIGHT if abs(value) > 0.52 else palette.TEXT_ON_DARK
                for value in values.tolist()
            ],
        ),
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


def walk(plan_of: Callable[[tuple[int, ...]], Plan]) -> Drawing:
    """While the arithmetic is open: the layer that it has reached, and each δ found so far."""

    @drawing(
        "network",
        "probe",
        "tab",
        "stage",
        band=Boxes(
            fill_color=palette.ACCENT,
            fill_alpha=0.1,
            line_color=palette.ACCENT,
            line_alpha=0.5,
            border_radius=10,
        ),
        deltas=Labels(
            text_color=palette.ACCENT, text_font_size="12px", text_font_style="bold", y_offset=9
        ),
    )
    def draw(lesson: Lesson) -> Drawn:
        if lesson.tab != "arithmetic":
            return {}
        sizes, where, (kind, layer) = lesson.sizes, plan_of(lesson.sizes), current_stage(lesson)
        first = np.cumsum([0, *sizes])
        # A sum or an update involves the layer before, and a δ the layer after.
        span = (layer, layer + 1) if kind == "back" else (layer - (kind != "loss"), layer)
        boxes = where.boxes(slice(first[span[0]], first[min(span[1] + 1, len(sizes))]))
        reach = {"left": np.min, "bottom": np.min, "right": np.max, "top": np.max}
        band = {
            k: [float(f(boxes[k])) + (0.02 if f is np.max else -0.02)] for k, f in reach.items()
        }
        band["bottom"][0] -= 0.03
        if kind in ("forward", "loss") or max(sizes) > 8:
            return {"band": band}
        known = layer if kind == "back" else 1
        values = np.concatenate(backward_pass(lesson).deltas[known - 1 :]) * lesson.delta_sign
        below = (where.centres - where.halves * [0, 1])[first[known] :]
        return {
            "band": band,
            "deltas": dots(below, text=[f"δ {v:.2g}".replace("-", "−") for v in values]),
        }

    return draw


SIGNS = (
    Key("line", "positive", "$w > 0$"),
    Key("dashed", "negative", "$w < 0$"),
    Key("dot", "positive", "$b > 0$"),
    Key("ring", "negative", "$b < 0$"),
)

NETWORK = Picture(
    "network",
    "Network",
    (resting(edges(plan)), units, labels, walk(plan)),
    upper=(*units.marks, *labels.marks, "deltas"),
    extent=lambda lesson: (0, 1, 0, 1),
    square=False,
    legend=(*SIGNS, Key("glow", "ink", "+1", before="−1")),
    hint="Tap an edge, a unit or an input to edit it.",
)
