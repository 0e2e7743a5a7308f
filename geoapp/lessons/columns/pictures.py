"""The output plane: the three columns, their span, and their multiples laid head to tail."""

import numpy as np

from geoapp.model.editing.notation import superscript
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.vector_sum import (
    COLUMN_TIP,
    FRAMED,
    backdrop,
    beyond,
    chain,
    describe_sum,
    extent,
    handle_columns,
    handles,
    images,
    last_units,
    move_column,
    output,
    reach,
    targets,
    trails,
)
from geoapp.plots.view import View

BESIDE = np.array([[-0.6, 0.8], [-0.8, -0.6]])  # Turns a row vector to its left and back.


@drawing(
    "network",
    span=Areas(
        fill_color=palette.INK, fill_alpha=0.07, line_color=palette.INK, line_alpha=0.35,
        line_width=1.2,
    ),
)  # fmt: skip
def span(lesson: Lesson, view: View) -> Drawn:
    """Draw the sums Σ xᵢw⁽ⁱ⁾ with every |xᵢ| ≤ 1, which make a patch of the column space."""
    columns = lesson.layers[-1].W.T
    sides = 2 * np.concatenate([columns, -columns])
    corners = np.cumsum(sides[np.argsort(np.arctan2(sides[:, 1], sides[:, 0]))], axis=0)
    return {"span": paths((corners - corners.mean(axis=0))[None])}


@drawing(
    *FRAMED,
    glow=Segments(focus=True, line_color=VARIES, line_width=16, line_alpha=0.3, line_cap="round"),
    multiples=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=1),
    links=Segments(drawn=False, tap=select, tip="{name} times its column"),
)
def straight_sum(lesson: Lesson, view: View) -> Drawn:
    (parts, colours), joints = last_units(lesson), chain(lesson)
    links = segments(joints[:-1], joints[1:], part=parts)
    arrows = shapes.arrows(joints[:-1], joints[1:], reach(lesson, view) / 80)
    return {
        "glow": links | {"line_color": colours},
        "multiples": paths(arrows, fill_color=colours),
        "links": links | {"name": lesson.notation.units[-2]},
    }


@drawing(
    *FRAMED,
    columns=Areas(fill_color=VARIES, fill_alpha=0.85, line_color=None),
    column_names=Labels(text_color=VARIES, text_font_size="15px", text_font_style="bold"),
    lit_tips=Dots(focus=True, size=28, fill_color=VARIES, fill_alpha=0.35, line_color=None),
    tips=Dots(
        size=18, fill_color=VARIES, fill_alpha=0.18, line_color=VARIES,
        tap=select, drag=move_column, tip=COLUMN_TIP, reach=14,
    ),
)  # fmt: skip
def named_columns(lesson: Lesson, view: View) -> Drawn:
    (_, colours), tips = last_units(lesson), lesson.layers[-1].W.T
    held, grips = handles(lesson, view), handle_columns(lesson, view)
    ahead = held * (reach(lesson, view) / 7 / np.maximum(np.hypot(*held.T), 1e-9))[:, None]
    # Near the edge, a name has no room ahead of its column, and stands beside it.
    how_far = np.abs(held + ahead - np.mean(extent(lesson, view))).max(axis=1, keepdims=True)
    places = held + np.where(how_far > 0.9 * reach(lesson, view), ahead @ BESIDE, ahead)
    names = ["w" + superscript(i + 1) for i in range(len(tips))]
    return {
        "columns": paths(
            shapes.arrows(np.zeros(2), tips, reach(lesson, view) / 190), fill_color=colours
        ),
        "column_names": dots(places, text=names, text_color=colours),
        "lit_tips": grips,
        "tips": grips,
    }


OUTPUT = Picture(
    "plane",
    r"Output: $y = \sum_i x_i \unit{w^{(i)}}$",
    (backdrop, span, images, targets, trails, straight_sum, output, beyond, named_columns),
    extent,
    axes=lambda lesson, view: lesson.notation.units[-1],
    legend=(
        Key("thin", "unit", "$w^{(i)}$"),
        Key("thick", "unit", "$x_i w^{(i)}$"),
        Key("line", "ink", "$y_1 = y_2$"),
        Key("patch", "ink", r"all $|x_i| \le 1$"),
    ),
    hint="Drag the tip of a column to edit it.",
    describe=describe_sum,
)
