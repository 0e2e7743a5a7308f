"""The output plane: the last matrix's columns, and their multiples laid head to tail."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import class_of
from geoapp.lessons import Lesson
from geoapp.lessons.notation import superscript
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Extent,
    Key,
    Labels,
    Paths,
    Picture,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)

COLUMN_TIP = "column of {name} = ({x}, {y})"
BOW = 0.2
# Half the side of the view. Harder data need longer columns.
REACHES = {"columns": 1.33, "blobs": 1.8, "spirals": 4.2}


def reach(lesson: Lesson) -> float:
    return REACHES.get(lesson.settings.get("dataset", lesson.slug), 2.1) / lesson.zoom


def extent(lesson: Lesson) -> Extent:
    return (0.25 - reach(lesson), 0.25 + reach(lesson)) * 2


def chain(lesson: Lesson) -> Array:
    """The bias, then the sum after each further column's multiple. The last is the output."""
    W, b = lesson.layers[-1]
    amounts = lesson.trace().A[-2][0]
    return np.cumsum(np.concatenate([b[None], amounts[:, None] * W.T]), axis=0)


def _last_units(lesson: Lesson) -> tuple[list[str], list[str]]:
    return plane.unit_columns(lesson.sizes, len(lesson.sizes) - 2)


@drawing(
    "data",
    "zoom",
    halves=Areas(fill_color=VARIES, fill_alpha=0.07, line_color=None),
    axes=Segments(line_color=palette.MUTED, line_alpha=0.45, line_width=1),
    tie=Segments(line_color=palette.INK, line_width=1.5),
)
def backdrop(lesson: Lesson) -> Drawn:
    far = 2 * reach(lesson) + 1
    halves = far * np.array([[[-1, -1], [1, -1], [1, 1]], [[-1, -1], [-1, 1], [1, 1]]])
    return {
        "halves": paths(halves, fill_color=list(palette.CLASSES[:2])),
        "axes": segments(-far * np.eye(2), far * np.eye(2)),
        "tie": segments(np.full((1, 2), -far), np.full((1, 2), far)),
    }


@drawing("network", "data", images=plane.class_dots(fill_alpha=0.7))
def images(lesson: Lesson) -> Drawn:
    return {"images": plane.by_class(lesson.network(lesson.data.X), class_of(lesson.data.T), 5.5)}


@drawing(
    "data",
    targets=Dots(size=24, fill_color=None, line_color=VARIES, line_width=2.5),
    target_names=Labels(
        text_color=palette.INK, text_font_size="15px", text_font_style="bold",
        x_offset=22, y_offset=-15,
    ),
)  # fmt: skip
def targets(lesson: Lesson) -> Drawn:
    return {
        "targets": dots(np.eye(2), line_color=list(palette.CLASSES[:2])),
        "target_names": dots(np.eye(2), text=["e₁", "e₂"]),
    }


@drawing(
    "network",
    span=Areas(
        fill_color=palette.INK, fill_alpha=0.07, line_color=palette.INK, line_alpha=0.35,
        line_width=1.2,
    ),
)  # fmt: skip
def span(lesson: Lesson) -> Drawn:
    """The sums Σ xᵢw⁽ⁱ⁾ with every |xᵢ| ≤ 1: a patch of the column space, as flat as it is."""
    columns = lesson.layers[-1].W.T
    sides = 2 * np.concatenate([columns, -columns])
    corners = np.cumsum(sides[np.argsort(np.arctan2(sides[:, 1], sides[:, 0]))], axis=0)
    return {"span": paths((corners - corners.mean(axis=0))[None])}


@drawing(
    "network",
    "probe",
    "zoom",
    glow=Segments(focus=True, line_color=VARIES, line_width=16, line_alpha=0.3, line_cap="round"),
    multiples=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=1),
    links=Segments(drawn=False, tap="select", tip="{name} times its column"),
)
def straight_sum(lesson: Lesson) -> Drawn:
    (parts, colours), joints = _last_units(lesson), chain(lesson)
    links = segments(joints[:-1], joints[1:], part=parts)
    arrows = shapes.arrows(joints[:-1], joints[1:], reach(lesson) / 80)
    return {
        "glow": links | {"line_color": colours},
        "multiples": paths(arrows, fill_color=colours),
        "links": links | {"name": lesson.notation.units[-2]},
    }


