"""The plane of the values. Each is a column, and their shares are laid head to tail."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import palette, shapes
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    dots,
    drawing,
    paths,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

from .head import Head, head_of, token_names
from .lesson import AttentionLesson
from .planes import (
    BOLD,
    FRAMED,
    axes,
    axis_names,
    extent,
    handles_at,
    mover,
    name_places,
    named,
    reach,
    room_around,
)


@drawing(
    *FRAMED,
    said=Areas(fill_color=palette.INK, fill_alpha=0.06, line_color=None),
    regions=Areas(fill_color=None, line_color=palette.MUTED, line_alpha=0.35),
    answers=Labels(text_color=palette.MUTED, text_font_size="11px"),
)  # fmt: skip
def regions(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw where the read-out gives each answer, if it reads this plane and nothing else."""
    if lesson.blocks or lesson.heads * lesson.dimensions != 2:
        return {}
    size, rows = reach(lesson, view), np.column_stack(lesson.layers[-1]).astype(float)
    head, cells = head_of(lesson), {}
    for answer, row in enumerate(rows):
        polygon = [(-size, -size), (size, -size), (size, size), (-size, size)]
        for lead in (row - np.delete(rows, answer, axis=0)).tolist():
            polygon = shapes.clip(polygon, *lead)
        if polygon:
            cells[answer] = polygon
    most, given = max(map(len, cells.values())), head.chances[head.i].argmax()
    corners = np.array([cell + cell[-1:] * (most - len(cell)) for cell in cells.values()])
    taken = np.vstack([head.v[head.seen], _name_places(head, size)])
    return {
        "said": paths(corners[[answer == given for answer in cells]]),
        "regions": paths(corners),
        "answers": dots(
            np.array([_free_spot(np.array(cell), taken, size) for cell in cells.values()]),
            text=[f"says {lesson.problem.answers[answer]}" for answer in cells],
        ),
    }


def _name_places(head: Head, size: float) -> Array:
    tips = np.vstack([head.v[head.seen], head.y])[:, :2]
    return name_places(tips, tips[:0], size, 0.14)


def _free_spot(corners: Array, taken: Array, size: float) -> Array:
    """Return a place for a region's name: near the picture's edge, and clear of the values."""
    middle, outer = corners.mean(axis=0), corners[abs(corners).max(axis=1) > 0.999 * size]
    edge = outer.mean(axis=0) if len(outer) else middle
    spots = np.vstack(
        [0.85 * edge + 0.15 * middle, 0.6 * outer + 0.3 * edge + 0.1 * middle, middle]
    )
    spots = spots.clip(np.array([-0.84, -0.92]) * size, np.array([0.84, 0.92]) * size)
    wide = np.array([0.5, 1])  # These names are twice as wide as the others.
    return np.asarray(spots[room_around(spots * wide, taken * wide, size).argmax()])


def hull(points: Array) -> Array:
    """Return the corners of the smallest convex shape that holds these points, in order."""
    z = np.unique(points @ [1, 1j])
    corners = [z[0]]
    while len(corners) == 1 or corners[-1] != z[0]:  # As a string is wrapped around them.
        heading = corners[-1] - corners[-2] if corners[1:] else -1j
        if not len(rest := z[z != corners[-1]]) or len(corners) > len(z):
            break
        corners.append(
            rest[((np.angle((rest - corners[-1]) / heading) + 1e-9) % math.tau).argmin()]
        )
    return np.column_stack([np.real(corners), np.imag(corners)])


def chain(head: Head) -> Array:
    """Return the joints of the sum, from the origin to y."""
    steps = head.alpha[head.i, head.seen, None] * head.v[head.seen, :2]
    return np.vstack([np.zeros(2), steps]).cumsum(axis=0)


@drawing(
    *FRAMED,
    hull=Areas(
        fill_color=palette.ACCENT, fill_alpha=0.07, line_color=palette.ACCENT, line_alpha=0.55,
        line_width=1.2,
    ),
    multiples=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=0.6),
    values=Dots(
        marker="diamond", size=18, fill_color=palette.CARD, line_color=VARIES, line_width=2.2,
        drag=mover("V"), tip="value of {name}, in place {part}: ({x}, {y})", reach=12,
    ),
    output=Dots(size=11, fill_color=None, line_color=palette.INK, line_width=2.5),
    names=Labels(text_color=VARIES, **BOLD),
)  # fmt: skip
def values(lesson: AttentionLesson, view: View) -> Drawn:
    head, size = head_of(lesson), reach(lesson, view)
    tips, joints = head.v[head.seen, :2], chain(head)
    handles, arrows = handles_at(lesson, tips, head.seen), (joints[:-1], joints[1:], size / 85)
    return {
        "hull": paths(hull(tips)[None]),
        "multiples": paths(shapes.arrows(*arrows), fill_color=handles["line_color"]),
        "values": handles,
        "output": dots(joints[-1:]),
        "names": named(lesson, _name_places(head, size), head.seen, "y"),
    }


def describe_values(lesson: AttentionLesson, view: View) -> str:
    head, names = head_of(lesson), token_names(lesson)
    shares = head.alpha[head.i]
    each = listed(f"{shares[j]:.1%} of {names[j]}'s {point(head.v[j])}" for j in head.seen)
    return f"Arrows go head to tail from the origin to {point(head.y)}. They are {each}."


VALUES = Picture(
    "sum",
    r"Columns: $y = \sum_j \alpha_j \unit{v_j}$",
    (axes, resting(regions, BLINK), values),
    extent,
    axes=axis_names("v", "2 of {} dimensions"),
    legend=(
        Key("diamond", "unit", "value $v_j$"),
        Key("arrow", "unit", r"$\alpha_j v_j$"),
        Key("patch", "accent", "their hull"),
    ),
    hint="Drag a diamond to edit that value.",
    describe=describe_values,
)
