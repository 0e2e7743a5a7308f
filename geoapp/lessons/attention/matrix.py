"""The attention matrix: a line of shares for each token that has something to answer."""

import numpy as np

from geoapp.plots import palette
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Boxes,
    Drawn,
    Extent,
    Labels,
    Pixels,
    Segments,
    drawing,
    resting,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed

from .head import READS, Head, head_of, token_names
from .lesson import AttentionLesson
from .planes import SHADES, ask_from, tints

MOST_NUMBERED = 8  # A longer sequence leaves no room for numbers in the cells.


def _unit(head: Head) -> float:
    """Return the room for a token's name, in cells. It grows as the cells get smaller."""
    return max(len(head.x) / 6, 1)


def extent(lesson: AttentionLesson, view: View) -> Extent:
    head = head_of(lesson)
    unit = _unit(head)
    return -1.6 * unit, len(head.x) + 2.1 * unit, -len(head.asking) - 0.08, 0.95 * unit


def answers(lesson: AttentionLesson) -> list[tuple[int, str, str]]:
    """Return each line that has a right answer, with the network's answer and that one."""
    head, task = head_of(lesson), lesson.problem
    wanted = task.solve(lesson.encode(lesson.probe)[None])[0, head.asking]
    said = head.chances[head.asking].argmax(axis=1)
    return [(k, task.answers[said[k]], task.answers[t]) for k, t in enumerate(wanted) if t >= 0]


@drawing(*READS, cells=Pixels(cmap=tints("d8")))
def cells(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw each share in the colour of the token that gets it. What is hidden is left blank."""
    head = head_of(lesson)
    depth = ((1.5 + (SHADES - 2) * head.alpha) * (head.s > -np.inf))[head.asking]
    lines, n = depth.shape
    levels = (SHADES * np.arange(n) + depth).astype(np.uint8)
    return {"cells": {"image": levels[None], "x": [0], "y": [-lines], "dw": [n], "dh": [lines]}}


@drawing(
    *READS,
    shares=Labels(text_color=palette.INK, text_font_size="11px"),
    answers=Labels(text_color=VARIES, text_font_size="13px", text_align="left"),
)
def numbers(lesson: AttentionLesson, view: View) -> Drawn:
    head, found = head_of(lesson), answers(lesson)
    n, alpha = len(head.x), head.alpha[head.asking]
    i, j = np.nonzero(alpha >= (0.045 if n <= MOST_NUMBERED else 2))
    return {
        "shares": {"x": j + 0.5, "y": -i - 0.5, "text": [f"{100 * a:.0f}" for a in alpha[i, j]]},
        "answers": {
            "x": [n * 1.05] * len(found),
            "y": [-k - 0.5 for k, _, _ in found],
            "text": [f"{said} ✓" if said == t else f"{said}, not {t}" for _, said, t in found],
            "text_color": [palette.POSITIVE if a == t else palette.MUTED for _, a, t in found],
        },
    }


@drawing(
    "probe", "query", "notation", "causal",
    gaps=Segments(line_color=palette.CARD, line_width=1.5),
    tokens=Labels(text_color=VARIES, text_font_size="14px", text_font_style="bold"),
    headings=Labels(text_color=palette.MUTED, text_font_size="12px", text_align=VARIES),
    side=Labels(text_color=palette.MUTED, text_font_size="12px", angle=90),
    chosen=Boxes(fill_alpha=0, line_color=palette.INK, line_width=2),
    rows=Boxes(drawn=False, tap=ask_from, tip="Follow the query of {name}", reach=0),
)  # fmt: skip
def frame(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw the tokens along two sides, and a box around the line whose query is followed."""
    head, names = head_of(lesson), token_names(lesson)
    n, unit, asking = len(head.x), _unit(head), head.asking.tolist()
    across, down, i = np.arange(n + 0.0), -np.arange(len(asking) + 0.0), asking.index(head.i)
    tokens, side = [*range(n), *asking], "queries" if asking[1:] else "query"
    return {
        "gaps": {
            "x0": np.append(across, 0 * down), "x1": np.append(across, 0 * down + n),
            "y0": np.append(0 * across, down), "y1": np.append(0 * across - len(down), down),
        },
        "tokens": {
            "x": np.append(across + 0.5, 0 * down - 0.5 * unit),
            "y": np.append(0 * across + 0.45 * unit, down - 0.5),
            "text": [names[k] for k in tokens], "text_color": [palette.UNITS[k] for k in tokens],
        },
        "headings": {
            "x": [-0.15 * unit, n * 1.05], "y": [0.45 * unit] * 2,
            "text": ["keys", "It says"], "text_align": ["right", "left"],
        },
        "side": {"x": [-1.25 * unit], "y": [-len(down) / 2], "text": [side]},
        "chosen": {"left": [0], "right": [n], "top": [-i], "bottom": [-i - 1]},
        "rows": {
            "left": 0 * down - 1, "right": 0 * down + n, "top": down, "bottom": down - 1,
            "part": [str(k + 1) for k in asking], "name": [names[k] for k in asking],
        },
    }  # fmt: skip


def describe(lesson: AttentionLesson, view: View) -> str:
    head, names = head_of(lesson), token_names(lesson)
    best = head.alpha.argmax(axis=1)
    looks = listed(f"place {i + 1} to place {best[i] + 1}" for i in head.asking)
    said = listed(f"{a} for {t}" for _, a, t in answers(lesson))
    return (
        f"The sequence is {' '.join(names[: len(best)])}. The largest shares go from {looks}. "
        f"The network says {said or 'nothing that can be checked'}."
    )


MATRIX = Picture(
    "attention",
    r"Shares $\alpha$, in %",
    (resting(cells, BLINK), resting(numbers), frame),
    extent,
    square=False,
    hint="Tap a line to follow that token’s query.",
    describe=describe,
)
