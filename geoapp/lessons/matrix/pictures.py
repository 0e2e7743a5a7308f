"""The plane before and after the matrix, and the determinant as training goes on."""

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Extent,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    resting,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.loss_curve import TOPS, rewind
from geoapp.plots.pictures.loss_curve import extent as loss_extent
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number, point

from . import digits, handles, maps
from .figures import FRAMED, LETTER, SQUARE, grid_lines, moved, names, outputs
from .lesson import MatrixLesson
from .overlays import overlays

# Whole numbers, halves and the axes. A line that will bend needs points along its length.
PLACES = {
    "fine_grid": np.arange(-7.5, 8),
    "grid": np.delete(np.arange(-8.0, 9), 8),
    "axes": np.zeros(1),
}
STRAIGHT = {name: grid_lines(places, 8, 2) for name, places in PLACES.items()}
PLIABLE = {name: grid_lines(places[abs(places) <= 4], 4, 81) for name, places in PLACES.items()}
FIGURES = {
    "fine_grid": Paths(line_color=palette.TWO, line_alpha=0.18, line_width=1),
    "grid": Paths(line_color=palette.TWO, line_alpha=0.5, line_width=1),
    "axes": Paths(line_color=palette.TWO, line_alpha=0.8, line_width=1.5),
    "square": Areas(
        fill_color=palette.POSITIVE, fill_alpha=0.17, line_color=palette.POSITIVE, line_width=1.2
    ),
}
GOLD = Areas(fill_color=palette.ONE, line_color=palette.ONE, line_width=1)


@drawing("notation", **FIGURES)
def unmoved(lesson: MatrixLesson, view: View) -> Drawn:
    return {name: paths(lines) for name, lines in {**STRAIGHT, "square": SQUARE}.items()}


@drawing(
    "notation",
    letter=GOLD,
    basis=Areas(fill_color=VARIES, line_color=None),
    basis_names=names(VARIES),
)
def basis(lesson: MatrixLesson, view: View) -> Drawn:
    _, colours = plane.unit_columns(lesson.sizes, 0)
    return {
        "letter": paths(LETTER),
        "basis": paths(shapes.arrows(np.zeros(2), maps.IDENTITY, 0.022), fill_color=colours),
        "basis_names": dots(
            np.array([[1.28, 0.2], [-0.23, 1.23]]), text=["e₁", "e₂"], text_color=colours
        ),
    }


@drawing(*FRAMED, rest=Paths(line_color=palette.MUTED, line_alpha=0.35, line_width=1))
def backdrop(lesson: MatrixLesson, view: View) -> Drawn:
    return {"rest": paths(STRAIGHT["axes"] * outputs(lesson, view).scale)}


@drawing(
    "network", "blend",
    flipped=Areas(
        fill_color=palette.NEGATIVE, fill_alpha=0.17, line_color=palette.NEGATIVE, line_width=1.2,
        line_dash=[5, 3],
    ),
    **FIGURES,
    letter=GOLD,
)  # fmt: skip
def image(lesson: MatrixLesson, view: View) -> Drawn:
    network = maps.morphed(lesson.network, lesson.blend)
    grids = STRAIGHT if lesson.is_straight else PLIABLE
    is_flipped = maps.determinant(maps.product(network).W) < 0
    return {name: paths(network(lines)) for name, lines in grids.items()} | {
        "flipped" if is_flipped else "square": paths(moved(network, SQUARE)),
        "letter": paths(moved(network, LETTER)),
    }


@drawing(
    "data", "epoch", "show_target",
    target=Paths(line_color=palette.MUTED, line_width=1.3, line_dash=[3, 3]),
    target_name=Labels(text_color=palette.MUTED, text_font_size="12px"),
)  # fmt: skip
def target(lesson: MatrixLesson, view: View) -> Drawn:
    if not lesson.show_target:
        return {}
    letter = LETTER @ maps.TARGETS[lesson.target].W.T
    (left, bottom), (right, _) = letter[0].min(axis=0), letter[0].max(axis=0)
    below = np.array([[(left + right) / 2, bottom - 0.13]])
    name = {} if lesson.epoch else {"target_name": dots(below, text=["target"])}
    return {"target": paths(letter)} | name


def _shows_pairs(lesson: MatrixLesson) -> bool:
    """Return whether to draw the training pairs, which would only puzzle a user before Train."""
    return bool(lesson.show_target and lesson.epoch)


def _pair_dots() -> Dots:
    return Dots(size=5, fill_color=palette.ACCENT, line_color=None)


@drawing("data", "epoch", "show_target", inputs=_pair_dots())
def inputs(lesson: MatrixLesson, view: View) -> Drawn:
    return {"inputs": dots(lesson.data.X)} if _shows_pairs(lesson) else {}


@drawing(
    "network", "data", "epoch", "blend", "show_target",
    misses=Segments(line_color=palette.ACCENT, line_alpha=0.35, line_width=1),
    wanted=Dots(size=10, fill_color=None, line_color=palette.ACCENT, line_alpha=0.7),
    outputs=_pair_dots(),
)  # fmt: skip
def pairs(lesson: MatrixLesson, view: View) -> Drawn:
    if not _shows_pairs(lesson):
        return {}
    Y, T = maps.morphed(lesson.network, lesson.blend)(lesson.data.X), lesson.data.T
    return {"misses": segments(Y, T), "wanted": dots(T), "outputs": dots(Y)}


