"""The output plane: the last matrix's columns, and their multiples laid head to tail."""

import operator
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing import lines
from geoapp.model.lesson import Lesson
from geoapp.plots import framing, palette, plane, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Columns,
    Dots,
    Drawn,
    Extent,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

COLUMN_TIP = "column of {name} = ({u}, {v})"
RIM = 0.13  # Of the reach. Handles keep this far inside the picture.
MIDDLE = 0.25  # Both coordinates of the picture's centre.
FILL = 0.96  # Of the reach. The chains keep within this.
SCALES = 1.25 ** np.arange(32)
FRAMED = (*framing.FRAMING, "data", "probe")  # All that the picture's scale follows.

# Each drawing of a frame asks for the scale, so each lesson's last answer is kept.
_FITS = WeakKeyDictionary[Lesson, tuple[tuple[object, ...], float]]()
NO_FIT = (), 1.0


def chains(lesson: Lesson, points: Array) -> Array:
    """Return each point's chain: the bias, then the sum after each further column's multiple.

    The shape is (n_points, 1 + n_columns, 2), and the last joint of a chain is the output.
    """
    W, b = lesson.layers[-1]
    amounts = lesson.network.forward(lesson.encode(points)).A[-2]
    return np.cumsum(np.insert(amounts[..., None] * W.T, 0, b, axis=1), axis=1)


def chain(lesson: Lesson) -> Array:
    """Return the probe's chain of partial sums, from the bias to the output."""
    return np.asarray(chains(lesson, lesson.probe[None])[0])


def _fitting_scale(lesson: Lesson) -> float:
    """Return the least scale with room for the chains of the probe and of every training point."""
    subject, (known, found) = (lesson.network, lesson.data, lesson.probe), _FITS.get(lesson, NO_FIT)
    if known and all(map(operator.is_, known, subject)):
        return found
    joints, plane = chains(lesson, np.vstack([lesson.train_points, lesson.probe])), lesson.plane
    reaches = plane.output_reach * SCALES
    for each in reaches[FILL * reaches >= min(np.abs(joints - MIDDLE).max(), FILL * reaches[-1])]:
        if np.abs(plane.drawn_sums(joints, each) - MIDDLE).max() <= FILL * each:
            break
    _FITS[lesson] = subject, (found := float(each / plane.output_reach))
    return found


def scale(lesson: Lesson, view: View) -> float:
    return framing.scale(lesson, view, lambda: _fitting_scale(lesson))


def reach(lesson: Lesson, view: View) -> float:
    """Return half the side of the picture, in the outputs' units."""
    return lesson.plane.output_reach * scale(lesson, view)


def extent(lesson: Lesson, view: View) -> Extent:
    middle = MIDDLE / max(view.zoom, 1)  # The origin stays in the picture.
    return (middle - reach(lesson, view), middle + reach(lesson, view)) * 2


def _room(lesson: Lesson, view: View) -> tuple[float, float]:
    """Return the least and the greatest coordinate that a handle may have."""
    (low, high, *_), rim = extent(lesson, view), RIM * reach(lesson, view)
    return low + rim, high - rim


def move_column(lesson: Lesson, view: View, drag: Drag) -> None:
    column, tip = drag.unit_of(lesson, len(lesson.sizes) - 2), drag.point.clip(*_room(lesson, view))
    present = scale(lesson, view)
    framing.hold(view, drag.gesture, present)
    lines.move_column(lesson, column, tip, lines.SNAP * present, drag.gesture)


def handles(lesson: Lesson, view: View) -> Array:
    """Return where each column's handle is: at its tip, or where it leaves the picture."""
    tips, (low, high) = lesson.layers[-1].W.T, _room(lesson, view)
    excess = np.maximum(tips / low, tips / high).max(axis=1, keepdims=True)
    return np.asarray(tips / np.maximum(excess, 1))


