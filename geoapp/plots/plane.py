"""The input plane: the data, what the network makes of each point, and each row as a line."""

from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import class_of
from geoapp.lessons import Lesson
from geoapp.lessons.lines import lines, plane_rows
from geoapp.lessons.parts import lit_by, units
from geoapp.nn.network import Layer, Network
from geoapp.plots import palette, shapes
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Extent,
    Images,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)

TRAIL = 32
UPPER = ("samples", "tests", "line", "normal", "normal_tip", "guides", "probe", "probe_name")
# The half-plane is shaded in steps, one for each of these values of tanh, so it shows the ridge.
RIDGE_STEPS = np.arctanh([-0.7, 0, 0, 0, 0, 0.7])


def extent(lesson: Lesson) -> Extent:
    return (lesson.grid.low, lesson.grid.high) * 2


@lru_cache(maxsize=256)
def unit_columns(sizes: tuple[int, ...], layer: int) -> tuple[list[str], list[str]]:
    """The names as parts, and the colours, of one layer's units."""
    parts = units(sizes, layer)
    return [str(part) for part in parts], [palette.unit_colour(part, sizes) for part in parts]


def axes(lesson: Lesson) -> tuple[str, ...]:
    return lesson.notation.units[0]


def activations(lesson: Lesson, grid: Grid) -> list[Array]:
    """Every layer's values at a grid's points, in float32: enough to draw, and much faster."""
    inputs = lesson.encode(lesson.lift(grid.points))
    rough = Network(lesson.network.architecture, lesson.network.theta.astype(np.float32))
    with np.errstate(all="ignore"):
        layers = rough.forward(inputs.astype(np.float32)).A
    return layers if np.isfinite(layers[-1]).all() else lesson.network.forward(inputs).A


def heat(grid: Grid, values: Array) -> Columns:
    image = palette.levels(values).reshape(1, grid.n, grid.n)
    return {"image": image, "x": [grid.low], "y": [grid.low], "dw": [grid.span], "dh": [grid.span]}


def field(colours: tuple[str, ...]) -> Drawing:
    @drawing(
        "network",
        heat=Images(cmap=colours),
        boundary=Paths(line_color=palette.INK, line_width=2.5, line_join="round"),
    )
    def draw(lesson: Lesson) -> Drawn:
        values = lesson.leaning(activations(lesson, lesson.grid)[-1])
        boundary = shapes.level_set(lesson.grid, values, 0)
        return {"heat": heat(lesson.grid, values), "boundary": paths(boundary)}

    return draw


def class_dots(**more: Any) -> Dots:
    style = {"line_color": palette.CARD, "line_width": 0.6, **more}
    return Dots(marker=VARIES, fill_color=VARIES, size=VARIES, **style)


def by_class(points: Array, classes: Array, size: float) -> Columns:
    """Classes differ in marker as well as in hue."""
    indices = classes.tolist()
    return dots(
        points,
        marker=[palette.MARKERS[k] for k in indices],
        fill_color=[palette.CLASSES[k] for k in indices],
        size=size * np.where(classes, 1.2, 1),
    )


def samples(size: float) -> Drawing:
    @drawing("data", samples=class_dots())
    def draw(lesson: Lesson) -> Drawn:
        return {"samples": by_class(lesson.data.X, class_of(lesson.data.T), size)}

    return draw


