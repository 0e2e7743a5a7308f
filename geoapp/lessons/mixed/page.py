"""The cards of the mixed lesson, and their places."""

from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.cards import ARITHMETIC, COMPARE, EDITOR, HIDDEN_SPACE, MATRICES
from geoapp.shell.cards.brushes import paintable
from geoapp.shell.layout import USUAL_TABS, Layout, Tabs

from .pictures import CELLS, OUTPUT

TABS = Tabs(MATRICES, ARITHMETIC, HIDDEN_SPACE, COMPARE, spare=USUAL_TABS)
LAYOUT = Layout(
    "Mixed",
    "Rows, then columns",
    "Rows decide which side of each line a point is on. Columns carry it to its class.",
    part="Geometry",
    upper=(paintable(CELLS), OUTPUT, NETWORK),
    lower=(EDITOR, TABS, loss_curve(r"Loss: mean of $½\lVert f - t\rVert^2$")),
    settings=("dataset", "hidden", "learning_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy"},
)
