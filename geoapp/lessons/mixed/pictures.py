"""The input plane, cut into cells by the rows, and the output plane, where the columns add."""

import numpy as np

from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, row_lines, shapes
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Paths,
    dots,
    drawing,
    paths,
)
from geoapp.plots.picture import Picture
from geoapp.plots.vector_sum import (
    COLUMN_TIP,
    backdrop,
    chain,
    extent,
    images,
    last_units,
    move_column,
    output,
    reach,
    targets,
    trails,
)
from geoapp.plots.view import View

BOW = 0.2


@drawing(
    "network",
    "probe",
    cell=Areas(
        fill_color=palette.INK, fill_alpha=0.06, line_color=palette.INK, line_alpha=0.45,
        line_width=1,
    ),
)  # fmt: skip
def cell(lesson: Lesson, view: View) -> Drawn:
    """The points that lie on the same side of every line as the probe."""
    (W, b), low, high = lesson.layers[0], lesson.plane.grid.low, lesson.plane.grid.high
    sides = np.where(W @ lesson.probe + b >= 0, 1, -1)
    polygon = [(low, low), (high, low), (high, high), (low, high)]
    for row in (np.column_stack([W, b]) * sides[:, None]).tolist():
        polygon = shapes.clip(polygon, *row)
    return {"cell": paths(np.array([polygon]))} if polygon else {}


@drawing(
    "network",
    "probe",
    "zoom",
    glow=Paths(focus=True, line_color=VARIES, line_width=13, line_alpha=0.35, line_cap="round"),
    hops=Paths(line_color=VARIES, line_width=2.6, tap=select, tip="{name} times its column"),
    heads=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=0.7),
)
def hopping_sum(lesson: Lesson, view: View) -> Drawn:
    """Trained columns lie along one line. Bowed arrows keep their ends, and do not overlap."""
    (parts, colours), joints = last_units(lesson), chain(lesson)
    joints = np.concatenate([np.zeros((1, 2)), joints])
    parts, colours = ["", *parts], [palette.NEUTRAL, *colours]
    arcs = shapes.arcs(joints[:-1], joints[1:], BOW)
    heads = shapes.arrows(arcs[:, -5], arcs[:, -1], reach(lesson, view) / 110)[:, 1:6]
    hops = paths(arcs, part=parts, line_color=colours)
    return {
        "glow": hops,
        "hops": hops | {"name": ["1", *lesson.notation.units[-2]]},
        "heads": paths(heads, fill_color=colours),
    }


@drawing(
    "network",
    "zoom",
    column=Areas(focus=True, fill_color=VARIES, line_color=palette.CARD, line_width=1),
    tips=Dots(
        marker="diamond", size=14, fill_color=palette.CARD, line_color=VARIES, line_width=2,
        tap=select, drag=move_column, tip=COLUMN_TIP, reach=10,
    ),
    lit_tips=Dots(
        focus=True, marker="diamond", size=21, fill_color=VARIES, line_color=palette.INK,
        tap=select, drag=move_column, reach=12,
    ),
)  # fmt: skip
def column_tips(lesson: Lesson, view: View) -> Drawn:
    (parts, colours), tips = last_units(lesson), lesson.layers[-1].W.T
    arrows = shapes.arrows(np.zeros(2), tips, reach(lesson, view) / 110)
    return {
        "column": paths(arrows, part=parts, fill_color=colours),
        "tips": dots(tips, part=parts, line_color=colours, name=lesson.notation.units[-2]),
        "lit_tips": dots(tips, part=parts, fill_color=colours),
    }


CELLS = Picture(
    "plane",
    r"Rows: $\sigma(\unit{w_j} \cdot x + \unit{b_j})$",
    (
        plane.field(palette.REGIONS),
        cell,
        plane.samples(6.5),
        row_lines.trail,
        row_lines.rows(alpha=0.85),
        plane.probe,
    ),
    axes=plane.axes,
    legend=(
        Key("dot", "one", "target $e_1$"),
        Key("triangle", "two", "target $e_2$"),
        Key("line", "ink", "$y_1 = y_2$"),
        Key("patch", "ink", "cell of $x$"),
    ),
    hint="Drag the probe $x$ across a line, or drag the line.",
    drag=plane.use_brush,
    upper=plane.UPPER,
)

OUTPUT = Picture(
    "sum",
    r"Columns: $c + \sum_j h_j \unit{u^{(j)}}$",
    (backdrop, images, targets, trails, hopping_sum, output, column_tips),
    extent,
    axes=lambda lesson: lesson.notation.units[-1],
    legend=(
        Key("arc", "neutral", "$c$"),
        Key("arc", "unit", "$h_j u^{(j)}$"),
        Key("diamond", "unit", "$u^{(j)}$"),
        Key("line", "ink", "$y_1 = y_2$"),
    ),
    hint="Drag a diamond to edit that column.",
)
