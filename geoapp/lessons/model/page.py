"""The cards of the page for a model that was brought in, and their places."""

from geoapp.plots.marks import Key
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.cards import CODE, COMPARE, EDITOR, MATRICES
from geoapp.shell.layout import Layout, Tabs

LOSS = loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "test"))

LAYOUT = Layout(
    "Your model",
    "From PyTorch or scikit-learn",
    "Open a network that you trained in your own code, and edit any weight.",
    part="Your own",
    upper=(NETWORK,),
    lower=(EDITOR, Tabs(MATRICES, COMPARE, CODE), LOSS),
    menus={"Training": ("dataset", "optimizer", "learning_rate", "batch_size", "loss", "seed")},
    scores={
        "loss": "Loss",
        "test_loss": "Test loss",
        "accuracy": "Accuracy",
        "test_accuracy": "Test accuracy",
        "r2": "R²",
        "test_r2": "Test R²",
    },
)
