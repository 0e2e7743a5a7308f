"""What other samples would have given: their fits together, and the test loss at each width."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.reports import score_text
from geoapp.model.settings import read_whole
from geoapp.plots import palette
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Key,
    Labels,
    Paths,
    Segments,
    drawing,
)
from geoapp.plots.picture import Picture
from geoapp.plots.study import study
from geoapp.plots.view import View
from geoapp.plots.wording import number

from . import fitting
from .fit import OVER_CURVES, SIDE, TARGET, TOP, near
from .lesson import MAX_WIDTH, CurveLesson
from .targets import GRID

DRAWN_FITS = 30
WIDTHS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, MAX_WIDTH)
DECADES = (-3, 3)  # Of the loss. What lies beyond is drawn at the edge.
SMALL: dict[str, Any] = {"text_color": palette.MUTED, "text_font_size": "11px"}


@study("network", "data")
def fresh_fits(lesson: CurveLesson, view: View) -> Iterator[fitting.Refits]:
    yield fitting.spread(lesson.network, lesson.source, lesson.data_seed)


@drawing(
    "findings",
    "data",
    target=Paths(line_width=7, **TARGET),
    bias=Areas(fill_color=palette.NEGATIVE, fill_alpha=0.35, line_color=None),
    fits=Paths(line_color=palette.TWO, line_alpha=0.3),
    mean=Paths(line_color=palette.INK, line_width=2),
    figures=Labels(text_color=VARIES, text_font_style="bold", **OVER_CURVES),
)
def fan(lesson: CurveLesson, view: View) -> Drawn:
    if (found := fresh_fits.found(lesson, view)) is None:
        return {}
    target, mean = lesson.source.target(GRID), near(found.fits.mean(axis=0))
    fits = near(found.fits[:DRAWN_FITS, ::2])
    figures = {"bias²": found.bias_squared, "variance": found.variance}
    return {
        "target": {"xs": GRID[None], "ys": target[None]},
        "bias": {"xs": np.r_[GRID, GRID[::-1]][None], "ys": np.r_[target, mean[::-1]][None]},
        "fits": {"xs": np.broadcast_to(GRID[::2], fits.shape), "ys": fits},
        "mean": {"xs": GRID[None], "ys": mean[None]},
        "figures": {
            "x": [-0.55, 0.55],
            "y": [1.5, 1.5],
            "text": [f"{name} = {score_text(name, value)}" for name, value in figures.items()],
            "text_color": [palette.NEGATIVE, palette.TWO],
        },
    }


def describe_fan(lesson: CurveLesson, view: View) -> str:
    if (found := fresh_fits.found(lesson, view)) is None:
        return "The fits are being worked out."
    return (
        f"The fits to {len(found.fits)} fresh samples have a squared bias of "
        f"{score_text('bias', found.bias_squared)} and a variance of "
        f"{score_text('variance', found.variance)}. They differ most at "
        f"x = {number(GRID[found.fits.var(axis=0).argmax()])}."
    )


SAMPLES = Picture(
    "samples",
    "Samples",
    (fan,),
    lambda lesson, view: (-SIDE, SIDE, -TOP, TOP),
    axes=lambda lesson, view: ("x", ""),
    square=False,
    legend=(
        Key("thick", "one", "target"),
        Key("thin", "two", "one sample's fit"),
        Key("line", "ink", "mean fit"),
    ),
    hint=f"The last layer, solved again for {fitting.SAMPLES} fresh samples.",
    studies=(fresh_fits,),
    describe=describe_fan,
)


class WidthSweep(NamedTuple):
    points: int
    rows: Array  # Of width, and the median training and test loss.


def widths_for(points: int) -> list[int]:
    """Return the widths to try.

    They are closest around the peak, where the last layer has one weight for each point.
    """
    around = (points + k for k in (-3, -2, -1, 0, 2))
    return sorted({*WIDTHS, *(width for width in around if 1 <= width <= MAX_WIDTH)})


@study("data", "activation")
def sweep(lesson: CurveLesson, view: View) -> Iterator[WidthSweep | None]:
    source, activation, seed, rows = lesson.source, lesson.activation, lesson.data_seed, []
    for width in widths_for(source.points):
        losses = []
        for each in fitting.trials(source, activation, width, seed):
            losses.append(each)
            yield None
        rows.append((width, *np.median(losses, axis=0)))
        yield WidthSweep(source.points, np.array(rows))


def open_width(lesson: CurveLesson, view: View, width: str) -> None:
    """Open a fit like the median that was tapped. Near the peak, seeds differ a millionfold."""
    lesson.check_training()
    gesture, seed, units = object(), lesson.seed, read_whole(width, "The width", 1, MAX_WIDTH)
    found = sweep.found(lesson, view)
    medians = {row[0]: row[2] for row in found.rows.tolist()} if found else {}
    if units in medians and not (lesson.rules and "seed" in lesson.rules.locked):
        source, median = lesson.source, medians[units]
        seed = fitting.typical_seed(source, lesson.data, lesson.activation, units, median)
    lesson.change(gesture, hidden=units, seed=seed)
    lesson.solve(gesture)


def _height(loss: Array) -> Array:
    return np.log10(np.maximum(loss, 1e-30)).clip(*DECADES)


@drawing(
    "notation",
    "activation",
    advice=Labels(text_align="left", **SMALL),
    rules=Segments(line_color=palette.RULE),
    now=Segments(line_color=palette.INK, line_width=10, line_alpha=0.08),
    decades=Labels(text_align="right", x_offset=-4, **SMALL),
    widths=Labels(y_offset=12, **SMALL),
)
def scales(lesson: CurveLesson, view: View) -> Drawn:
    """Draw the axes of width and of loss, which are both logarithmic."""
    (low, high), doublings, now = DECADES, np.arange(7.0), np.log2(lesson.hidden[-1:])
    levels = np.arange(low, high + 1.0, 2)
    left, right = np.full(len(levels), -0.1), np.full(len(levels), 6.1)
    return {
        "advice": {"x": [0], "y": [2], "text": ["Try tanh for a tall peak." * lesson.is_piecewise]},
        "rules": {"x0": left, "x1": right, "y0": levels, "y1": levels},
        "now": {"x0": now, "x1": now, "y0": [low], "y1": [high]},
        "decades": {"x": left, "y": levels, "text": [f"{10**level:g}" for level in levels]},
        "widths": {
            "x": doublings,
            "y": np.full(7, float(low)),
            "text": ["1 unit", *(f"{2**k:g}" for k in doublings[1:])],
        },
    }


@drawing(
    "findings",
    threshold=Segments(line_color=palette.MUTED, line_dash=[2, 3], line_width=1.5),
    note=Labels(y_offset=-9, **SMALL),
    training=Paths(line_color=palette.INK, line_width=2, line_join="round"),
    test=Paths(line_color=palette.ACCENT, line_width=2, line_dash=[7, 3]),
    medians=Dots(
        size=8, fill_color=palette.ACCENT, line_color=palette.CARD, tap=open_width,
        tip="width {part}\ntest loss {test}\ntraining loss {training}",
    ),
)  # fmt: skip
def descents(lesson: CurveLesson, view: View) -> Drawn:
    if (found := sweep.found(lesson, view)) is None:
        return {}
    widths, training, test = found.rows.T
    x, peak = np.log2(widths), [np.log2(found.points - 1)]
    drawn: Drawn = {
        "training": {"xs": x[None], "ys": _height(training)[None]},
        "test": {"xs": x[None], "ys": _height(test)[None]},
        "medians": {
            "x": x,
            "y": _height(test),
            "part": [f"{width:g}" for width in widths],
            "test": [score_text("loss", loss) for loss in test],
            "training": [score_text("loss", loss) for loss in training],
        },
    }
    if found.points - 1 <= MAX_WIDTH:
        drawn["threshold"] = {"x0": peak, "x1": peak, "y0": DECADES[:1], "y1": DECADES[1:]}
        drawn["note"] = {
            "x": np.clip(peak, 1, 4.8),
            "y": DECADES[1:],
            "text": ["one weight for each point"],
        }
    return drawn


def describe_descents(lesson: CurveLesson, view: View) -> str:
    if (found := sweep.found(lesson, view)) is None:
        return "The fits are being worked out."
    widths, training, test = found.rows.T
    low, high = (
        f"{score_text('loss', test[k])} at width {widths[k]:g}"
        for k in (test.argmin(), test.argmax())
    )
    return (
        f"Up to width {widths[-1]:g}, the median test loss runs from {low} to {high}. "
        f"The training loss goes from {score_text('loss', training[0])} to "
        f"{score_text('loss', training[-1])}."
    )


BY_WIDTH = Picture(
    "widths",
    "By width",
    (scales, descents),
    lambda lesson, view: (-0.8, 6.25, DECADES[0] - 0.9, DECADES[1] + 0.8),
    square=False,
    legend=(Key("line", "ink", "training loss"), Key("dashed", "accent", "test loss")),
    hint=f"Medians of {fitting.SAMPLES} solved samples. Tap a width for a typical fit.",
    studies=(sweep,),
    describe=describe_descents,
)