def rows(alpha: float, shading: float = 0.04, *also: str) -> Drawing:
    """Each row's line, and for the selected one its half-plane and its normal."""

    @drawing(
        "network",
        "notation",
        "anchor",
        *also,
        shade=Areas(focus=True, fill_color=VARIES, fill_alpha=shading, line_color=None),
        lines=Segments(
            line_color=VARIES, line_width=1.3, line_alpha=alpha, line_dash=[6, 4],
            tap="select", drag="line", tip="{name}: w = ({u}, {v}), b = {bias}", reach=5,
        ),
        line=Segments(
            focus=True, line_color=VARIES, line_width=3, line_dash=[9, 5],
            tap="select", drag="line", reach=9,
        ),
        normal=Areas(focus=True, fill_color=VARIES, line_color=palette.CARD, line_width=1),
        normal_tip=Dots(
            focus=True, size=20, fill_color=VARIES, fill_alpha=0.2, line_color=VARIES,
            drag="normal", reach=14,
        ),
    )  # fmt: skip
    def draw(lesson: Lesson) -> Drawn:
        if (straight := plane_rows(lesson)) is None:
            return {}
        found, span, (W, b) = lines(lesson), lesson.grid.span, straight
        parts, colours = unit_columns(lesson.sizes, 1)
        half = 1.5 * span * found.along
        line = segments(found.foot - half, found.foot + half, part=parts, line_color=colours)

        # σ(z) = ½ + ½ tanh(z/2), so a sigmoid's steps lie twice as far apart.
        steps = RIDGE_STEPS * (
            2 if lesson.network.architecture.activations[0].label == "sigmoid" else 1
        )
        offsets = (steps / found.steepness[:, None]).clip(-4 * span, 4 * span)
        edge = found.foot[:, None] + offsets[..., None] * found.normal[:, None]
        deep = 8 * span * found.normal
        corners = edge[:, :, None] + np.stack([-half, half, half + deep, deep - half], 1)[:, None]
        return {
            "shade": paths(
                corners.reshape(-1, 4, 2),
                part=[part for part in parts for _ in steps],
                fill_color=[colour for colour in colours for _ in steps],
            ),
            "lines": line
            | {"name": lesson.notation.units[1], "u": W[:, 0], "v": W[:, 1], "bias": b},
            "line": line,
            "normal": paths(
                shapes.arrows(found.foot, found.tip, span / 170), part=parts, fill_color=colours
            ),
            "normal_tip": dots(found.tip, part=parts, fill_color=colours, line_color=colours),
        }

    return draw


@drawing(
    "network",
    "probe",
    cell=Areas(
        fill_color=palette.INK, fill_alpha=0.06, line_color=palette.INK, line_alpha=0.45,
        line_width=1,
    ),
)  # fmt: skip
def cell(lesson: Lesson) -> Drawn:
    """The points that lie on the same side of every line as the probe."""
    (W, b), low, high = lesson.layers[0], lesson.grid.low, lesson.grid.high
    sides = np.where(W @ lesson.probe + b >= 0, 1, -1)
    polygon = [(low, low), (high, low), (high, high), (low, high)]
    for row in (np.column_stack([W, b]) * sides[:, None]).tolist():
        polygon = shapes.clip(polygon, *row)
    return {"cell": paths(np.array([polygon]))} if polygon else {}


@drawing(
    "network",
    "selection",
    "trail",
    trail=Segments(line_color=VARIES, line_alpha=VARIES, line_width=1.2),
)
def trail(lesson: Lesson) -> Drawn:
    """Where the selected unit's line has been. Older lines are fainter."""
    lit = [
        p for p in lit_by(lesson.selection, lesson.sizes)[:3] if p.layer == 1 and p.source is None
    ]
    if not (lesson.trail and lit) or (mapped := lesson.plane_map()) is None:
        return {}
    (A, c), unit = mapped, lit[0].unit
    past = [run.progress.network.layers[0] for run in lesson.timeline.spread(TRAIL)]
    W, b = (np.array([layer[k][unit] for layer in past]) for k in range(2))
    found = lines(lesson, Layer(W @ A, W @ c + b))
    half = 1.5 * lesson.grid.span * found.along
    colours = [palette.unit_colour(lit[0], lesson.sizes)] * len(past)
    fading = np.linspace(0.2, 0.7, len(past))
    return {
        "trail": segments(
            found.foot - half, found.foot + half, line_color=colours, line_alpha=fading
        )
    }


def ring(**behaviour: Any) -> Dots:
    """The look of the probe, and of its image in other pictures."""
    return Dots(
        size=15, fill_color=palette.CARD, line_color=palette.INK, line_width=3.5, **behaviour
    )


@drawing(
    "probe",
    "data",
    guides=Segments(focus=True, line_color=palette.INK, line_width=1.5, line_dash=[2, 3]),
    probe=ring(drag="probe", tip="x = ({name})", reach=16),
    probe_name=Labels(
        text_color=palette.INK, text_font_size="15px", text_font_style="bold",
        x_offset=15, y_offset=-13,
    ),
)  # fmt: skip
def probe(lesson: Lesson) -> Drawn:
    x = lesson.project(lesson.probe[None])
    on_axes = np.where(np.eye(2), x, lesson.grid.low)
    return {
        "guides": segments(on_axes, x, part=["0:0", "0:1"]),
        "probe": dots(
            x,
            name=[
                ", ".join(f"{value:.4g}" for value in lesson.probe[:4])
                + ", …" * (len(lesson.probe) > 4)
            ],
        ),
        "probe_name": dots(x, text=["x"]),
    }
