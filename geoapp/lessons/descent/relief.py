"""The loss as a surface that turns, with the path on it."""

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag, turn
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Drawn,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.palette import ACCENT, CARD, INK, MUTED, RULE
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

from .lesson import DescentLesson
from .terrain import GROUND, RACERS, TRAIL, catching_up, describe_walk, handle, race, terrain

ALONG_THE_VALLEY = np.array([-1.62, 0.1])  # Added to the usual camera.
FLOOR, LOWEST, TALL = -0.55, -0.45, 1.1
EVERY = 3  # Of the terrain's nodes, for the mesh.
TINTS = np.array(palette.ramp(palette.TWO, "#b9c3cc", palette.ONE, n=48))
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


def camera(view: View) -> Array:
    return shapes.camera_matrix(view.camera + ALONG_THE_VALLEY)


def lifted(lesson: DescentLesson, places: Array) -> Array:
    """Return places lifted onto the surface, in a box from −1 to 1. Those beyond it are NaN."""
    flat = 2 * (places - lesson.task.corners[0]) / lesson.task.side - 1
    up = LOWEST + TALL * terrain(lesson).share(lesson.landscape.height(places))
    inside = (np.abs(flat) <= 1 + 1e-9).all(axis=-1, keepdims=True)
    return np.where(inside, np.concatenate([flat, up[..., None]], axis=-1), np.nan)


def draped(lesson: DescentLesson, view: View, trails: Array) -> Array:
    """Return trails as they appear on the screen, lying on the surface.

    Each step is cut into a few pieces, so that a long one does not pass through the surface.
    """
    if 1 < trails.shape[1] <= 100:
        shares = np.linspace(0, 1, 6, endpoint=False)[:, None]
        pieces = trails[:, :-1, None] + shares * np.diff(trails, axis=1)[:, :, None]
        trails = np.concatenate([pieces.reshape(len(trails), -1, 2), trails[:, -1:]], axis=1)
    return lifted(lesson, trails) @ camera(view)[:2].T


def move_start(lesson: DescentLesson, view: View, drag: Drag) -> None:
    """Move the start to the place under the pointer, or to the nearer of two that overlap."""
    places = terrain(lesson).places.reshape(-1, 2)
    miss = np.hypot(*(lifted(lesson, places) @ camera(view)[:2].T - drag.point).T)
    moved = np.hypot(*(places - lesson.task.in_view(lesson.place)).T) / lesson.task.side
    lesson.start_at(lesson.task.in_view(places[(miss + 0.1 * moved).argmin()]), drag.gesture)


@drawing(
    *GROUND,
    "camera",
    floor=Paths(line_color=RULE, line_width=1.5),
    mesh=Areas(fill_color=VARIES, fill_alpha=0.92, line_color=CARD, line_alpha=0.4, line_width=0.5),
    names=Labels(text_color=MUTED, text_font_size="13px", text_font_style="bold"),
)
def surface(lesson: DescentLesson, view: View) -> Drawn:
    """Draw the loss as a mesh of patches, the furthest first."""
    land, matrix = terrain(lesson), camera(view)
    grid = lifted(lesson, land.places[::EVERY, ::EVERY])
    patches = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    patches = patches.reshape(-1, 4, 3)
    patches = patches[(patches.mean(axis=1)[:, :2] @ matrix[2, :2]).argsort()]
    shares = (patches[..., 2].mean(axis=1) - LOWEST) / TALL
    tints = land.tone(land.heights.min() + shares * np.ptp(land.heights))
    floor = np.column_stack([SQUARE, np.full(5, FLOOR)])
    across, up = np.where(matrix[2, :2] < 0, -1.22, 1.22)  # The names go on the nearer edges.
    spots = np.array([[0, up, FLOOR], [across, 0, FLOOR]])
    return {
        "floor": paths(floor[None] @ matrix[:2].T),
        "mesh": paths(
            patches @ matrix[:2].T, fill_color=TINTS[(tints * (len(TINTS) - 1)).astype(int)]
        ),
        "names": dots(spots @ matrix[:2].T, text=lesson.task.names),
    }


@drawing(
    *TRAIL,
    "findings",
    "camera",
    stem=Segments(line_color=INK, line_alpha=0.5, line_width=1, line_dash=[2, 3]),
    path=Paths(line_color=INK, line_width=2, line_join="round"),
    race=Paths(line_color=VARIES, line_width=2, line_join="round"),
    step=Areas(fill_color=ACCENT, line_color=CARD, line_width=0.7),
    here=handle(move_start, 12),
)
def walk(lesson: DescentLesson, view: View) -> Drawn:
    ends = lifted(lesson, lesson.task.in_view(lesson.way_ahead((lesson.idle_steps() or 0) + 1)))
    foot = [*ends[0, :2], FLOOR]
    here, after, below = np.array([[ends[0]], [ends[-1]], [foot]]) @ camera(view)[:2].T
    drawn = {
        "stem": segments(below, here),
        "path": paths(draped(lesson, view, lesson.path()[None])),
        "here": dots(here),
    }
    if lesson.race:
        trails = draped(lesson, view, race(lesson, view))
        return drawn | {"race": paths(trails, line_color=list(RACERS.values()))}
    return drawn | ({"step": paths(shapes.arrows(here, after, 0.018))} if lesson.arrows else {})


RELIEF = Picture(
    "relief",
    "The loss, as a surface",
    (surface, walk),
    lambda lesson, view: (-1.42, 1.42, -1.42, 1.42),
    hint="Drag to turn.",
    drag=turn,
    upper=tuple(walk.marks),
    studies=(catching_up,),
    describe=describe_walk,
)
