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
from .figures import CIRCLE, FAR, directions, in_view, names, number, readable
from .lesson import REACH, MatrixLesson

NEARLY_FLAT = 0.06  # The ratio of the singular values at which the rank is seen to go.
FOOT = np.array([[0, -0.91 * REACH]])  # For a sentence about the whole picture.
NOTHING = Layer(maps.IDENTITY, np.zeros(2))

# Each takes the matrix, and the map that leads to the picture: nothing, or that same matrix.
Measurement = Callable[[Array, Layer], Drawn]


def _upper(vectors: Array) -> Array:
    """Of v and −v, the one that points up and right. A solver may give either."""
    return np.where(vectors @ [[1.0], [0.7]] < 0, -vectors, vectors)


def area(W: Array, seen: Layer) -> Drawn:
    corner, signed = seen.W.sum(axis=1)[None], maps.determinant(seen.W)
    place = seen.b + corner + directions(corner) * [0.5, 0.35]
    if seen is NOTHING:
        return {"values": dots(place + np.array([0.4, 0]), text=["area 1"])}
    drawn = {"values": dots(readable(place), text=[f"det = {number(signed)}"])}
    if signed < 0 and maps.rank(W) == 2:
        drawn["verdict"] = dots(FOOT, text=["negative: the plane is flipped over"])
    return drawn


def ellipse(W: Array, seen: Layer) -> Drawn:
    _, lengths, axes = np.linalg.svd(W)
    tips = -_upper(axes) @ seen.W.T  # Away from the unit square.
    texts = [f"σ{k} = {number(length)}" for k, length in zip("₁₂", lengths, strict=True)]
    places = seen.b + tips + directions(tips) * ([0.35, 0.35] if seen is NOTHING else [0.6, 0.25])
    return {
        "ellipse": paths((seen.b + CIRCLE @ seen.W.T).clip(-FAR, FAR)),
        "vectors": paths(shapes.arrows(seen.b, seen.b + tips, 0.016)),
        "values": dots(readable(places), text=["v₁", "v₂"] if seen is NOTHING else texts),
    }


def eigen(W: Array, seen: Layer) -> Drawn:
    values, vectors = maps.eigen(W)
    if maps.is_scaling(W) or not len(values):
        words = "every line keeps its direction" if len(values) else "every line is turned"
        return {} if seen is NOTHING else {"verdict": dots(FOOT, text=[words])}
    vectors = -_upper(vectors)
    half, texts = 4 * REACH * vectors, [f"λ = {number(value)}" for value in values]
    drawn = {
        "kept": segments(seen.b - half, seen.b + half),
        "vectors": paths(shapes.arrows(seen.b, seen.b + vectors @ seen.W.T, 0.016)),
    }
    places = seen.b + 2 * vectors - vectors @ maps.LEFT * [0.55, 0.3]
    return drawn if seen is NOTHING else drawn | {"values": dots(readable(places), text=texts)}


def collapse(W: Array, seen: Layer) -> Drawn:
    """Before, the direction that is lost. After, the line that survives."""
    U, (longer, shorter), axes = np.linalg.svd(W)
    if shorter > NEARLY_FLAT * longer:
        return {}
    if not longer:
        words = "every direction is lost" if seen is NOTHING else "rank 0: one point survives"
        return {"loss_name": dots(-FOOT, text=[words]), "survivor": dots(seen.b[None])}
    is_flat = maps.rank(W) == 1
    if seen is NOTHING:
        line, words = _upper(axes[1:]), "lost" if is_flat else "nearly lost"
    else:
        line, words = _upper(U.T[:1]), "rank 1: this line survives" if is_flat else "nearly flat"
    half, width = 4 * REACH * line, 0.6 if seen is NOTHING else 1.1
    place = in_view(seen.b - 1.8 * line) + line @ maps.LEFT * [width, 0.4]
    return {
        "lost" if seen is NOTHING else "survives": segments(seen.b - half, seen.b + half),
        "loss_name": dots(readable(place, width), text=[words]),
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
        loss_name=names(size=13),
        verdict=names(size=13),
    )  # fmt: skip
    def draw(lesson: MatrixLesson, view: View) -> Drawn:
        if not lesson.is_straight:  # A bent plane has no one matrix to measure.
            return {}
        whole = maps.product(maps.morphed(lesson.network, lesson.blend))
        seen, chosen = whole if after else NOTHING, MEASUREMENTS.get(lesson.overlay)
        return collapse(whole.W, seen) | (chosen(whole.W, seen) if chosen else {})

    return draw
