"""The cards of the columns lesson, and their places."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from geoapp.arrays import Array
from geoapp.live.frames import Frame, readout
from geoapp.plots.network import GLOW, NETWORK, WEIGHT_SIGNS
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, card_of
from geoapp.shell.cards import ARITHMETIC, EDITOR, HIDDEN_SPACE, MATRICES, SURFACE
from geoapp.shell.cards.weights import numbers
from geoapp.shell.layout import USUAL_TABS, Button, Layout, Tabs
from geoapp.shell.page import Page

from .lesson import ColumnLesson
from .pictures import OUTPUT
from .space import SPACE


def _is_flat(W: Array, thickness: float = 1e-9) -> bool:
    largest, smallest = np.linalg.svd(W, compute_uv=False)
    return bool(smallest <= thickness * largest)


@readout("network")
def rank(lesson: ColumnLesson, view: View) -> Frame:
    W = lesson.layers[0].W
    if _is_flat(W):
        return {
            "rank": "Rank 1: the columns span a line." if W.any() else "Rank 0: only the origin."
        }
    if _is_flat(W, 0.05):
        return {"rank": "Rank 2, barely: the columns nearly line up."}
    if any(_is_flat(np.array(pair)) for pair in combinations(W.T, 2)):
        return {"rank": "Rank 2: only two columns share a line."}
    return {"rank": "Rank 2: the columns span the plane."}


@action("solve", trains=True)
def solve(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, ColumnLesson)
    page.lesson.solve()


DIAGRAM = replace(NETWORK, legend=(*WEIGHT_SIGNS, GLOW))  # It has no biases.
INPUTS = Card("inputs", "Pick $x$", "./inputs", readouts=(rank, numbers))
POINTS = card_of(
    SPACE, recorded=lambda lesson: [("test", k) for k in range(len(lesson.train_points))]
)

TABS = Tabs(MATRICES, ARITHMETIC, SURFACE, spare=USUAL_TABS.without(HIDDEN_SPACE))
LAYOUT = Layout(
    "Columns",
    "Vectors that add",
    "Each column is where one input goes. The output is their multiples, laid head to tail.",
    part="Geometry",
    upper=(OUTPUT, INPUTS, POINTS, DIAGRAM),
    lower=(EDITOR, TABS, loss_curve("Loss: $L/n$")),
    settings=("learning_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy", "distance": "Gap to $TX^+$"},
    buttons=(Button("Solve exactly", solve, "Jump to W = TX⁺"),),
)