@drawing(
    "network",
    "probe",
    "zoom",
    glow=Paths(focus=True, line_color=VARIES, line_width=13, line_alpha=0.35, line_cap="round"),
    hops=Paths(line_color=VARIES, line_width=2.6, tap="select", tip="{name} times its column"),
    heads=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=0.7),
)
def hopping_sum(lesson: Lesson) -> Drawn:
    """Trained columns lie along one line. Bowed arrows keep their ends, and do not overlap."""
    (parts, colours), joints = _last_units(lesson), chain(lesson)
    joints = np.concatenate([np.zeros((1, 2)), joints])
    parts, colours = ["", *parts], [palette.NEUTRAL, *colours]
    arcs = shapes.arcs(joints[:-1], joints[1:], BOW)
    heads = shapes.arrows(arcs[:, -5], arcs[:, -1], reach(lesson) / 110)[:, 1:6]
    hops = paths(arcs, part=parts, line_color=colours)
    return {
        "glow": hops,
        "hops": hops | {"name": ["1", *lesson.notation.units[-2]]},
        "heads": paths(heads, fill_color=colours),
    }


@drawing(
    "network",
    "probe",
    guides=Segments(focus=True, line_color=palette.INK, line_width=1.5, line_dash=[2, 3]),
    output=plane.ring(tip="y = ({x}, {y})"),
    output_name=Labels(
        text_color=palette.INK, text_font_size="15px", text_font_style="bold",
        x_offset=-16, y_offset=14,
    ),
)  # fmt: skip
def output(lesson: Lesson) -> Drawn:
    y = lesson.network(lesson.probe[None])
    parts, _ = plane.unit_columns(lesson.sizes, len(lesson.sizes) - 1)
    return {
        "guides": segments(np.eye(2) * y, y, part=parts),
        "output": dots(y),
        "output_name": dots(y, text=["y"]),
    }


@drawing(
    "network",
    "zoom",
    columns=Areas(fill_color=VARIES, fill_alpha=0.85, line_color=None),
    column_names=Labels(text_color=VARIES, text_font_size="15px", text_font_style="bold"),
    lit_tips=Dots(focus=True, size=28, fill_color=VARIES, fill_alpha=0.35, line_color=None),
    tips=Dots(
        size=18, fill_color=VARIES, fill_alpha=0.18, line_color=VARIES,
        tap="select", drag="column", tip=COLUMN_TIP, reach=14,
    ),
)  # fmt: skip
def named_columns(lesson: Lesson) -> Drawn:
    (parts, colours), tips = _last_units(lesson), lesson.layers[-1].W.T
    beyond = tips * (1 + reach(lesson) / 7 / np.maximum(np.hypot(*tips.T), 1e-9))[:, None]
    names = ["w" + superscript(i + 1) for i in range(len(tips))]
    handles = dots(tips, part=parts, fill_color=colours)
    return {
        "columns": paths(shapes.arrows(np.zeros(2), tips, reach(lesson) / 190), fill_color=colours),
        "column_names": dots(beyond, text=names, text_color=colours),
        "lit_tips": handles,
        "tips": handles | {"line_color": colours, "name": lesson.notation.units[-2]},
    }


@drawing(
    "network",
    "zoom",
    column=Areas(focus=True, fill_color=VARIES, line_color=palette.CARD, line_width=1),
    tips=Dots(
        marker="diamond", size=14, fill_color=palette.CARD, line_color=VARIES, line_width=2,
        tap="select", drag="column", tip=COLUMN_TIP, reach=10,
    ),
    lit_tips=Dots(
        focus=True, marker="diamond", size=21, fill_color=VARIES, line_color=palette.INK,
        tap="select", drag="column", reach=12,
    ),
)  # fmt: skip
def column_tips(lesson: Lesson) -> Drawn:
    (parts, colours), tips = _last_units(lesson), lesson.layers[-1].W.T
    arrows = shapes.arrows(np.zeros(2), tips, reach(lesson) / 110)
    return {
        "column": paths(arrows, part=parts, fill_color=colours),
        "tips": dots(tips, part=parts, line_color=colours, name=lesson.notation.units[-2]),
        "lit_tips": dots(tips, part=parts, fill_color=colours),
    }


@drawing(
    "network",
    "trail",
    trails=Paths(focus=True, line_color=VARIES, line_width=2.5, line_dash=[2, 3]),
)
def trails(lesson: Lesson) -> Drawn:
    """Where the tip of each column has been."""
    if not lesson.trail:
        return {}
    parts, colours = _last_units(lesson)
    tips = np.stack([run.progress.network.layers[-1].W.T for run in lesson.timeline.runs], axis=1)
    return {"trails": paths(tips, part=parts, line_color=colours)}


COLUMN_SUM = Picture(
    "sum",
    r"Output: $y = \sum_i x_i \unit{w^{(i)}}$",
    (backdrop, span, images, targets, trails, straight_sum, output, named_columns),
    extent,
    axes=lambda lesson: lesson.notation.units[-1],
    legend=(
        Key("thin", "unit", "$w^{(i)}$"),
        Key("thick", "unit", "$x_i w^{(i)}$"),
        Key("line", "ink", "$y_1 = y_2$"),
        Key("patch", "ink", r"all $|x_i| \le 1$"),
    ),
    hint="Drag the tip of a column to edit it.",
)

MIXED_SUM = Picture(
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
