"""What can be measured of a matrix, drawn in both planes. One is on show at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import palette, shapes
from geoapp.plots.marks import (
    Areas,
    Columns,
    Dots,
    Drawing,
    Drawn,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.view import View

from . import digits, maps
from .figures import CIRCLE, FAR, FRAMED, INPUTS, Window, directions, names, outputs
from .lesson import MatrixLesson

NEARLY_FLAT = 0.06  # The ratio of the singular values at which the rank is seen to go.


class Side(NamedTuple):
    """One of the two pictures: what has been done to its plane, and how much of that is in view."""

    W: Array
    b: Array
    window: Window


BEFORE = Side(maps.IDENTITY, np.zeros(2), INPUTS)
Measurement = Callable[[Array, Side], Drawn]  # Takes the whole matrix, and where to draw it.


def _upper(vectors: Array) -> Array:
    """Return whichever of v and −v points up and right, since a solver may give either."""
    return np.where(vectors @ [[1.0], [0.7]] < 0, -vectors, vectors)


def _arrows(side: Side, tips: Array) -> Columns:
    return paths(shapes.arrows(side.b, side.b + tips, 0.016 * side.window.scale))


def area(W: Array, side: Side) -> Drawn:
    if side is BEFORE:
        return {"values": dots(np.array([[1.4, 1.25]]), text=["area 1"])}
    corner, words = W.sum(axis=1)[None], f"det = {digits.determinant(W)}"
    gap = np.where(corner.any(), directions(corner), 1) * [0.06 * len(words), 0.35]
    drawn = {"values": dots(side.window.beside(side.b + corner, gap, 0.7), text=[words])}
    if maps.determinant(W) < 0 and maps.rank(W) == 2:
        drawn["verdict"] = dots(side.window.foot, text=["negative: the plane is flipped over"])
    return drawn


def ellipse(W: Array, side: Side) -> Drawn:
    _, lengths, axes = np.linalg.svd(W)
    tips = -_upper(axes) @ side.W.T  # Away from the unit square.
    texts = [f"σ{k} = {text}" for k, text in zip("₁₂", digits.stretches(W, lengths), strict=True)]
    gap = directions(tips) * ([0.3, 0.3] if side is BEFORE else [0.6, 0.25])
    return {
        "ellipse": paths((side.b + CIRCLE @ side.W.T).clip(-FAR, FAR)),
        "vectors": _arrows(side, tips),
        "values": dots(
            side.window.beside(side.b + tips, gap), text=["v₁", "v₂"] if side is BEFORE else texts
        ),
    }


def eigen(W: Array, side: Side) -> Drawn:
    """Draw the lines that W keeps. In the output plane, each is named by its λ and a vector."""
    (values, vectors), window = maps.eigen(W), side.window
    stretches = [f"λ = {text}" for text in digits.stretches(W, values)]
    if maps.is_scaling(W) or not len(values):
        if len(values):
            words = f"every line keeps its direction: {stretches[0]}"
        else:
            words = f"every line is turned: λ = {digits.eigen(W)[0]}"
        return {} if side is BEFORE else {"verdict": dots(window.foot, text=[words])}
    vectors = -_upper(vectors)
    half = 4 * window.reach * vectors
    drawn = {
        "kept": segments(side.b - half, side.b + half),
        "vectors": _arrows(side, vectors @ side.W.T),
    }
    if side is not BEFORE:
        gap = 1.7 * vectors - vectors @ maps.LEFT * [0.8, 0.45]
        texts = [f"{a}\nv = {digits.direction(v)}" for a, v in zip(stretches, vectors, strict=True)]
        drawn["values"] = dots(window.beside(side.b, gap, 0.7), text=texts)
    return drawn


def collapse(W: Array, side: Side) -> Drawn:
    """Draw the lost direction in the input plane, or the surviving line in the output plane."""
    (U, (longer, shorter), axes), top = np.linalg.svd(W), -side.window.foot
    if shorter > NEARLY_FLAT * longer:
        return {}
    if side is BEFORE:
        if not longer:
            return {"rank": dots(top, text=["every direction is lost"])}
        return _named_line("lost", "lost" if maps.rank(W) == 1 else "nearly lost", side, axes[1])
    if not longer:
        words = "rank 0: the plane lands on a point"
        return {"rank": dots(top, text=[words]), "survivor": dots(side.b[None])}
    words = "rank 1: the plane lands on a line" if maps.rank(W) == 1 else "nearly flat"
    return _named_line("survives", "survives", side, U[:, 0]) | {"rank": dots(top, text=[words])}


def _named_line(mark: str, words: str, side: Side, direction: Array) -> Drawn:
    line, width = _upper(direction[None]), (0.07 if side is BEFORE else 0.05) * len(words)
    half, gap = 4 * side.window.reach * line, -1.55 * line - line @ maps.LEFT * [width + 0.2, 0.42]
    return {
        mark: segments(side.b - half, side.b + half),
        f"{mark}_name": dots(side.window.beside(side.b, gap, width), text=[words]),
    }


MEASUREMENTS: dict[str, Measurement] = {"determinant": area, "ellipse": ellipse, "eigen": eigen}


def overlays(after: bool) -> Drawing:
    @drawing(
        *(FRAMED if after else ("network", "blend", "overlay")),
        lost=Segments(line_color=palette.NEGATIVE, line_width=2.5, line_dash=[7, 5]),
        survives=Segments(line_color=palette.POSITIVE, line_width=3),
        survivor=Dots(size=9, fill_color=palette.POSITIVE, line_color=None),
        ellipse=Paths(line_color=palette.INK, line_width=1.8),
        kept=Segments(line_color=palette.INK, line_width=1.2, line_dash=[6, 4]),
        vectors=Areas(fill_color=palette.INK, line_color=None),
        values=names(),
        lost_name=names(palette.NEGATIVE),
        survives_name=names(palette.POSITIVE),
        rank=names(size=13),
        verdict=names(size=13),
    )  # fmt: skip
    def draw(lesson: MatrixLesson, view: View) -> Drawn:
        if not lesson.is_straight:  # A bent plane has no one matrix to measure.
            return {}
        whole = maps.product(maps.morphed(lesson.network, lesson.blend))
        side = Side(*whole, outputs(lesson, view)) if after else BEFORE
        chosen = MEASUREMENTS.get(lesson.overlay)
        return collapse(whole.W, side) | (chosen(whole.W, side) if chosen else {})

    return draw
