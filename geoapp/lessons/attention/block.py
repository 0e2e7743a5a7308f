"""A transformer block at work on one token: its numbers go down a path, and layers add to them."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.editing.parts import array_part
from geoapp.nn.layers.tokens import by_token
from geoapp.plots import palette
from geoapp.plots.gestures import select
from geoapp.plots.marks import VARIES, Boxes, Dots, Drawn, Labels, Paths, drawing, paths, resting
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed

from .head import READS, head_of, token_names
from .lesson import HIDDEN, WIDTH, AttentionLesson

# The picture is 2 wide, and its lines are 1 apart. The first is at the height 0.
PATH, BRANCH, HALF = 0.5, 1.5, 0.44  # Where the two columns stand, and half their width.
FORKS = np.array([-1.0, -4.0])  # The heights at which a branch leaves the path.
LIKELIEST = 3


class Station(NamedTuple):
    label: str
    layer: int  # The one that a tap opens, counted from 1 among those that have weights.
    x: float
    y: float


def on_the_path(lesson: AttentionLesson) -> Array:
    """Return the token's numbers before the heads, after them, and after the hidden layer."""
    head, A = head_of(lesson), lesson.trace().A
    norms = head.layer - 1 + np.array([0, 3, 6])  # Each branch has three layers with weights.
    return np.array([by_token(A[k].T, lesson.problem.length)[:, head.i] for k in norms])


def _stations(lesson: AttentionLesson) -> list[Station]:
    head, last = head_of(lesson), len(lesson.layers)
    token, has_next = token_names(lesson)[head.i], head.layer + 7 < last
    is_first = head.layer == 2 + lesson.positions
    source = f"Embed “{token}”" + f", add place {head.i + 1}" * lesson.positions
    return [
        Station(source if is_first else f"“{token}”, after block 1", 1, PATH, 0),
        Station(f"Normalise, {counted(lesson.heads, 'head')}", head.layer + 1, BRANCH, -2),
        Station(f"Normalise, {HIDDEN} hidden units", head.layer + 4, BRANCH, -5),
        Station(
            "Block 2, and the last matrix" if has_next else "Normalise, last matrix", last, PATH, -8
        ),
    ]


def _first_weight(lesson: AttentionLesson, layer: int) -> str:
    name = next(iter(lesson.architecture.weighted[layer - 1].shapes))
    return str(array_part(layer, name, [0, 0]))


@drawing(
    "probe", "query", "head", "notation", "heads",
    path=Paths(line_color=palette.ACCENT, line_width=3),
    branches=Paths(line_color=palette.MUTED, line_width=1.2, line_join="round"),
    joins=Dots(size=19, fill_color=palette.CARD, line_color=palette.ACCENT, line_width=2),
    pluses=Dots(marker="cross", size=11, line_color=palette.ACCENT, line_width=2),
    stations=Boxes(
        fill_color=palette.CARD, line_color=palette.MUTED, border_radius=6, reach=0, tap=select,
        tip="Tap to edit these weights.",
    ),
    station_names=Labels(text_color=palette.INK, text_font_size="12px"),
)  # fmt: skip
def wiring(lesson: AttentionLesson, view: View) -> Drawn:
    stations = _stations(lesson)
    x, y = np.array([(station.x, station.y) for station in stations]).T
    loop = np.array([(PATH, 0), (BRANCH, 0), (BRANCH, -2), (PATH, -2)])
    joins = {"x": [PATH] * 2, "y": FORKS - 2}
    return {
        "path": paths(np.array([[(PATH, 0), (PATH, -8.65)]])),
        "branches": paths(np.array([loop + np.array([0, fork]) for fork in FORKS])),
        "joins": joins,
        "pluses": joins,
        "stations": {
            "left": x - HALF, "right": x + HALF, "bottom": y - 0.36, "top": y + 0.36,
            "part": [_first_weight(lesson, station.layer) for station in stations],
        },
        "station_names": {"x": x, "y": y, "text": [station.label for station in stations]},
    }  # fmt: skip


def likeliest(lesson: AttentionLesson) -> list[str]:
    chances = head_of(lesson).chances[head_of(lesson).i]
    best = (-chances).argsort(kind="stable")[:LIKELIEST]
    return [f"{lesson.problem.answers[k]} {chances[k]:.0%}" for k in best]


@drawing(
    *READS,
    grounds=Boxes(fill_color=palette.CARD, line_color=palette.RULE),
    cells=Boxes(fill_color=VARIES, fill_alpha=VARIES, line_color=palette.CARD, line_width=0.5),
    guesses=Labels(
        text_color=palette.INK, text_font_size="13px", text_font_style="bold", text_align="left"
    ),
)  # fmt: skip
def numbers(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw the numbers on the path, and those that each branch adds, all to one scale."""
    path = on_the_path(lesson)
    values = np.vstack([path, np.diff(path, axis=0)]).ravel()
    x, y = np.repeat([PATH, BRANCH], [3, 2]), np.array([*FORKS, -7, *FORKS - 2])
    edges = x[:, None] + np.linspace(-HALF, HALF, WIDTH + 1)
    bottom, top, guesses = y - 0.22, y + 0.22, "   ".join(["It says:", *likeliest(lesson)])
    return {
        "grounds": {"left": x - HALF, "right": x + HALF, "bottom": bottom, "top": top},
        "cells": {
            "left": edges[:, :-1].ravel(), "right": edges[:, 1:].ravel(),
            "bottom": bottom.repeat(WIDTH), "top": top.repeat(WIDTH),
            "fill_color": np.where(values < 0, palette.NEGATIVE, palette.POSITIVE),
            "fill_alpha": np.sqrt(abs(values) / (abs(values).max() or 1)),
        },
        "guesses": {"x": [PATH - HALF], "y": [-9], "text": [guesses]},
    }  # fmt: skip


def describe(lesson: AttentionLesson, view: View) -> str:
    path = on_the_path(lesson)
    start, heads, hidden = np.linalg.norm([path[0], *np.diff(path, axis=0)], axis=1)
    return (
        f"The token enters as a vector of length {start:.2f}. The heads add one of {heads:.2f}, "
        f"and the hidden layer one of {hidden:.2f}. The chances are {listed(likeliest(lesson))}."
    )


BLOCK = Picture(
    "block",
    "Block",
    (wiring, resting(numbers)),
    lambda lesson, view: (0, 2, -9.5, 0.5),
    square=False,
    hint=f"A strip is one token’s {WIDTH} numbers, or what is added to them.",
    describe=describe,
    needs=lambda lesson: bool(lesson.settings["blocks"]),
    applies=lambda lesson, view: bool(lesson.blocks),
)
