"""Small pictures of what networks do, and a pinned run beside this one."""

import math
from collections.abc import Iterable

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import class_of
from geoapp.data.sampling import sample
from geoapp.model.lesson import Lesson
from geoapp.model.portrait import GAP, Portrait
from geoapp.model.reports import score_text
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    VARIES,
    Columns,
    Dots,
    Drawn,
    Images,
    Labels,
    Mark,
    Paths,
    dots,
    drawing,
    paths,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

PAIR = Grid(0, 1, 48)
PIXEL_COLOURS = {"weights": palette.SIGNED, "ink": palette.INKS}
# With images called `values` and `classes`, these are the marks that `drawn_at` fills.
PIXELS: dict[str, Mark] = {name: Images(cmap=colours) for name, colours in PIXEL_COLOURS.items()}
STROKES: dict[str, Mark] = {
    "guides": Paths(line_color=palette.NEUTRAL, line_width=0.75),
    "points": Dots(size=2.5, fill_color=palette.ONE, line_color=None),
    "lines": Paths(line_color=palette.ACCENT, line_width=1.5, line_join="round"),
}


def painted(lesson: Lesson, Y: Array, pixels: str | None) -> tuple[str, Array]:
    """Return the name of the image mark that suits a portrait's outputs, and their levels."""
    if pixels:
        return pixels, palette.levels(Y[:, 0])
    if lesson.has_classes and Y.shape[-1] > 2:
        hues = class_of(Y) % len(palette.CLASSES)
        return "classes", (palette.SHADES * (hues + 1) - 1).astype(np.uint8)
    return "values", palette.levels(lesson.plane.leaning(Y))


def data_dots(lesson: Lesson, seen: Array, rows: Array | slice, size: float) -> Columns:
    """Return dots for training points at the positions `seen`, in the colours of their targets."""
    T = lesson.data.T[rows]
    if lesson.has_classes and T.shape[1] > 1:
        return plane.by_class(seen, T, size)
    leaning = lesson.plane.leaning(T)
    colours = [palette.VALUES[level] for level in palette.levels(leaning)]
    sides = leaning[:, None] if lesson.has_classes else np.ones((len(T), 1))
    return plane.by_class(seen, sides, size, middle=0) | {"fill_color": colours}


def drawn_at(portraits: Iterable[tuple[Lesson, Portrait, Array]], side: float) -> Drawn:
    """Draw each portrait in a square of this side, at the lower left corner that comes with it."""
    images: dict[str, list[tuple[Array, Array]]] = {}
    strokes: dict[str, list[Array]] = {}
    for lesson, portrait, corner in portraits:
        if portrait.outputs is not None:
            mark, levels = painted(lesson, portrait.outputs, portrait.pixels)
            images.setdefault(mark, []).append(
                (levels.reshape(math.isqrt(len(levels)), -1), corner)
            )
        low, high = np.reshape(portrait.extent, (2, 2)).T
        for name in STROKES:
            if len(given := getattr(portrait, name)):
                unit = (given - low) / (high - low)
                inside = (
                    unit[(abs(unit - 0.5) <= 0.5).all(axis=1)] if name == "points" else _cut(unit)
                )
                strokes.setdefault(name, []).append(corner + side * inside)
    drawn: Drawn = {}
    for mark, tiles in images.items():
        pixels, corners = map(np.array, zip(*tiles, strict=True))
        drawn[mark] = dots(corners, image=pixels, dw=[side] * len(tiles), dh=[side] * len(tiles))
    for name, parts in strokes.items():
        drawn[name] = dots(np.vstack(parts)) if name == "points" else paths(np.vstack(parts)[None])
    return drawn


def _cut(line: Array) -> Array:
    """Return the parts of a line that are in the unit square, with a gap after each."""
    start, step = line[:-1], np.diff(line, axis=0)
    with np.errstate(all="ignore"):  # How far along each step it meets the square's four sides.
        meets = np.sort([-start / step, (1 - start) / step], axis=0)
    meets[:, (step == 0) & (start >= 0) & (start <= 1)] = [[0], [1]]
    enters, leaves = meets[0].max(axis=1).clip(min=0), meets[1].min(axis=1).clip(max=1)
    seen = enters < leaves
    start, step, enters, leaves = start[seen], step[seen], enters[seen], leaves[seen]
    begins = (enters > 0) | (np.diff(np.flatnonzero(seen), prepend=-2) > 1)
    gaps = np.full(start.shape, np.nan)
    rows = np.stack([gaps, start + enters[:, None] * step, start + leaves[:, None] * step], axis=1)
    return np.vstack([rows[np.column_stack([begins, begins, np.ones_like(begins)])][1:], GAP])


@drawing(
    "network",
    "pinned",
    "shown",
    "data",
    "probe",
    values=Images(cmap=palette.HEAT),
    classes=Images(cmap=palette.CLASS_REGIONS),
    **PIXELS,
    **STROKES,
    samples=plane.class_dots(),
    boundaries=Paths(line_color=VARIES, line_width=2.5),
    now=Paths(line_color=palette.INK, line_width=2.5),
    names=Labels(text_color=palette.INK, text_font_size="13px", text_font_style="bold"),
)
def pair(lesson: Lesson, view: View) -> Drawn:
    """Draw the pinned run on the left, and this run on the right with the pinned boundary too."""
    if view.pinned is None:
        return {}
    sides = [(view.pinned, _portrait(view.pinned), 0.0), (lesson, _portrait(lesson), 1.05)]
    drawn = drawn_at([(shown, each, np.array([left, 0])) for shown, each, left in sides], 1)
    drawn["names"] = {"x": [0.5, 1.55], "y": [1.09, 1.09], "text": ["Pinned", "Now"]}
    outlines, samples = [], []
    for shown, portrait, left in sides:
        if (Y := portrait.outputs) is None or not shown.plane.exists:
            outlines.append(shapes.BREAK)
            continue
        rows = sample(len(shown.data.X), 200)
        is_many = shown.has_classes and Y.shape[1] > 2
        outlines.append(shapes.boundary(PAIR, Y if is_many else shown.plane.leaning(Y)))
        seen, grid = shown.plane.project(shown.train_points[rows]), shown.plane.grid
        placed = ((seen - grid.low) / grid.span).clip(0, 1) + np.array([left, 0])
        samples.append(data_dots(shown, placed, rows, 4))
    if samples:
        drawn["samples"] = {key: np.hstack([each[key] for each in samples]) for key in samples[0]}
    twice = np.concatenate([outlines[0], outlines[0] + [1.05, 0]])
    return drawn | {
        "boundaries": paths(twice, line_color=[palette.CLASSES[2]] * 2),
        "now": paths(outlines[1] + [1.05, 0]),
    }


def _portrait(lesson: Lesson) -> Portrait:
    path = np.array([run.progress.network.theta for run in lesson.timeline.runs])
    return lesson.plane.portrait(lesson.network, path, PAIR.n)


def describe_pair(lesson: Lesson, view: View) -> str:
    return " ".join(
        f"{side} is at epoch {run.epoch:,}, with the loss {score_text('loss', run.scores['loss'])}."
        for side, run in (("The pinned run", view.pinned), ("This run", lesson))
        if run and "loss" in run.scores
    )


COMPARISON = Picture(
    "compare",
    "Side by side",
    (pair,),
    lambda lesson, view: (0, 2.05, 0, 1.18),
    square=False,
    applies=lambda lesson, view: view.pinned is not None,
    describe=describe_pair,
)
