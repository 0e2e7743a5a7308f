"""What can be measured of a matrix, drawn in both planes. One is on show at a time."""

from collections.abc import Callable

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.network import Layer
from geoapp.plots import palette, shapes
from geoapp.plots.marks import (
    Areas,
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

from . import maps
from .figures import CIRCLE, FAR, INPUTS, OUTPUTS, Window, directions, names, number
from .lesson import MatrixLesson

NEARLY_FLAT = 0.06  # The ratio of the singular values at which the rank is seen to go.
NOTHING = Layer(maps.IDENTITY, np.zeros(2))

# Each takes the matrix, and what the picture has done to the plane: NOTHING before, and all after.
Measurement = Callable[[Array, Layer], Drawn]


def _upper(vectors: Array) -> Array:
    """Of v and −v, the one that points up and right. A solver may give either."""
    return np.where(vectors @ [[1.0], [0.7]] < 0, -vectors, vectors)


def area(W: Array, seen: Layer) -> Drawn:
    corner, signed = seen.W.sum(axis=1)[None], maps.determinant(seen.W)
    place = seen.b + corner + directions(corner) * [0.5, 0.35]
    if seen is NOTHING:
        return {"values": dots(np.array([[1.25, 1.2]]), text=["area 1"])}
    drawn = {"values": dots(OUTPUTS.readable(place), text=[f"det = {number(signed)}"])}
    if signed < 0 and maps.rank(W) == 2:
        drawn["verdict"] = dots(OUTPUTS.foot, text=["negative: the plane is flipped over"])
    return drawn


def ellipse(W: Array, seen: Layer) -> Drawn:
    _, lengths, axes = np.linalg.svd(W)
    tips = -_upper(axes) @ seen.W.T  # Away from the unit square.
    texts = [f"σ{k} = {number(length)}" for k, length in zip("₁₂", lengths, strict=True)]
    places = seen.b + tips + directions(tips) * ([0.22, 0.22] if seen is NOTHING else [0.6, 0.25])
    return {
        "ellipse": paths((seen.b + CIRCLE @ seen.W.T).clip(-FAR, FAR)),
        "vectors": paths(shapes.arrows(seen.b, seen.b + tips, 0.016)),
        "values": dots(OUTPUTS.readable(places), text=["v₁", "v₂"] if seen is NOTHING else texts),
    }


def eigen(W: Array, seen: Layer) -> Drawn:
    values, vectors = maps.eigen(W)
    if maps.is_scaling(W) or not len(values):
        words = "every line keeps its direction" if len(values) else "every line is turned"
        return {} if seen is NOTHING else {"verdict": dots(OUTPUTS.foot, text=[words])}
    vectors = -_upper(vectors)
    half, texts = 4 * OUTPUTS.reach * vectors, [f"λ = {number(value)}" for value in values]
    drawn = {
        "kept": segments(seen.b - half, seen.b + half),
        "vectors": paths(shapes.arrows(seen.b, seen.b + vectors @ seen.W.T, 0.016)),
    }
    places = seen.b + 1.5 * vectors - vectors @ maps.LEFT * [0.65, 0.3]
    return (
        drawn if seen is NOTHING else drawn | {"values": dots(OUTPUTS.readable(places), text=texts)}
    )


def collapse(W: Array, seen: Layer) -> Drawn:
    """Before, the direction that is lost. After, the line that survives."""
    U, (longer, shorter), axes = np.linalg.svd(W)
    if shorter > NEARLY_FLAT * longer:
        return {}
    if seen is NOTHING:
        if not longer:
            return {"rank": dots(-INPUTS.foot, text=["every direction is lost"])}
        words = "lost" if maps.rank(W) == 1 else "nearly lost"
        return _named_line("lost", words, INPUTS, seen.b, axes[1])
    if not longer:
        words = "rank 0: the plane lands on a point"
        return {"rank": dots(-OUTPUTS.foot, text=[words]), "survivor": dots(seen.b[None])}
    words = "rank 1: the plane lands on a line" if maps.rank(W) == 1 else "nearly flat"
    line = _named_line("survives", "survives", OUTPUTS, seen.b, U[:, 0])
    return line | {"rank": dots(-OUTPUTS.foot, text=[words])}


def _named_line(mark: str, words: str, window: Window, through: Array, direction: Array) -> Drawn:
    line, width = _upper(direction[None]), 0.05 * len(words)
    half = 4 * window.reach * line
    place = (
        through - 0.6 * window.reach * line - line @ maps.LEFT * [width + 0.2, 0.16 * window.reach]
    )
    return {
        mark: segments(through - half, through + half),
        f"{mark}_name": dots(window.readable(place, width), text=[words]),
    }


MEASUREMENTS: dict[str, Measurement] = {"determinant": area, "ellipse": ellipse, "eigen": eigen}


def overlays(after: bool) -> Drawing:
    @drawing(
        "network", "blend", "overlay",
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
        seen, chosen = whole if after else NOTHING, MEASUREMENTS.get(lesson.overlay)
        return collapse(whole.W, seen) | (chosen(whole.W, seen) if chosen else {})

    return draw
