"""The plane in which each letter is a point: the first two numbers of its column of E."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.errors import InputError
from geoapp.model.editing.parts import Part
from geoapp.model.settings import read_whole
from geoapp.nn.layers.kind import Passage
from geoapp.plots import framing, palette, shapes
from geoapp.plots.gestures import Drag, select
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Areas,
    Dots,
    Drawn,
    Images,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    resting,
)
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

from .lesson import LetterLesson, vowels_in

REACHES = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
LEAST_REACH = 1.5
INSIDE = 0.91  # Of the reach. A letter that is further out is drawn here, with an arrow.
GRID = 64
SMALLEST_NAMED = 0.008  # Of the plane: a smaller region has no room for its name.
NAME = np.array([0.17, 0.09])  # The room that a name needs to each side, as shares of the reach.
FRAMED = (*framing.FRAMING, "probe")


def points(lesson: LetterLesson) -> Array:
    E = lesson.layers[0][0]
    return np.column_stack([E[0], E[1] if len(E) > 1 else 0 * E[0]]).astype(float)


def reach(lesson: LetterLesson, view: View) -> float:
    """Return half the side of the plane, which grows in steps to hold nearly all the letters.

    Training sends a letter such as q ever further out, and the rest would shrink to a heap.
    """
    distances = np.sort(np.abs(points(lesson)).max(axis=1))
    needed = max(distances[-1 - len(distances) // 9] / INSIDE, LEAST_REACH)
    return framing.scale(lesson, view, lambda: shapes.round_up(needed, REACHES))


def in_view(true: Array, size: float) -> Array:
    """Return the points, with any that are too far out drawn in towards the origin."""
    return np.asarray(true / (np.abs(true).max(axis=1, keepdims=True) / (INSIDE * size)).clip(1))


def _letter(lesson: LetterLesson, part: str) -> int:
    if not lesson.dimensions:
        raise InputError("Letters are points only when Dimensions is above 0.")
    return read_whole(part, "The letter", 0, len(lesson.alphabet) - 1)


def pick_letter(lesson: LetterLesson, view: View, part: str) -> None:
    lesson.change(probe=lesson.ending_in(_letter(lesson, part)))


def move_letter(lesson: LetterLesson, view: View, drag: Drag) -> None:
    k, size, network = _letter(lesson, drag.part), reach(lesson, view), lesson.network.copy()
    edge = 0.999 * INSIDE * size
    network.layers[0][0][:2, k] = drag.point.clip(-edge, edge)[: lesson.dimensions]
    lesson.change(drag.gesture, layers=network.layers, probe=lesson.ending_in(k))
    framing.hold(view, drag.gesture, size)


def sums_at(lesson: LetterLesson, places: Array) -> Array:
    """Return the next letter's sums if the last letter stood at each of these places."""
    picked = lesson.layers[0][0][:, lesson.last_letters]
    a = np.repeat(picked[..., None], len(places), axis=-1)  # (dimensions, context, places)
    a[:2, -1] = places.T[: lesson.dimensions]
    rest = lesson.architecture.chain[1:]
    return Passage(lesson.layers[1:]).through(rest, a.reshape(-1, len(places)))[0].T


@drawing(
    *FRAMED,
    tints=Images(cmap=palette.CLASS_REGIONS),
    axes=Segments(line_color=palette.NEUTRAL, line_alpha=0.35, line_width=1),
    borders=Paths(line_color=palette.MUTED, line_width=1.2, line_join="round"),
    regions=Labels(text_color=palette.MUTED, text_font_size="14px", text_font_style="bold"),
    rows=Dots(drawn=False, size=24, tap=select, tip="Here “{name}” has the largest sum."),
)  # fmt: skip
def regions(lesson: LetterLesson, view: View) -> Drawn:
    """Draw where each letter is the likeliest to come next. The surer that is, the deeper."""
    size = reach(lesson, view)
    grid = Grid(-size, size, GRID)
    Z = sums_at(lesson, grid.points)
    best = Z.argmax(axis=1)
    is_whole = (np.abs(grid.points) < (1 - NAME) * size).all(axis=1)  # A name here is not cut off.
    room = np.bincount(best[is_whole]) / len(best)
    winners, named = np.flatnonzero(np.bincount(best)), np.flatnonzero(room > SMALLEST_NAMED)
    lead, borders = np.ones(len(Z)), shapes.BREAK
    if len(winners) > 1:
        second, first = np.sort(Z[:, winners], axis=1)[:, -2:].T
        lead, borders = np.tanh(first - second), shapes.boundary(grid, Z[:, winners])
    levels = best % len(palette.CLASSES) * palette.SHADES + lead * 0.45 * palette.SHADES
    is_clear = _is_clear(grid, in_view(points(lesson), size))
    insides = (is_whole & (best == k) for k in named)
    places = np.array([_name_place(grid.points[own], is_clear[own]) for own in insides])
    places = places.reshape(-1, 2)
    names = [lesson.class_names()[k] for k in named]
    units = [str(Part(len(lesson.layers), k)) for k in named.tolist()]
    return {
        "tints": {
            "image": levels.astype(np.uint8).reshape(1, GRID, GRID),
            "x": [-size], "y": [-size], "dw": [2 * size], "dh": [2 * size],
        },
        "axes": {"x0": [-size, 0], "x1": [size, 0], "y0": [0, -size], "y1": [0, size]},
        "borders": paths(borders),
        "regions": dots(
            places,
            text=[f"next {name}" if k else "the end" for k, name in zip(named, names, strict=True)],
        ),
        "rows": dots(places, name=names, part=units),
    }  # fmt: skip


