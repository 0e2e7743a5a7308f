"""The loss over two weights, with the rest held still, and the path that those two have taken."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoapp.analysis import slopes
from geoapp.arrays import Array
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.nn.network import Architecture
from geoapp.plots import palette, plane, shapes
from geoapp.plots.contours import contours, loss_levels, nodes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    Areas,
    Dots,
    Drawn,
    Extent,
    Images,
    Key,
    Paths,
    dots,
    drawing,
    paths,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.study import study
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

COARSE, FINE = 11, 33  # Heights along each side.
LEAST_SIDE = 4
LEAST_RISE, LEAST_SHARE = 1e-4, 1e-3  # Ground is flat if it rises by less, or by less of itself.
EDGE = 0.04  # The share of a side that the point keeps from the frame.


class Surface(NamedTuple):
    pair: tuple[Part, ...]
    extent: Extent
    heights: Array

    @property
    def is_flat(self) -> bool:
        """Whether the heights differ so little that colouring them would show a false hill."""
        return bool(np.ptp(self.heights) < max(LEAST_RISE, LEAST_SHARE * self.heights.max()))


def chosen_pair(lesson: Lesson, view: View) -> tuple[Part, ...]:
    """Return the last two weights or biases selected, filled up with the network's first ones."""
    architecture = lesson.architecture
    first = [part for k in range(1, len(lesson.sizes)) for part in first_weights(architecture, k)]
    usable = [
        part
        for part in dict.fromkeys((lesson.selection, *view.tapped, *first))
        if part
        and part.has_number_in(architecture)
        and (part.array != "b" or architecture.weighted[part.layer - 1].biased)
    ]
    return tuple(sorted(usable[:2], key=lambda part: part.place_in(architecture)))


def first_weights(architecture: Architecture, layer: int) -> list[Part]:
    """Return the first two entries of each of a layer's arrays, even of one that has fewer."""
    named = not architecture.is_dense(layer - 1)
    return [
        Part(layer, 0, column if len(shape) == 2 else None, name * named)
        for name, shape in architecture.weighted[layer - 1].shapes.items()
        for column in (0, 1)
    ]


def places(lesson: Lesson, pair: tuple[Part, ...]) -> list[int]:
    return [part.place_in(lesson.architecture) for part in pair]


def path_of(lesson: Lesson, pair: tuple[Part, ...]) -> Array:
    thetas, columns = (
        (run.progress.network.theta for run in lesson.timeline.runs),
        places(lesson, pair),
    )
    return np.array([theta[columns] for theta in thetas])


def _window(path: Array, before: Extent | None) -> Extent:
    """Return a square around the path, which holds still for as long as the path stays inside."""
    low, high = path.min(axis=0), path.max(axis=0)
    side = shapes.round_up(max(2 * (high - low).max(), LEAST_SIDE), (1, 2, 4, 10))
    if before and before[1] - before[0] <= 5 * side and (_inside(path, before) == path).all():
        return before
    x, y = (np.round((low + high) / 2 / (side / 8)) * side / 8).tolist()
    return x - side / 2, x + side / 2, y - side / 2, y + side / 2


def _inside(points: Array, extent: Extent) -> Array:
    left, right, bottom, top = extent
    margin = EDGE * (right - left)
    return points.clip([left + margin, bottom + margin], [right - margin, top - margin])


@study("network", "scores", "selection", "tapped")
def heights(lesson: Lesson, view: View) -> Iterator[Surface | None]:
    """Compute the loss over the two chosen weights, and yield it as a `Surface`.

    A new window is shown roughly first. In an old one, that would only flicker.
    """
    if len(pair := chosen_pair(lesson, view)) < 2 or not len(lesson.data.X):
        return
    last = heights.latest(view)
    before = last.extent if last and last.pair == pair else None
    extent = _window(path_of(lesson, pair), before)
    passes = {
        n: slopes.losses_with(lesson, places(lesson, pair), nodes(extent, n).reshape(-1, 2))
        for n in ((FINE,) if extent == before else (COARSE, FINE))
    }
    for n, pieces in passes.items():
        found = []
        for piece in pieces:
            found.append(piece)
            yield None
        yield Surface(pair, extent, np.concatenate(found).reshape(n, n))


