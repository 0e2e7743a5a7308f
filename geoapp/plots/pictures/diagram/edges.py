"""A diagram's edges: sign by colour and dash, and size by thickness."""

from collections.abc import Callable
from functools import lru_cache
from itertools import starmap

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.notation import Notation
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Columns,
    Drawing,
    Drawn,
    Segments,
    drawing,
    segments,
)
from geoapp.plots.pictures.diagram.layout import Plan, for_tips, named, weight_table
from geoapp.plots.view import View

MAX_EDGES = 420  # With more than this, only FEW_EDGES are drawn.
FEW_EDGES = 200


def _edges_to_draw(lesson: Lesson, weights: Array) -> Array:
    """Return the edges to draw: all, or in a large network the strongest and the selected ones.

    The strongest are chosen layer by layer, and the result holds their indices.
    """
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
        edges=Segments(drawn=False, tap=select, tip="{name}\nweight {value}", reach=8),
    )
    def draw(lesson: Lesson, view: View) -> Drawn:
        every = lesson.network.theta[lesson.architecture.is_weight]
        shown = _edges_to_draw(lesson, every)
        starts, ends = (points[shown] for points in plan_of(lesson.sizes).ends)
        weights, names = every[shown], _edge_names(lesson.notation, shown.tobytes())
        strength = np.abs(weights) / (np.abs(weights) + 1.8)
        widths = 0.5 + strength * (6.5 if len(weights) <= 64 else 3.5)
        alphas = np.where(weights == 0, 0.14, 0.4 + 0.6 * strength)  # A pruned edge is a trace.
        drawn = {
            name: segments(
                starts[rows],
                ends[rows],
                line_width=widths[rows],
                line_alpha=alphas[rows],
            )
            for name, rows in (("positive", weights >= 0), ("negative", weights < 0))
        }
        return drawn | {
            "halo": segments(starts, ends, part=names["part"], line_width=widths + 6),
            "edges": segments(starts, ends, **names, value=for_tips(weights, lesson.decimals)),
        }

    return draw


@lru_cache(maxsize=32)
def _edge_names(notation: Notation, indices: bytes) -> Columns:
    table = weight_table(tuple(map(len, notation.units)))
    return named(notation, starmap(Part, table[:, np.frombuffer(indices, np.intp)].T.tolist()))
