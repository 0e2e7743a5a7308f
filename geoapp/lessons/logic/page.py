"""The cards of the logic lesson, and their places."""

import numpy as np

from geoapp.analysis import separability
from geoapp.analysis.naming import unit_names
from geoapp.analysis.separability import Inseparable, verdict
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.plots import gestures
from geoapp.plots.marks import REST
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, as_action, card_of
from geoapp.shell.cards import ARITHMETIC, EDITOR, HIDDEN_SPACE, MATRICES, SEEDS
from geoapp.shell.layout import USUAL_TABS, Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from .lesson import LogicLesson
from .pictures import CUBE, SQUARE


@readout("data", "notation")
def truth_table(lesson: LogicLesson, view: View) -> Frame:
    return {name: render(f"./{name}", lesson=lesson) for name in ("truth_table", "toggles")}


@readout("network", "data", "probe", rest=REST)
def verdicts(lesson: LogicLesson, view: View) -> Frame:
    X, outputs = lesson.data.X, lesson.network(lesson.data.X)[:, 0]
    wrong = (outputs > 0.5) != (lesson.data.T[:, 0] > 0.5)
    prediction = float(lesson.trace().A[-1][0, 0])
    rows = np.flatnonzero((lesson.probe == X).all(axis=1))  # None, between the corners.
    tested = np.zeros(len(X), dtype=np.uint8)
    tested[rows] = 1
    return {
        "outputs": lesson.shown(outputs),
        "wrong": wrong.astype(np.uint8),
        "tested": tested,
        "toggled": lesson.probe.round(),
        "n_wrong": f"{wrong.sum()} of {len(X)} wrong" if wrong.any() else "all right",
        "prediction": "?" if np.isnan(prediction) else f"{prediction:.2f} → {prediction > 0.5:d}",
        "answer": lesson.table.outputs[rows[0]] if len(rows) else "none",
        "verdict": "open" if not len(rows) else "wrong" if wrong[rows[0]] else "right",
    }


@readout("network", "data", SETTINGS, rest=0.2)
def why(lesson: LogicLesson, view: View) -> Frame:
    found, rows = verdict(lesson.table), lesson.train_points.astype(int).tolist()
    named = [(part, lesson.notation.name(part), name) for part, name in unit_names(lesson)]
    return {
        "why": render(
            "./proof",
            found=found,
            impossible=isinstance(found, Inseparable),
            lesson=lesson,
            rows=rows,
        ),
        "learned": render("./learned", lesson=lesson, named=named, sizes=lesson.sizes),
    }


@readout("data", "shown")
def proof(lesson: LogicLesson, view: View) -> Frame:
    """Mark, in the truth table, the four rows that no single unit can tell apart."""
    marked = np.zeros(len(lesson.train_points), np.uint8)
    if "why" in view.shown and isinstance(found := verdict(lesson.table), Inseparable):
        marked[[*found.true_rows, *found.false_rows]] = 1
    return {"proof": marked}


@action()
def apply_weights(page: Page, message: Message) -> None:
    separability.apply_weights(page.lesson)


TRUTH = Card(
    "truth",
    "Test it",
    "./truth",
    readouts=(truth_table, verdicts, proof),
    actions=(as_action(gestures.test),),
    recorded=lambda lesson: [("test", row) for row in range(len(lesson.train_points))],
)
WHY = Card("why", "Why?", "./why", readouts=(why,), actions=(apply_weights,), needs_python=True)
PLANE = card_of(SQUARE, brings=(CUBE.name,))  # With three inputs, the cube takes its place.

LAYOUT = Layout(
    "Logic",
    "Learning a boolean function",
    "Type an expression and watch a network learn it. AND takes one line; XOR takes two.",
    part="Learning",
    upper=(PLANE, CUBE, TRUTH, NETWORK),
    lower=(
        EDITOR,
        Tabs(MATRICES, WHY, ARITHMETIC, HIDDEN_SPACE, SEEDS, spare=USUAL_TABS),
        loss_curve("Loss: mean of $(t - o)^2$"),
    ),
    settings=("expression", "hidden", "learning_rate", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy"},
)
