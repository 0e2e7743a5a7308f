"""The cards of the depth lesson, and their places."""

from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.card import card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, MATRICES, SEEDS
from geoapp.shell.layout import Layout, Tabs

from .answer import ANSWER
from .clouds import CLOUDS
from .inside import INSIDE
from .profile import PROFILE

LAYOUT = Layout(
    "Depth",
    "Why deep is hard",
    "Watch a signal vanish or explode in up to 50 layers, and mend it with two switches.",
    part="Learning",
    upper=(PROFILE, CLOUDS, ANSWER),
    lower=(EDITOR, Tabs(card_of(INSIDE), SEEDS, spare=Tabs(MATRICES, COMPARE, CODE)), loss_curve()),
    settings=("depth", "gain", "activation", "normalization", "residual"),
    scores={"loss": "Loss", "accuracy": "Accuracy"},
)
