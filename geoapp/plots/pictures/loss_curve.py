"""The loss over the epochs."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    Areas,
    Dots,
    Drawn,
    Extent,
    Key,
    Paths,
    Segments,
    drawing,
    paths,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

TOPS = (1, 1.5, 2, 3, 4, 6, 8, 10)
NEGLIGIBLE = 1e-12  # A smaller loss is zero but for rounding, and no axis reaches down to it.
WIDE = 20  # Losses that differ by more than this factor get a logarithmic axis.
DECADES = (2, 3, 4, 6, 9, 12, 50)  # The powers of ten that such an axis may span.


def points(lesson: Lesson) -> Array:
    """Return the recorded curve, followed by the point that training has reached."""
    time = lesson.run.time if lesson.long_epochs else lesson.epoch
    now = [time, *(lesson.scores.get(name, 0) for name in lesson.curves)]
    rows = np.vstack([lesson.curve, *lesson.within_epochs, now])
    return rows[rows[:, 0].argsort(kind="stable")]


def _has_second(lesson: Lesson) -> bool:
    """Return whether the lesson records a second score, such as the test loss, beside the loss."""
    return len(lesson.curves) > 1 and lesson.curves[1] in lesson.scores


def others(lesson: Lesson, view: View) -> dict[str, Array]:
    """Return the other curves on show by name, each as rows of (epoch, loss, ...)."""
    curves = {}
    if lesson.ahead:
        curves["ahead"] = lesson.ahead.runs[-1].curve
    if "compare" in view.shown and view.pinned:
        curves["pinned"] = points(view.pinned)
    if (survey := view.survey_of(lesson)) and (k := survey.group_of(lesson)) is not None:
        curves["band"] = survey.bands[k]
    return curves


def loss_range(losses: Array, linear: bool = False) -> tuple[float, float]:
    """Return the bottom and top of an axis for these losses. A bottom above zero is logarithmic."""
    losses = np.minimum(losses[losses > NEGLIGIBLE], 1e30)
    if not losses.size:
        return 0, 1.04
    lowest, highest = losses.min(), losses.max()
    is_short = 1e-3 < highest < 1e4  # Beyond those, plain numbers are long.
    if is_short and (linear or highest < WIDE * lowest):
        return 0, 1.04 * shapes.round_up(highest, TOPS)
    power = shapes.round_up(highest, (1, 10))
    bottom = next(power / 10.0**n for n in DECADES if power / 10.0**n <= lowest)
    return 0.8 * max(bottom, NEGLIGIBLE), 1.25 * power


def _off_zero(losses: Array) -> Array:
    """Return the losses with each zero made tiny, since a logarithmic axis would leave a gap."""
    return np.where(losses == 0, 1e-30, losses)


def extent(lesson: Lesson, view: View) -> Extent:
    """Return the axes' ranges, which take a large step whenever a curve would leave them."""
    curves = [points(lesson), *others(lesson, view).values()]
    least = 1 if lesson.long_epochs else 10
    last = max(least, lesson.default_epochs / 10, *(curve[-1, 0] for curve in curves))
    losses = np.hstack([lesson.scores.get("floor", 0), *(curve[:, 1:].ravel() for curve in curves)])
    return (0, shapes.round_up(last), *loss_range(losses, lesson.linear_loss))


@drawing(
    "ahead",
    "shown",
    "pinned",
    "survey",
    "network",
    "curve",
    "scores",
    band=Areas(fill_color=palette.TWO, fill_alpha=0.2, line_color=None),
    median=Paths(line_color=palette.TWO, line_width=2),
    pinned=Paths(line_color=palette.CLASSES[2], line_width=2.5),
    pinned_second=Paths(line_color=palette.CLASSES[2], line_width=2, line_dash=[7, 3]),
    ahead=Paths(line_color=palette.MUTED, line_alpha=0.5, line_width=2),
    floor=Segments(line_color=palette.MUTED, line_width=1.5, line_dash=[2, 3]),
    now=Dots(size=7, fill_color=palette.INK, line_color=None),
)
def companions(lesson: Lesson, view: View) -> Drawn:
    curves = {name: _off_zero(curve) for name, curve in others(lesson, view).items()}
    drawn = {name: paths(curve[None, :, :2]) for name, curve in curves.items()}
    if "pinned" in curves and view.pinned and _has_second(view.pinned):
        drawn["pinned_second"] = paths(curves["pinned"][None, :, 0:3:2])
    if (band := curves.get("band")) is not None:  # Its columns: epoch, median, then the quantiles.
        drawn["median"] = drawn["band"]
        edges = [np.vstack([band[:, [0, k]], band[::-1, [0, k + 1]]]) for k in (2, 4)]
        drawn["band"] = paths(np.array(edges))
    _, right, bottom, _ = extent(lesson, view)
    now = points(lesson)[-1:]
    drawn["now"] = {"x": now[:, 0], "y": np.maximum(now[:, 1], bottom)}
    if floor := lesson.scores.get("floor"):
        drawn["floor"] = {"x0": [0], "x1": [right], "y0": [floor], "y1": [floor]}
    return drawn


@drawing(
    "curve",
    "scores",
    second=Paths(line_color=palette.ACCENT, line_width=2, line_dash=[7, 3]),
    loss=Paths(line_color=palette.INK, line_width=2, line_join="round"),
)
def losses(lesson: Lesson, view: View) -> Drawn:
    epochs, *series = points(lesson).T
    return {
        name: {"xs": epochs[None], "ys": _off_zero(values)[None]}
        for name, score, values in zip(("loss", "second"), lesson.curves, series, strict=False)
        if score in lesson.scores
    }


def rewind(lesson: Lesson, view: View, drag: Drag) -> None:
    lesson.rewind(drag.point[0])
    say_if_too_early(lesson, drag.point[0])


def say_if_too_early(lesson: Lesson, epoch: float) -> None:
    first = lesson.timeline.runs[0].progress.epoch
    if first and epoch < first - 0.5:
        raise InputError(
            f"This run was opened at epoch {first:,}. Its file or link held no earlier weights."
        )


def describe_losses(lesson: Lesson, view: View) -> str:
    first, last = points(lesson)[[0, -1]]
    sentences = [
        f"The {name.replace('_', ' ')} is {score_text(name, now)} at epoch {last[0]:,.0f}"
        + f", from {score_text(name, then)} at epoch {first[0]:,.0f}" * bool(last[0] > first[0])
        + "."
        for name, then, now in zip(lesson.curves, first[1:], last[1:], strict=True)
        if name in lesson.scores
    ]
    return " ".join(sentences) if len(lesson.data.X) else "There are no points to train on."


def loss_curve(title: str = "Loss", *legend: Key) -> Picture:
    return Picture(
        "loss",
        title,
        (resting(companions), resting(losses)),
        extent,
        axes=lambda lesson, view: ("epoch", ""),
        square=False,
        over_epochs=True,
        legend=legend,
        hint="Drag to rewind",
        drag=rewind,
        describe=describe_losses,
    )
