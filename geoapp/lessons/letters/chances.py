"""The next letter's chances as bars that can be dragged, beside the shares that were counted."""

import numpy as np

from geoapp.model.settings import read_whole
from geoapp.plots import palette
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import BLINK, Boxes, Dots, Drawn, Key, Labels, Segments, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.softmax import add_to_sum, has_softmax
from geoapp.plots.view import View

from .lesson import LetterLesson
from .tables import describe_chances, lanes

# A bar's height is the root of its chance, as a cell's shade is in the tables.
MARKED = np.array([0.01, 0.1, 0.25, 0.5, 1])
LEFT, LINE = -0.085, 0.15  # The room for the scale, and for one lane of letters.


def move_bar(lesson: LetterLesson, view: View, drag: Drag) -> None:
    """Give one letter the chance at the pointer. The others share what is left as they did."""
    k = read_whole(drag.part, "The letter", 0, len(lesson.alphabet) - 1)
    z, wanted = lesson.trace().Z[-1][0].astype(float), np.clip(drag.point[1], 0.02, 0.995) ** 2
    needed = np.logaddexp.reduce(np.delete(z, k)) + np.log(wanted / (1 - wanted))
    add_to_sum(lesson, k, needed - z[k], drag.gesture)


def _places(lesson: LetterLesson) -> tuple[np.ndarray, float]:
    """Return the middle of each bar, and half its width."""
    n = len(lesson.alphabet)
    return (np.arange(n) + 0.5) / n, 0.38 / n


@drawing(
    "data",
    levels=Segments(line_color=palette.RULE, line_width=1),
    scale=Labels(text_color=palette.MUTED, text_font_size="10px", text_align="right"),
    alphabet=Labels(text_color=palette.INK, text_font_size="12px"),
)
def scale(lesson: LetterLesson, view: View) -> Drawn:
    (x, _), y = _places(lesson), np.sqrt(MARKED)
    below = -LINE * (0.6 + np.arange(len(x)) % lanes(lesson))
    return {
        "levels": {"x0": 0 * y, "x1": 0 * y + 1, "y0": y, "y1": y},
        "scale": {"x": 0 * y - 0.008, "y": y, "text": [f"{each:.0%}" for each in MARKED]},
        "alphabet": {"x": x, "y": below, "text": list(lesson.class_names())},
    }


@drawing(
    "network", "probe",
    bars=Boxes(fill_color=palette.TWO, fill_alpha=0.55, line_color=None),
    tops=Dots(
        size=7, fill_color=palette.CARD, line_color=palette.TWO, line_width=1.5, reach=12,
        drag=move_bar, tip="{name}: {percent}%",
    ),
)  # fmt: skip
def bars(lesson: LetterLesson, view: View) -> Drawn:
    (x, half), p = _places(lesson), lesson.trace().A[-1][0]
    return {
        "bars": {"left": x - half, "right": x + half, "bottom": 0 * x, "top": np.sqrt(p)},
        "tops": {
            "x": x, "y": np.sqrt(p), "percent": 100 * p,
            "name": list(lesson.class_names()), "part": [str(k) for k in range(len(x))],
        },
    }  # fmt: skip


@drawing(
    "data", "probe",
    shares=Segments(line_color=palette.INK, line_width=2),
    after=Labels(
        text_color=palette.INK, text_font_size="14px", text_font_style="bold", text_align="right"
    ),
)  # fmt: skip
def counted(lesson: LetterLesson, view: View) -> Drawn:
    (x, half), data = _places(lesson), lesson.data
    followers = data.T[(lesson.last_letters == data.X).all(axis=1)]
    after: Drawn = {"after": {"x": [1], "y": [0.86], "text": [f"after “{lesson.last_text}”"]}}
    if not len(followers):
        return after
    y = np.sqrt(followers.mean(axis=0))
    return after | {"shares": {"x0": x - 1.2 * half, "x1": x + 1.2 * half, "y0": y, "y1": y}}


CHANCES = Picture(
    "chances",
    "Next letter",
    (scale, counted, resting(bars, BLINK)),
    lambda lesson, view: (LEFT, 1.005, -LINE * (lanes(lesson) + 0.15), 1.07),
    square=False,
    legend=(Key("square", "two", "the network: drag a ring"), Key("line", "ink", "counted")),
    describe=describe_chances,
    needs=has_softmax,
)
