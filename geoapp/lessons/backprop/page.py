"""The cards of the backprop lesson, and their places."""

from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.cards import ARITHMETIC, CODE, EDITOR, GRADIENTS, MATRICES, SURFACE
from geoapp.shell.layout import Layout, Tabs

from .pictures import DIAGRAM

LAYOUT = Layout(
    "Backprop",
    "One step, digit by digit",
    "A network small enough to check by hand: every sum, δ and update of one training step.",
    part="Learning",
    upper=(DIAGRAM, Tabs(ARITHMETIC, SURFACE, GRADIENTS, CODE)),
    lower=(EDITOR, MATRICES, loss_curve(r"Error: $E = \sum ½(t - o)^2$")),
    settings=("learning_rate", "train_biases"),
    scores={"loss": "Error $E$"},
    menus={},
)