def _is_clear(grid: Grid, letters: Array) -> Array:
    """Mark the grid's points at which a region's name would cover no letter."""
    ticks = grid.points[:GRID, 0]
    across, up = (np.abs(ticks[:, None] - letters[:, k]) < NAME[k] * grid.high for k in (0, 1))
    return np.asarray(~(up @ across.T).ravel())


def _name_place(own: Array, is_clear: Array) -> Array:
    """Return the clear point of a region that is nearest to its middle."""
    distances = np.hypot(*(own - own.mean(axis=0)).T)
    return np.asarray(own[np.lexsort((distances, ~is_clear))[0]])


@drawing(*FRAMED, "selection", row=Areas(fill_color=VARIES, line_color=palette.CARD))
def selected_row(lesson: LetterLesson, view: View) -> Drawn:
    """Draw a selected output's row as an arrow, if it looks straight at the plane."""
    part, size = lesson.selection, reach(lesson, view)
    if not part or part.layer != 2 or lesson.hidden or lesson.dimensions < 2:
        return {}
    row = lesson.layers[1].W[part.unit, lesson.context - 1 :: lesson.context][None, :2]
    colour = palette.CLASSES[part.unit % len(palette.CLASSES)]
    return {"row": paths(shapes.arrows(np.zeros(2), row, size / 130), fill_color=[colour])}


@drawing(
    *FRAMED,
    beyond=Areas(fill_color=palette.MUTED, line_color=None),
    letters=Dots(
        size=19, fill_color=VARIES, fill_alpha=0.85, line_color=palette.MUTED, line_width=1,
        tap=pick_letter, drag=move_letter, tip="{name} = ({first}, {second})",
    ),
    names=Labels(text_color=VARIES, text_font_size="13px", text_font_style="bold"),
    picked=Dots(size=27, fill_alpha=0, line_color=palette.ACCENT, line_width=3),
)  # fmt: skip
def letters(lesson: LetterLesson, view: View) -> Drawn:
    names, is_vowel = list(lesson.class_names()), vowels_in(lesson.alphabet)
    true, size = points(lesson), reach(lesson, view)
    at = in_view(true, size)
    far = at[(at != true).any(axis=1)]
    return {
        "beyond": paths(shapes.arrows(far, far / INSIDE, size / 110)),
        "letters": dots(
            at,
            fill_color=[palette.ONE if each else palette.CARD for each in is_vowel],
            part=[str(k) for k in range(len(at))],
            name=names,
            first=true[:, 0],
            second=true[:, 1],
        ),
        "names": dots(
            at,
            text=names,
            text_color=[palette.TEXT_ON_BRIGHT if each else palette.INK for each in is_vowel],
        ),
        "picked": dots(at[lesson.last_letters[-1:]]),
    }


def describe_letters(lesson: LetterLesson, view: View) -> str:
    at, k, names = points(lesson), lesson.last_letters[-1], lesson.class_names()
    nearest = [j for j in np.hypot(*(at - at[k]).T).argsort(kind="stable") if j != k][:3]
    return (
        f"“{names[k]}” is at {point(at[k])}, nearest to {listed(f'“{names[j]}”' for j in nearest)}."
    )


PLANE = (resting(regions, 1.5 * BLINK), selected_row, letters)