@drawing(
    "network", "probe", "blend",
    output=Dots(size=9, fill_color=palette.INK, line_color=palette.CARD, tip="y = ({x}, {y})"),
    output_name=names(size=15, x_offset=12, y_offset=12),
)  # fmt: skip
def output(lesson: MatrixLesson, view: View) -> Drawn:
    y = lesson.shown(maps.morphed(lesson.network, lesson.blend)(lesson.probe[None]))
    return {"output": dots(y), "output_name": dots(y, text=["y"])}


def describe_before(lesson: MatrixLesson, view: View) -> str:
    rows = f" Each row w is drawn as the line w · x = 1: {listed(map(point, lesson.layers[0].W))}."
    words = f"A square grid, the unit square, a letter, and the input {point(lesson.probe)}."
    return words + rows * lesson.show_rows


def describe_after(lesson: MatrixLesson, view: View) -> str:
    network = maps.morphed(lesson.network, lesson.blend)
    origin, first, second, y = network(np.vstack([np.zeros(2), maps.IDENTITY, lesson.probe]))
    W, grid = maps.product(network).W, "The grid is bent."
    if lesson.is_straight and maps.rank(W) < 2:
        grid = f"The plane is flattened to a {'line' if maps.rank(W) else 'point'}."
    elif lesson.is_straight:
        area = maps.determinant(W)
        grid = f"The unit square’s area is {number(abs(area))}{', and it is flipped' * (area < 0)}."
    return (
        f"The origin lands on {point(origin)}, e₁ on {point(first)} and e₂ on {point(second)}. "
        f"{grid} The input {point(lesson.probe)} lands on {point(lesson.shown(y))}."
    )


BEFORE = Picture(
    "before",
    "Before: $x$",
    (
        unmoved, handles.row_lines, basis, inputs, handles.row_trails, overlays(after=False),
        handles.row_grips, plane.probe,
    ),
    axes=plane.axes,
    captioned=True,
    describe=describe_before,
)  # fmt: skip


AFTER = Picture(
    "plane",
    "After: $y$",
    (
        backdrop, image, target, pairs, handles.levels_after, overlays(after=True), output,
        handles.column_trails, handles.columns,
    ),
    lambda lesson, view: outputs(lesson, view).extent,
    axes=lambda lesson, view: lesson.notation.units[-1],
    hint="Each arrow is a column. Drag its tip, and the plane follows.",
    describe=describe_after,
)  # fmt: skip


def _determinants(lesson: MatrixLesson) -> Array:
    """Return the determinant over the run, as rows of (epoch, determinant)."""
    runs = lesson.timeline.spread(48)
    return np.array([(r.time, maps.determinant(maps.product(r.progress.network).W)) for r in runs])


@drawing(
    "network", "curve",
    zero=Segments(line_color=palette.MUTED, line_width=1.2),
    determinant=Paths(line_color=palette.INK, line_width=2, line_join="round"),
    now=Dots(size=9, fill_color=VARIES, line_color=None),
    value=names(size=13, text_align="right", x_offset=-4, y_offset=14),
)  # fmt: skip
def determinants(lesson: MatrixLesson, view: View) -> Drawn:
    curve, (_, end, _, top) = _determinants(lesson), _course_extent(lesson, view)
    now = curve[-1, 1]
    return {
        "zero": segments(np.zeros((1, 2)), np.array([[end, 0]])),
        "determinant": paths(curve[None]),
        "now": dots(curve[-1:], fill_color=[palette.NEGATIVE if now < 0 else palette.POSITIVE]),
        "value": dots(np.array([[end, top]]), text=[digits.determinant(lesson.matrix)]),
    }


def _course_extent(lesson: MatrixLesson, view: View) -> Extent:
    first = maps.product(lesson.timeline.runs[0].progress.network).W
    ends = [maps.determinant(W) for W in (first, lesson.matrix)]
    top, depth = (shapes.round_up(max(side, 1.5), TOPS) for side in (max(ends), -min(ends)))
    return (*loss_extent(lesson, view)[:2], -depth, 1.05 * top)


def describe_determinant(lesson: MatrixLesson, view: View) -> str:
    first = digits.determinant(maps.product(lesson.timeline.runs[0].progress.network).W)
    now = digits.determinant(lesson.matrix)
    return f"The determinant is {now} at epoch {lesson.epoch:,}, from {first} at the start."


DETERMINANT = Picture(
    "determinant",
    "Determinant",
    (resting(determinants),),
    _course_extent,
    axes=lambda lesson, view: ("epoch", ""),
    square=False,
    over_epochs=True,
    hint="Drag to rewind.",
    drag=rewind,
    # It has a story to tell only where training must bring it to zero, or past.
    applies=lambda lesson, view: maps.determinant(maps.TARGETS[lesson.target].W) <= 0,
    describe=describe_determinant,
)