def handle_columns(lesson: Lesson, view: View) -> Columns:
    (parts, colours), (u, v) = last_units(lesson), lesson.layers[-1].W
    told = {"name": lesson.notation.units[-2], "u": u, "v": v}
    return dots(handles(lesson, view), part=parts, fill_color=colours, line_color=colours, **told)


@drawing(*FRAMED, beyond=Areas(fill_color=VARIES, line_color=None))
def beyond(lesson: Lesson, view: View) -> Drawn:
    """Draw an arrowhead past the handle of each column that is too long for the picture."""
    held, (_, colours) = handles(lesson, view), last_units(lesson)
    rows = np.flatnonzero((held != lesson.layers[-1].W.T).any(axis=1))
    if not len(rows):
        return {}
    rim, held = RIM * reach(lesson, view), held[rows]
    ends = held + rim * held / np.hypot(*held.T)[:, None]
    arrows = shapes.arrows(held, ends, rim / 14)
    return {"beyond": paths(arrows, fill_color=[colours[k] for k in rows])}


def last_units(lesson: Lesson) -> tuple[list[str], list[str]]:
    return plane.unit_columns(lesson.sizes, len(lesson.sizes) - 2)


@drawing(
    *FRAMED,
    halves=Areas(fill_color=VARIES, fill_alpha=0.07, line_color=None),
    axes=Segments(line_color=palette.MUTED, line_alpha=0.45, line_width=1),
    tie=Segments(line_color=palette.INK, line_width=1.5),
)
def backdrop(lesson: Lesson, view: View) -> Drawn:
    far = 2 * reach(lesson, view) + 1
    halves = far * np.array([[[-1, -1], [1, -1], [1, 1]], [[-1, -1], [-1, 1], [1, 1]]])
    return {
        "halves": paths(halves, fill_color=list(palette.CLASSES[:2])),
        "axes": segments(-far * np.eye(2), far * np.eye(2)),
        "tie": segments(np.full((1, 2), -far), np.full((1, 2), far)),
    }


@drawing("network", "data", images=plane.class_dots(fill_alpha=0.7))
def images(lesson: Lesson, view: View) -> Drawn:
    return {"images": plane.by_class(lesson.network(lesson.data.X), lesson.data.T, 5.5)}


@drawing(
    "data",
    targets=Dots(size=24, fill_color=None, line_color=VARIES, line_width=2.5),
    target_names=Labels(
        text_color=palette.INK, text_font_size="15px", text_font_style="bold",
        x_offset=22, y_offset=-15,
    ),
)  # fmt: skip
def targets(lesson: Lesson, view: View) -> Drawn:
    return {
        "targets": dots(np.eye(2), line_color=list(palette.CLASSES[:2])),
        "target_names": dots(np.eye(2), text=["e₁", "e₂"]),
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
def output(lesson: Lesson, view: View) -> Drawn:
    y = lesson.trace().A[-1]
    parts, _ = plane.unit_columns(lesson.sizes, len(lesson.sizes) - 1)
    return {
        "guides": segments(np.eye(2) * y, y, part=parts),
        "output": dots(y),
        "output_name": dots(y, text=["y"]),
    }


def describe_sum(lesson: Lesson, view: View) -> str:
    joints, names = chain(lesson), lesson.notation.units[-2]
    arrows = zip(names, np.diff(joints, axis=0), lesson.layers[-1].W.T, strict=True)
    each = listed(f"{name} times {point(column)} is {point(step)}" for name, step, column in arrows)
    return (
        f"Arrows go head to tail from {point(joints[0])} to the output {point(joints[-1])}. "
        f"Each is a multiple of a column: {each}."
    )


@drawing(
    "network",
    "trail",
    trails=Paths(focus=True, line_color=VARIES, line_width=2.5, line_dash=[2, 3]),
)
def trails(lesson: Lesson, view: View) -> Drawn:
    """Draw where the tip of each column has been."""
    if not view.trail:
        return {}
    parts, colours = last_units(lesson)
    tips = np.stack([run.progress.network.layers[-1].W.T for run in lesson.timeline.runs], axis=1)
    return {"trails": paths(tips, part=parts, line_color=colours)}
