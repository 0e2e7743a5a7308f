"""The cards of the rows lesson, and their places."""

from geoapp.plots.marks import Key
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.cards import ARITHMETIC, COMPARE, EDITOR, MATRICES, SEEDS
from geoapp.shell.layout import USUAL_TABS, Layout, Tabs

from .pictures import BEST, LEARNED, RIDGES

LOSS = loss_curve(
    r"Loss: mean of $½(f - t)^2$",
    Key("line", "ink", "training"),
    Key("dashed", "accent", "expected"),
    Key("dotted", "muted", "floor, at $f^*$"),
)

LAYOUT = Layout(
    "Rows",
    "A sum of soft half-planes",
    "Each row of a matrix draws a line and votes for one side. Enough votes outline any shape.",
    part="Geometry",
    upper=(LEARNED, NETWORK, BEST, RIDGES),
    lower=(EDITOR, Tabs(MATRICES, ARITHMETIC, SEEDS, COMPARE, spare=USUAL_TABS), LOSS),
    settings=("dataset", "hidden", "learning_rate", "regularization_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "expected_loss": "Expected", "floor": "Floor", "accuracy": "Accuracy"},
    # With no penalty, the outline grows spurs around stray points, however low the rate.
    opens_with={"learning_rate": 0.15, "regularization_rate": 0.2},
)
