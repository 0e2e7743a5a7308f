"""How the fit comes about: unit by unit in a running sum, and layer by layer in folds."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.editing.parts import Part
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Boxes,
    Drawn,
    Labels,
    Paths,
    Segments,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number

from .fit import FEW, OVER_CURVES, TARGET, TOP, hidden_units
from .lesson import CurveLesson
from .pieces import pieces
from .targets import GRID
from .units import shares

COARSE = GRID[::2]
MOST_TILES = 9


def groups(n: int) -> tuple[Array, Array]:
    """Return each tile's first unit, and the one after its last. A bump's pair stays together."""
    size = 1 if n <= MOST_TILES else 2 * math.ceil(n / MOST_TILES / 2)
    starts = np.arange(0, n, size)
    return starts, np.minimum(starts + size, n)


class StageTiles:
    """Small frames in rows from the top, which fill the unit square."""

    def __init__(self, n: int) -> None:
        across = math.ceil(math.sqrt(n)) if n > 2 else 1
        self.width, self.height = 1 / across, 1 / math.ceil(n / across)
        row, column = np.divmod(np.arange(n)[:, None], across)
        self.left, self.top = column * self.width, 1 - row * self.height

    def paths(self, x: Array, ys: Array) -> dict[str, Array]:
        return {
            "xs": self.left + self.width * (0.5 + 0.44 * x),
            "ys": self.top + self.height * (0.38 * (ys / TOP).clip(-1, 1) - 0.56),
        }


@drawing(
    "notation",
    "data",
    tiles=Boxes(
        fill_color=None, line_color=palette.RULE, border_radius=6, tap=select, reach=0
    ),
    lit_tile=Boxes(focus=True, fill_color=None, line_color=VARIES, line_width=2, border_radius=6),
    targets=Paths(line_width=4, **TARGET),
    names=Labels(
        text_color=VARIES, text_font_size="12px", text_font_style="bold", text_align="left",
        x_offset=5, y_offset=10,
    ),
)  # fmt: skip
def frames(lesson: CurveLesson, view: View) -> Drawn:
    (parts, colours), names = hidden_units(lesson, len(lesson.hidden)), lesson.notation.units[-2]
    starts, ends = groups(len(parts))
    tiles = StageTiles(len(starts))
    left, top = tiles.left[:, 0] + 0.008, tiles.top[:, 0] - 0.008
    boxes = {
        "left": left, "right": left + tiles.width - 0.016,
        "top": top, "bottom": top - tiles.height + 0.016,
        "part": [parts[k] for k in starts], "line_color": [colours[k] for k in starts],
    }  # fmt: skip
    texts = [
        f"+ {names[a]}" + f"…{names[b - 1][-1 - (b > 9) :]}" * bool(b > a + 1)
        for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    return {
        "tiles": boxes,
        "lit_tile": boxes,
        "targets": tiles.paths(COARSE, lesson.source.target(COARSE)),
        "names": {"x": left, "y": top, "text": texts, "text_color": boxes["line_color"]},
    }


@drawing(
    "network",
    added=Areas(fill_color=VARIES, fill_alpha=0.35, line_color=None),
    sums=Paths(line_color=palette.INK, line_width=1.8, line_join="round"),
)
def running_sum(lesson: CurveLesson, view: View) -> Drawn:
    _, colours = hidden_units(lesson, len(lesson.hidden))
    starts, ends = groups(len(colours))
    bias = np.full(len(COARSE), lesson.layers[-1].b[0])
    sums = np.vstack([bias, shares(lesson.network, COARSE)]).cumsum(axis=0)
    tiles = StageTiles(len(ends))
    between = tiles.paths(np.r_[COARSE, COARSE[::-1]], np.hstack([sums[ends], sums[starts, ::-1]]))
    return {
        "added": between | {"fill_color": [colours[k] for k in starts]},
        "sums": tiles.paths(COARSE, _cut_off(sums[ends])),
    }


def _cut_off(ys: Array) -> Array:
    """Return heights with NaN beyond the frame, so that no curve seems to run along its edge."""
    is_in = np.pad(np.abs(ys) <= TOP, ((0, 0), (1, 1)))
    return np.where(is_in[:, :-2] | is_in[:, 1:-1] | is_in[:, 2:], ys, np.nan)


def describe_running_sum(lesson: CurveLesson, view: View) -> str:
    added, names = shares(lesson.network, COARSE), lesson.notation.units[-2]
    unit, at = np.unravel_index(np.abs(added).argmax(), added.shape)
    return (
        f"From the constant {number(lesson.layers[-1].b[0])}, f is built up by adding "
        f"{counted(len(names), 'unit')}. The largest part is that of {names[unit]}, which adds "
        f"{number(added[unit, at])} at x = {number(COARSE[at])}."
    )


SUM = Picture(
    "sum",
    "The running sum",
    (frames, resting(running_sum)),
    lambda lesson, view: (0, 1, 0, 1),
    square=False,
    hint="It starts at $c$. Each frame adds its coloured part, and the last is $f$.",
    describe=describe_running_sum,
)


@drawing(
    "network",
    creases=Segments(line_color=palette.MUTED, line_alpha=VARIES),
    units=Paths(line_color=VARIES, line_width=VARIES, line_join="round"),
    output=Paths(line_color=palette.INK, line_width=2.5, line_join="round"),
    rows=Labels(text_color=palette.INK, text_align="left", y_offset=-7, **OVER_CURVES),
)
def layers(lesson: CurveLesson, view: View) -> Drawn:
    """Draw a row for each layer, from the top, scaled to fit. Row k lies between −k − 1 and −k."""
    found = pieces(lesson.network) if lesson.is_piecewise else []
    x = np.unique(np.concatenate([[1], *(each.knots for each in found)])) if found else COARSE
    rows, colours, names = [], [], []
    for k, A in enumerate(lesson.network.forward(x[:, None]).A[1:]):
        shown = range(0, A.shape[1], math.ceil(A.shape[1] / FEW))
        values = A[:, shown].T
        rows.append((values - values.min()) / (np.ptp(values) or 1) * 0.68 - k - 0.95)
        colours += [palette.unit_colour(Part(k + 1, unit), lesson.sizes) for unit in shown]
        name = "f" if k == len(lesson.hidden) else f"layer {k + 1}"
        names.append(f"{name}: {found[k]}" if found else name)
    ys, tops = np.vstack(rows[:-1]), -np.arange(len(rows)) - 0.25
    drawn: Drawn = {
        "units": {
            "xs": np.broadcast_to(x, ys.shape), "ys": ys, "line_color": colours[:-1],
            "line_width": np.full(len(ys), 2.0 if max(lesson.hidden) <= FEW else 1.2),
        },
        "output": {"xs": x[None], "ys": rows[-1]},
        "rows": {"x": np.full(len(rows), -1.0), "y": tops, "text": names},
    }  # fmt: skip
    if found:
        at = np.concatenate([each.knots[1:-1] for each in found])
        top = tops.repeat([each.count - 1 for each in found])
        drawn["creases"] = {"x0": at, "x1": at, "y0": top - 0.72, "y1": top}
        drawn["creases"]["line_alpha"] = np.full(len(at), 0.4 if len(at) < 60 else 0.12)
    return drawn


def describe_layers(lesson: CurveLesson, view: View) -> str:
    names = [*(f"layer {k + 1}" for k in range(len(lesson.hidden))), "f"]
    if lesson.is_piecewise:
        facts = [f"has {each}" for each in pieces(lesson.network)]
    else:
        outputs = lesson.network.forward(COARSE[:, None]).A[1:]
        facts = [f"runs from {number(A.min())} to {number(A.max())}" for A in outputs]
    each = listed(f"{name} {fact}" for name, fact in zip(names, facts, strict=True))
    return f"A row of curves for each layer: {each}."


FOLDS = Picture(
    "folds",
    "Layer by layer",
    (resting(layers),),
    lambda lesson, view: (-1.04, 1.04, -len(lesson.layers), 0.15),
    square=False,
    hint="Each folds the one above.",
    applies=lambda lesson, view: len(lesson.hidden) > 1,
    describe=describe_layers,
)
