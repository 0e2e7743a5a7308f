"""The input plane, cut into cells by the rows, and the output plane, where the columns add."""

import numpy as np

from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import row_lines
from geoapp.plots.pictures.vector_sum import (
    COLUMN_TIP,
    FRAMED,
    backdrop,
    beyond,
    chain,
    describe_sum,
    extent,
    handle_columns,
    images,
    last_units,
    move_column,
    output,
    reach,
    targets,
    trails,
)
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point, region

from .lanes import LANE, LONG, in_lanes, lane_width


@drawing(
    "network",
    "probe",
    cell=Areas(
        fill_color=palette.INK, fill_alpha=0.06, line_color=palette.INK, line_alpha=0.45,
        line_width=1,
    ),
)  # fmt: skip
def cell(lesson: Lesson, view: View) -> Drawn:
    """Draw the cell of points that lie on the same side of every line as the probe."""
    (W, b), low, high = lesson.layers[0], lesson.plane.grid.low, lesson.plane.grid.high
    sides = np.where(W @ lesson.probe + b >= 0, 1, -1)
    polygon = [(low, low), (high, low), (high, high), (low, high)]
    for row in (np.column_stack([W, b]) * sides[:, None]).tolist():
        polygon = shapes.clip(polygon, *row)
    return {"cell": paths(np.array([polygon]))} if polygon else {}


@drawing(
    *FRAMED,
    glow=Segments(focus=True, line_color=VARIES, line_width=14, line_alpha=0.3, line_cap="round"),
    joins=Segments(line_color=palette.INK, line_alpha=0.7, line_width=1.2, line_dash=[2, 2]),
    hops=Paths(line_color=VARIES, line_width=1, tap=select, tip="{name} times its column"),
    multiples=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=0.6),
    hop_names=Labels(text_color=VARIES, text_font_size="12px", text_font_style="bold"),
)
def stepping_sum(lesson: Lesson, view: View) -> Drawn:
    """Draw the bias and each column's multiple, as arrows of their true length and direction."""
    (parts, colours), joints, size = last_units(lesson), chain(lesson), reach(lesson, view)
    parts, colours = ["", *parts], [palette.NEUTRAL, *colours]
    (tails, heads), width = in_lanes(lesson.layers[-1].W.T, joints, size), lane_width(joints, size)
    vectors, names = heads - tails, ["c", *lesson.notation.units[-2]]
    lengths = np.hypot(*vectors.T) / size

    # A name stands behind its arrow's tail, if there is room.
    named = np.flatnonzero(lengths > (LONG if width > LANE / 2 else 3 * LONG))
    places = tails[named] - 0.07 * vectors[named] / lengths[named, None]
    return {
        "glow": segments(tails, heads, part=parts, line_color=colours),
        "joins": segments(heads, np.vstack([tails[1:], joints[-1]])),
        "multiples": paths(
            shapes.arrows(tails, heads, size * max(width / 9, 0.008)), fill_color=colours
        ),
        "hop_names": dots(
            places, text=[names[k] for k in named], text_color=[colours[k] for k in named]
        ),
        "hops": paths(
            np.stack([tails, heads], axis=1), part=parts, line_color=colours, name=["1", *names[1:]]
        ),
    }


@drawing(
    *FRAMED,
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
    grips = handle_columns(lesson, view)
    return {
        "column": paths(arrows, part=parts, fill_color=colours),
        "tips": grips,
        "lit_tips": grips,
    }


def describe_cells(lesson: Lesson, view: View) -> str:
    (W, b), grid = lesson.layers[0], lesson.plane.grid
    Y, is_on = plane.activations(lesson, grid)[-1], W @ lesson.probe + b >= 0
    on = listed(name for name, lit in zip(lesson.notation.units[1], is_on, strict=True) if lit)
    return (
        f"The plane is cut by {counted(len(b), 'line')}, one for each hidden unit. The first "
        f"output is the larger {region(grid, Y[:, 0] > Y[:, 1])}. The input "
        f"{point(lesson.probe)} is on the positive side of {on or 'no line'}."
    )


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
    describe=describe_cells,
)


OUTPUT = Picture(
    "sum",
    r"Columns: $c + \sum_j h_j \unit{u^{(j)}}$",
    (backdrop, images, targets, trails, stepping_sum, output, beyond, column_tips),
    extent,
    axes=lambda lesson, view: lesson.notation.units[-1],
    legend=(
        Key("arrow", "unit", "$h_j u^{(j)}$"),
        Key("dotted", "ink", "same point"),
        Key("diamond", "unit", "$u^{(j)}$"),
        Key("line", "ink", "$y_1 = y_2$"),
    ),
    hint="Drag a diamond to edit that column.",
    describe=describe_sum,
)