def shown(lesson: Lesson, view: View) -> Surface | None:
    surface = heights.found(lesson, view) if len(lesson.data.X) else None
    return (
        surface
        if surface and all(part.has_number_in(lesson.architecture) for part in surface.pair)
        else None
    )


@drawing(
    "findings",
    "notation",
    shade=Images(cmap=palette.HEAT),
    contours=Paths(line_color=palette.MUTED, line_alpha=0.4, line_width=1),
)
def landscape(lesson: Lesson, view: View) -> Drawn:
    if not (surface := shown(lesson, view)):
        return {}
    (left, right, bottom, _), values = surface.extent, np.nan_to_num(surface.heights)
    share, levels = np.full(values.shape, 0.5), np.empty(0)
    if not surface.is_flat:  # The square root spaces the colours as the contours are spaced.
        share, levels = (
            np.sqrt((values - values.min()) / (np.ptp(values) or 1)),
            loss_levels(values),
        )
    half = (right - left) / (len(values) - 1) / 2  # Each height is the middle of a pixel.
    side = [right - left + 2 * half]
    image = palette.levels(2 * share[None] - 1)
    return {
        "shade": {"image": image, "x": [left - half], "y": [bottom - half], "dw": side, "dh": side},
        "contours": paths(contours(surface.heights, surface.extent, levels)[..., :2]),
    }


def move_weights(lesson: Lesson, view: View, drag: Drag) -> None:
    if surface := shown(lesson, view):
        network = lesson.network.copy()
        point = _inside(drag.point, surface.extent).clip(-MAX_WEIGHT, MAX_WEIGHT)
        network.theta[places(lesson, surface.pair)] = point
        lesson.change(drag.gesture, layers=network.layers)


@drawing(
    "findings",
    "network",
    path=Paths(line_color=palette.INK, line_width=2, line_join="round"),
    start=Dots(size=6, fill_color=palette.INK, line_color=None),
    downhill=Areas(fill_color=palette.NEGATIVE, line_color=None),
    here=plane.ring(drag=move_weights, tip="({x}, {y})", reach=16),
)
def journey(lesson: Lesson, view: View) -> Drawn:
    """Draw the path of the two weights, and an arrow that points downhill.

    The arrow gives only the direction, since the gradient's length spans too many powers of ten.
    """
    if not (surface := shown(lesson, view)):
        return {}
    path, side = path_of(lesson, surface.pair), surface.extent[1] - surface.extent[0]
    gradient = slopes.gradient(lesson, lesson.network, lesson.shown_loss())
    slope = gradient[places(lesson, surface.pair)]
    tip = path[-1:] - 0.2 * side * slope / (np.hypot(*slope) or 1)
    return {
        "path": paths(path[None]),
        "start": dots(path[:1]),
        "downhill": paths(shapes.arrows(path[-1:], tip, 0.007 * side)),
        "here": dots(path[-1:]),
    }


def extent(lesson: Lesson, view: View) -> Extent:
    return surface.extent if (surface := shown(lesson, view)) else (-2, 2, -2, 2)


def axis_names(lesson: Lesson, view: View) -> tuple[str, ...]:
    surface = shown(lesson, view)
    return tuple(
        "bias of " * part.is_unit + lesson.notation.name(part)
        for part in (surface.pair if surface else chosen_pair(lesson, view))
    )


def describe_surface(lesson: Lesson, view: View) -> str:
    if not (surface := shown(lesson, view)):
        return "There is no surface to show yet."
    values, here = (
        np.nan_to_num(surface.heights),
        lesson.network.theta[places(lesson, surface.pair)],
    )
    lowest = nodes(surface.extent, len(values)).reshape(-1, 2)[values.argmin()]
    ground = (
        f"In view, the loss runs from {score_text('loss', values.min())}, near {point(lowest)}, "
        f"to {score_text('loss', values.max())}."
    )
    pair = f"{listed(axis_names(lesson, view))} are at {point(here)}"
    return f"The weights {pair}. {'The ground in view is flat.' if surface.is_flat else ground}"


SURFACE = Picture(
    "surface",
    "Loss over two weights",
    (landscape, resting(journey)),
    extent,
    axes=axis_names,
    legend=(Key("line", "ink", "path"), Key("arrow", "negative", "downhill")),
    upper=tuple(journey.marks),
    studies=(heights,),
    describe=describe_surface,
)
