"""The cards of the matrix lesson, and their places."""

from dataclasses import replace

from geoapp.live.frames import Frame, readout
from geoapp.plots.marks import REST
from geoapp.plots.network import GLOW, NETWORK, WEIGHT_SIGNS
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import card_of
from geoapp.shell.cards import ARITHMETIC, EDITOR, HIDDEN_SPACE, MATRICES
from geoapp.shell.layout import USUAL_TABS, Layout, Tabs

from . import digits, maps
from .lesson import MatrixLesson
from .pictures import AFTER, BEFORE, DETERMINANT


@readout("network", rest=REST)
def measured(lesson: MatrixLesson, view: View) -> Frame:
    W = lesson.matrix
    eigenvalues, eigenvectors = digits.eigen(W)
    return {
        "formula": _formula(lesson),
        "is_straight": lesson.is_straight,
        "has_product": lesson.is_straight and lesson.second_layer,
        "product": W,
        "determinant": digits.determinant(W),
        "singular_values": ", ".join(digits.stretches(W, maps.singular_values(W))),
        "rank": maps.rank(W),
        "eigenvalues": eigenvalues,
        "eigenvectors": eigenvectors,
    }


@readout("show_rows")
def hint(lesson: MatrixLesson, view: View) -> Frame:
    words = "Each line is a row. Drag it, or its dot."
    return {"hint/before": (words if lesson.show_rows else "Drag x.") if view.live else ""}


def _formula(lesson: MatrixLesson) -> str:
    matrices, biases = lesson.notation.matrices, [f" + {b}" for b in lesson.notation.biases]
    bend = "" if lesson.is_straight else lesson.network.architecture.activations[0].label
    formula = f"{matrices[0]}x{''.join(biases[:1])}"
    if bend or lesson.second_layer:
        formula = f"{bend}({formula})"
    if lesson.second_layer:
        formula = f"{matrices[1]} {formula}{''.join(biases[1:])}"
    return f"y = {formula}"


DIAGRAM = replace(NETWORK, legend=(*WEIGHT_SIGNS, GLOW))
WEIGHTS = replace(MATRICES, template="./weights", readouts=(*MATRICES.readouts, measured))

LAYOUT = Layout(
    "Matrix",
    "What a layer does to the plane",
    "Four numbers turn, stretch, shear, flip or flatten the plane. Drag them, or let them learn.",
    part="Geometry",
    upper=(AFTER, card_of(BEFORE, readouts=(hint,)), DIAGRAM, DETERMINANT),
    lower=(EDITOR, Tabs(WEIGHTS, ARITHMETIC, spare=USUAL_TABS.without(HIDDEN_SPACE)), loss_curve()),
    settings=("blend", "overlay", "bias", "activation", "second_layer", "hold_first", "target"),
)
