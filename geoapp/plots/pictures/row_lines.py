"""Each row of the first matrix as a line in the input plane, which can be slid and turned."""

import numpy as np

from geoapp.model.editing import lines
from geoapp.model.editing.parts import Part, lit_by
from geoapp.model.lesson import Lesson
from geoapp.nn.network import Layer
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag, select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawing,
    Drawn,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.plane import held, unit_columns
from geoapp.plots.view import View

TRAIL = 32
# The half-plane is shaded in steps, one for each of these values of tanh, so it shows the ridge.
RIDGE_STEPS = np.arctanh([-0.7, 0, 0, 0, 0, 0.7])


def move_line(lesson: Lesson, view: View, drag: Drag) -> None:
    unit, point = drag.unit_of(lesson, 1), held(lesson, drag.point)
    lines.move_line(lesson, unit, point, drag.gesture)
    view.anchor = Part(1, unit), point


def move_normal(lesson: Lesson, view: View, drag: Drag) -> None:
    unit = drag.unit_of(lesson, 1)
    foot = lines.lines(lesson, view.anchor_for(lesson)).foot[unit]
    lines.move_normal(lesson, unit, foot, held(lesson, drag.point), drag.gesture)
    view.anchor = Part(1, unit), foot


def _lit_rows(lesson: Lesson) -> list[Part]:
    lit = lit_by(lesson.selection, lesson.sizes)
    return [part for part in lit if part.layer == 1 and part.source is None]


def _half_planes(lesson: Lesson, found: lines.Lines) -> Drawn:
    """Draw the shaded side of each row's line, and its normal."""
    (parts, colours), span = unit_columns(lesson.sizes, 1), lesson.plane.grid.span
    # σ(z) = ½ + ½ tanh(z/2), so a sigmoid's steps lie twice as far apart.
    is_sigmoid = lesson.network.architecture.activations[0].label == "sigmoid"
    steps = RIDGE_STEPS * (2 if is_sigmoid else 1)
    offsets = (steps / found.steepness[:, None]).clip(-4 * span, 4 * span)
    edge = found.foot[:, None] + offsets[..., None] * found.normal[:, None]
    half, deep = 1.5 * span * found.along, 8 * span * found.normal
    corners = edge[:, :, None] + np.stack([-half, half, half + deep, deep - half], 1)[:, None]
    seen = np.flatnonzero(found.in_view).tolist()
    tints = [colours[k] for k in seen]
    return {
        "shade": paths(
            corners.reshape(-1, 4, 2),
            part=[part for part in parts for _ in range(len(steps))],
            fill_color=[colour for colour in colours for _ in range(len(steps))],
        ),
        "normal": paths(
            shapes.arrows(found.foot, found.tip, span / 170), part=parts, fill_color=colours
        ),
        "normal_tip": dots(
            held(lesson, found.tip[seen]),
            part=[parts[k] for k in seen],
            fill_color=tints,
            line_color=tints,
        ),
    }


def rows(alpha: float, shading: float = 0.04, *also: str) -> Drawing:
    """Return a drawing of each row's line, with the half-plane and normal of the selected one."""

    @drawing(
        "network",
        "notation",
        "anchor",
        "selection",
        *also,
        shade=Areas(focus=True, fill_color=VARIES, fill_alpha=shading, line_color=None),
        lines=Segments(
            line_color=VARIES, line_width=1.3, line_alpha=alpha, line_dash=[6, 4],
            tap=select, drag=move_line, tip="{name}: w = ({u}, {v}), b = {bias}", reach=5,
        ),
        line=Segments(
            focus=True, line_color=VARIES, line_width=3, line_dash=[9, 5],
            tap=select, drag=move_line, reach=9,
        ),
        strays=Dots(
            marker="diamond", size=14, fill_color=palette.CARD, line_color=VARIES, line_width=2,
            tap=select, drag=move_line, tip="{name}: its line is beyond this edge", reach=9,
        ),
        normal=Areas(focus=True, fill_color=VARIES, line_color=palette.CARD, line_width=1),
        normal_tip=Dots(
            focus=True, size=20, fill_color=VARIES, fill_alpha=0.2, line_color=VARIES,
            drag=move_normal, reach=14,
        ),
    )  # fmt: skip
    def draw(lesson: Lesson, view: View) -> Drawn:
        if (straight := lines.plane_rows(lesson)) is None:
            return {}
        found = lines.lines(lesson, view.anchor_for(lesson), straight)
        span, (W, b) = lesson.plane.grid.span, straight
        parts, colours = unit_columns(lesson.sizes, 1)
        half = 1.5 * span * found.along
        line = segments(found.foot - half, found.foot + half, part=parts, line_color=colours)

        # A line that misses the picture leaves a handle at the edge, by which to pull it back.
        strays = np.flatnonzero(~found.in_view & W.any(axis=1))
        drawn = {
            "strays": dots(
                held(lesson, found.foot[strays]),
                part=[parts[k] for k in strays],
                line_color=[colours[k] for k in strays],
                name=[lesson.notation.units[1][k] for k in strays],
            ),
            "lines": line
            | {"name": lesson.notation.units[1], "u": W[:, 0], "v": W[:, 1], "bias": b},
        }
        if not (view.lights_alone or _lit_rows(lesson)):
            return drawn
        return drawn | {"line": line} | _half_planes(lesson, found)

    return draw


@drawing(
    "network",
    "selection",
    "trail",
    trail=Segments(line_color=VARIES, line_alpha=VARIES, line_width=1.2),
)
def trail(lesson: Lesson, view: View) -> Drawn:
    """Draw where the selected unit's line has been. Older lines are fainter."""
    lit = _lit_rows(lesson)
    if not (view.trail and lit) or (mapped := lesson.plane.linear_map()) is None:
        return {}
    (A, c), unit = mapped, lit[0].unit
    past = [run.progress.network.layers[0] for run in lesson.timeline.spread(TRAIL)]
    W, b = (np.array([layer[k][unit] for layer in past]) for k in range(2))
    found = lines.lines(lesson, view.anchor_for(lesson), Layer(W @ A, W @ c + b))
    half = 1.5 * lesson.plane.grid.span * found.along
    colours = [palette.unit_colour(lit[0], lesson.sizes)] * len(past)
    fading = np.linspace(0.2, 0.7, len(past))
    return {
        "trail": segments(
            found.foot - half, found.foot + half, line_color=colours, line_alpha=fading
        )
    }
