"""The attention matrix: a row of shares for each token's query, and the answer that it leads to."""

import numpy as np

from geoapp.arrays import Array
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
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed

from .head import READS, Head, head_of, token_names
from .lesson import AttentionLesson
from .planes import SHADES, ask_from, tints

MOST_NUMBERED = 8  # A longer sequence leaves no room for numbers in the cells.


def extent(lesson: AttentionLesson, view: View) -> Extent:
    n = len(head_of(lesson).x)
    unit = max(n / 6, 1)
    return -1.1 * unit, n + 2.9 * unit, -n - 0.08, 0.95 * unit


def answers(lesson: AttentionLesson) -> list[tuple[int, str, str]]:
    """Return each token that has a right answer, with the network's answer and that one."""
    head, task = head_of(lesson), lesson.problem
    wanted = task.solve(lesson.encode(lesson.probe)[None])[0]
    said = head.chances.argmax(axis=1)
    return [
        (i, task.answers[said[i]], task.answers[wanted[i]]) for i in head.asking if wanted[i] >= 0
    ]


def _used_shares(head: Head) -> Array:
    """Return α, without the rows of tokens that have nothing to answer."""
    return head.alpha * np.isin(np.arange(len(head.x)), head.asking)[:, None]


@drawing(*READS, cells=Pixels(cmap=tints("d8")))
def cells(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw each share in the colour of the token that gets it. What is hidden is left blank."""
    head = head_of(lesson)
    n, depth = len(head.x), (1.5 + (SHADES - 2) * _used_shares(head)) * (head.s > -np.inf)
    levels = (SHADES * np.arange(n) + depth).astype(np.uint8)
    return {"cells": {"image": levels[None], "x": [0], "y": [-n], "dw": [n], "dh": [n]}}


@drawing(
    *READS,
    shares=Labels(text_color=palette.INK, text_font_size="11px"),
    answers=Labels(text_color=VARIES, text_font_size="13px", text_align="left"),
)
def numbers(lesson: AttentionLesson, view: View) -> Drawn:
    head, found = head_of(lesson), answers(lesson)
    n = len(head.x)
    i, j = np.nonzero(_used_shares(head) >= (0.045 if n <= MOST_NUMBERED else 2))
    shares = [f"{100 * share:.0f}" for share in head.alpha[i, j]]
    return {
        "shares": {"x": j + 0.5, "y": -i - 0.5, "text": shares},
        "answers": {
            "x": [n * 1.05] * len(found),
            "y": [-float(k) - 0.5 for k, _, _ in found],
            "text": [f"{said} ✓" if said == t else f"{said}, not {t}" for _, said, t in found],
            "text_color": [palette.POSITIVE if a == t else palette.MUTED for _, a, t in found],
        },
    }


@drawing(
    "probe", "query", "notation", "causal",
    gaps=Segments(line_color=palette.CARD, line_width=1.5),
    tokens=Labels(text_color=VARIES, text_font_size="14px", text_font_style="bold"),
    heading=Labels(text_color=palette.MUTED, text_font_size="12px", text_align="left"),
    chosen=Boxes(fill_alpha=0, line_color=palette.INK, line_width=2),
    rows=Boxes(drawn=False, tap=ask_from, tip="Follow the query of {name}", reach=0),
)  # fmt: skip
def frame(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw the tokens along two sides, and a box around the row whose query is followed."""
    head = head_of(lesson)
    n, i, asking = len(head.x), head.i, head.asking + 0.0
    names, middles, out = token_names(lesson)[:n], np.arange(n) + 0.5, np.full(n, max(n / 12, 0.5))
    cuts = np.vstack([np.outer(np.arange(n), side) for side in ([1, 0], [0, -1])])
    return {
        "gaps": segments(cuts, cuts + np.repeat([[0, -n], [n, 0]], n, axis=0)),
        "tokens": {
            "x": np.append(middles, -out), "y": np.append(0.9 * out, -middles),
            "text": names * 2, "text_color": [*palette.UNITS[:n]] * 2,
        },
        "heading": {"x": [n * 1.05], "y": 0.9 * out[:1], "text": ["It says"]},
        "chosen": {"left": [0], "right": [n], "top": [-i], "bottom": [-i - 1]},
        "rows": {
            "left": 0 * asking - 1, "right": 0 * asking + n, "top": -asking, "bottom": -asking - 1,
            "part": [str(k + 1) for k in head.asking], "name": [names[k] for k in head.asking],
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
    hint="Tap a row to follow that token’s query.",
    describe=describe,
)
