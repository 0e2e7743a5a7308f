"""What the bowl's two curvatures allow: how fast the error shrinks, at every rate."""

import numpy as np

from geoapp.arrays import Array
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.reports import score_text
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    REST,
    VARIES,
    Boxes,
    Dots,
    Drawn,
    Extent,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
)
from geoapp.plots.palette import ACCENT, CARD, NEGATIVE
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.loss_curve import TOPS
from geoapp.plots.view import View
from geoapp.plots.wording import number
from geoapp.shell.card import Card
from geoapp.shell.hidden_controls import hidden_controls

from .lesson import DescentLesson
from .perceptron import MARGIN, MISTAKE_BOUND, RADIUS, tally
from .slopes import error_factor, stable_rate

TOP = 1.4
ROUNDING, VISIBLE = (
    1e-14,
    0.01,
)  # Errors that are lost in the last digits, and that show on the map.
COLOURS = [palette.TWO, palette.ONE]
NO_BOWL = {
    "neuron": "This loss has no bottom, only a slope that fades. Along the contours it does not "
    "curve at all, since the neuron feels only w + b.",
    "perceptron": "This loss is made of flat pieces, so it has no curvature. The margin limits "
    f"the rule instead: no input is longer than R = {RADIUS:.3f}, and the best boundary clears "
    f"them all by γ = {MARGIN:.3f}. From w = 0, it makes at most (R/γ)² = {MISTAKE_BOUND:.0f} "
    "mistakes, at any rate. From another start it may make more.",
}


def curvatures(lesson: DescentLesson) -> Array:
    assert lesson.bottom is not None
    return lesson.landscape.curvatures(lesson.bottom)[0]


def limit(lesson: DescentLesson) -> float:
    return stable_rate(float(curvatures(lesson)[1]), lesson.beta)


def extent(lesson: DescentLesson, view: View) -> Extent:
    return 0, shapes.round_up(1.25 * limit(lesson), TOPS), 0, TOP


def set_rate(lesson: DescentLesson, view: View, drag: Drag) -> None:
    if "learning_rate" not in hidden_controls(lesson, view):
        rate = np.clip(drag.point[0], 0.001, extent(lesson, view)[1])
        lesson.change(drag.gesture, learning_rate=float(f"{rate:.3g}"))


@drawing(
    "data", "learning_rate", "optimizer", "momentum",
    beyond=Boxes(fill_color=NEGATIVE, fill_alpha=0.13, line_color=None),
    factors=Paths(line_color=VARIES, line_width=2.5, line_join="round"),
    names=Labels(text_color=VARIES, text_font_size="12px", text_font_style="bold"),
    rate=Segments(line_color=ACCENT, line_width=1.5),
    slowest=Dots(size=12, fill_color=CARD, line_color=ACCENT, line_width=3, drag=set_rate),
)  # fmt: skip
def factors(lesson: DescentLesson, view: View) -> Drawn:
    both, edge, right = curvatures(lesson), limit(lesson), extent(lesson, view)[1]
    rates, rate = np.linspace(0, right, 241), min(lesson.learning_rate, 0.98 * right)
    slowest = min(error_factor(np.array(rate), both, lesson.beta).max(), 0.95 * TOP)
    spots = [
        [0.3 * edge, 1.13],
        [edge / 4, lesson.beta**0.5 / 2 + 0.14],
        [(edge + right) / 2, 0.14],
    ]
    beyond = "diverges" if lesson.problem == "line" else "unstable"  # A wave's loss is bounded.
    return {
        "beyond": {"left": [edge], "right": [right], "bottom": [0], "top": [TOP]},
        "factors": {
            "xs": np.array([rates, rates]),
            "ys": error_factor(rates, both[:, None], lesson.beta),
            "line_color": COLOURS,
        },
        "names": dots(
            np.array(spots), text=["gentle", "steep", beyond], text_color=[*COLOURS, NEGATIVE]
        ),
        "rate": {"x0": [rate], "x1": [rate], "y0": [0], "y1": [TOP]},
        "slowest": {"x": [rate], "y": [slowest]},
    }


def _growth(lesson: DescentLesson) -> str:
    """Say what a step does to the error and, past the limit, why nothing may seem to happen."""
    assert lesson.bottom is not None
    values, directions = lesson.landscape.curvatures(lesson.bottom)
    each = error_factor(np.array(lesson.learning_rate), values, lesson.beta)
    growth = f"multiplies the error by {each.max():.2f}"
    if lesson.problem == "wave":
        return f"Near the cross, a step {growth}."
    errors, grows = np.abs(directions @ (lesson.place - lesson.bottom)), each > 1
    if not grows.any() or errors[grows].max() >= VISIBLE:
        return f"Each step {growth}."
    if errors[grows].max() < ROUNDING:
        return (
            f"Each step {growth}, but on the valley’s very floor only rounding is left to "
            "multiply. Drag the start away."
        )
    steps = (np.log(VISIBLE / errors[grows].clip(ROUNDING)) / np.log(each[grows])).min()
    if steps < 5:
        return f"Each step {growth}."
    return f"Each step {growth}. The error is tiny, so it takes about {steps:,.0f} steps to show."


@readout("data", "network", SETTINGS, rest=REST)
def verdict(lesson: DescentLesson, view: View) -> Frame:
    if lesson.bottom is None:
        heading = "" if (count := lesson.mistakes()) is None else tally(count)
        return {"curvatures": heading, "stability": NO_BOWL[lesson.problem]}
    gentle, steep = curvatures(lesson)
    where = "Curvatures" if lesson.problem == "line" else "The deepest valley’s curvatures are"
    rule = f"{'(2 + 2β)' if lesson.beta else '2'} / {steep:.3g} = {limit(lesson):.3g}"
    rule = rule.replace(" ", "\N{NO-BREAK SPACE}")
    words = f"Stable below a rate of {rule}. {_growth(lesson)}"
    if lesson.optimizer == "adam":
        words = (
            "Adam has no rate beyond which it blows up: a step is seldom longer than the rate, "
            "however steep the slope."
        )
    elif lesson.has_small_batches:
        words = f"The whole batch is stable below a rate of {rule}. Small ones may diverge sooner."
    return {"curvatures": f"{where} {gentle:.3g} and {steep:.3g}", "stability": words}


def describe_factors(lesson: DescentLesson, view: View) -> str:
    gentle, steep = error_factor(np.array(lesson.learning_rate), curvatures(lesson), lesson.beta)
    return (
        f"At this learning rate, a step multiplies the error by {number(gentle)} in the gentle "
        f"direction and by {number(steep)} in the steep one. Descent is stable below a rate of "
        f"{score_text('rate', limit(lesson))}."
    )


FACTORS = Picture(
    "curvature",
    "The error’s factor per step",
    (factors,),
    extent,
    axes=lambda lesson, view: ("learning rate", ""),
    square=False,
    drag=set_rate,
    applies=lambda lesson, view: lesson.bottom is not None and lesson.optimizer != "adam",
    describe=describe_factors,
)
CURVATURE = Card("curvature", "Curvature", "./curvature", FACTORS, (verdict,))
