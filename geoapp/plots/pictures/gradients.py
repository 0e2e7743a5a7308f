"""The gradient's size in each layer, on a scale of powers of ten."""

import numpy as np

from geoapp.analysis.slopes import gradient_sizes
from geoapp.arrays import Array
from geoapp.model.lesson import Lesson
from geoapp.model.reports import power_of_ten, score_text
from geoapp.plots import palette
from geoapp.plots.marks import Dots, Drawn, Key, Labels, Paths, Segments, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed

LEFT, RIGHT, BOTTOM, TOP = 0.16, 0.97, 0.16, 0.92  # Of the plot, in a picture of size 1.


def _decades(sizes: Array) -> Array:
    """Return the exponents of the grid's lines, which are far apart so that they seldom move."""
    exponents = np.log10(np.append(sizes[sizes > 0], [1e-4, 1]))
    step = 2 * int(np.ceil(np.ptp(exponents) / 8))
    return step * np.arange(np.floor(exponents.min() / step), np.ceil(exponents.max() / step) + 1)


@drawing(
    "network",
    "scores",
    grid=Segments(line_color=palette.RULE, line_width=1),
    powers=Labels(text_color=palette.MUTED, text_font_size="12px", text_align="right"),
    layers=Labels(text_color=palette.INK, text_font_size="13px"),
    at_first=Paths(line_color=palette.MUTED, line_width=1.5, line_dash=[4, 3]),
    first_sizes=Dots(size=7, fill_color=palette.CARD, line_color=palette.MUTED),
    now=Paths(line_color=palette.ACCENT, line_width=2.5, line_join="round"),
    sizes=Dots(size=10, fill_color=palette.ACCENT, line_color=palette.CARD, tip="{name}", reach=12),
    zeros=Labels(text_color=palette.ACCENT, text_font_size="12px", y_offset=13),
)
def profile(lesson: Lesson, view: View) -> Drawn:
    """Draw the gradient's size in each layer, now and at the start.

    A gradient of exactly 0 has no place on a logarithmic scale, so it lies at the bottom, with a
    label.
    """
    networks = lesson.timeline.runs[0].progress.network, lesson.network
    both = np.array([gradient_sizes(lesson, network) for network in networks])
    decades, names = _decades(both), lesson.notation.matrices

    def height(exponents: Array) -> Array:
        return np.interp(exponents, decades[[0, -1]], [BOTTOM, TOP])

    x = LEFT + (RIGHT - LEFT) * (np.arange(len(names)) + 0.5) / len(names)
    first, now = height(np.log10(np.maximum(both, 10.0 ** decades[0])))
    lines, edge, is_zero = height(decades), np.ones(len(decades)), both[1] == 0
    tips = [f"{name}: {size:.2g}" for name, size in zip(names, both[1], strict=True)]
    powers = [power_of_ten(int(exponent)) for exponent in decades]
    return {
        "grid": {"x0": LEFT * edge, "x1": RIGHT * edge, "y0": lines, "y1": lines},
        "powers": {"x": (LEFT - 0.02) * edge, "y": lines, "text": powers},
        "layers": {"x": x, "y": np.full(len(x), BOTTOM / 3), "text": names},
        "at_first": {"xs": x[None], "ys": first[None]},
        "first_sizes": {"x": x, "y": first},
        "now": {"xs": x[None], "ys": now[None]},
        "sizes": {"x": x, "y": now, "name": tips},
        "zeros": {"x": x[is_zero], "y": now[is_zero], "text": ["0"] * int(is_zero.sum())},
    }


def describe_profile(lesson: Lesson, view: View) -> str:
    networks = lesson.network, lesson.timeline.runs[0].progress.network
    now, first = ([score_text("size", s) for s in gradient_sizes(lesson, n)] for n in networks)
    layers = zip(lesson.notation.matrices, now, first, strict=True)
    sizes = listed(f"{size} in {name} ({before} at the start)" for name, size, before in layers)
    return f"The gradient’s size is {sizes}."


GRADIENTS = Picture(
    "gradients",
    "Gradient in each layer",
    (resting(profile),),
    lambda lesson, view: (0, 1, 0, 1),
    square=False,
    legend=(Key("line", "accent", "now"), Key("dashed", "muted", "at the start")),
    describe=describe_profile,
)
