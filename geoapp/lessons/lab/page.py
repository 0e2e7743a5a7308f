"""The lab's cards, and their places."""

from dataclasses import replace

from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.shell.card import Card, card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, GRADIENTS, HIDDEN_SPACE, MATRICES, SEEDS
from geoapp.shell.cards.bar import restart
from geoapp.shell.cards.brushes import paintable
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.layout import USUAL_TABS, Button, Layout, Tabs

from . import diagram, pictures, readouts, results
from .tables import form

DIAGRAM = card_of(diagram.DIAGRAM, readouts=(readouts.diagram_captions, readouts.diagram_controls))
PLANE = paintable(pictures.PLANE, readouts.plane_captions)
PLANE = replace(PLANE, actions=(*PLANE.actions, readouts.plot))
WEIGHTS = replace(MATRICES, template="./weights", readouts=(*MATRICES.readouts, results.confusion))
TABS = Tabs(
    WEIGHTS, results.RESULTS, HIDDEN_SPACE, GRADIENTS, SEEDS, COMPARE, CODE,
    spare=Tabs(*USUAL_TABS.cards, SOFTMAX),
)  # fmt: skip
LOSS = card_of(loss_curve("Loss", *readouts.LOSS_KEYS), readouts=(readouts.loss_captions,))

LAYOUT = Layout(
    "Lab",
    "Build your own",
    "Deep networks, many classes and your own tables. Playground's links open here too.",
    part="Learning",
    upper=(PLANE, DIAGRAM),
    lower=(EDITOR, TABS, LOSS),
    settings=("dataset", "activation", "learning_rate", "seed"),
    scores={
        "loss": "Loss",
        "validation_loss": "Validation loss",
        "test_loss": "Test loss",
        "penalty": "Penalty",
        "accuracy": "Accuracy",
        "validation_accuracy": "Validation accuracy",
        "test_accuracy": "Test accuracy",
        "baseline_accuracy": "Baseline",
        "test_r2": "Test R²",
        "test_error": "Test error",
        "baseline_error": "Baseline",
    },
    menus={
        "Points": (
            "problem", "classes", "noise", "train_fraction", "validation_fraction", "split", "gaps",
            "standardize", "scale_target", "data_seed", "show_test", "discretize",
        ),
        "Training": (
            "batch_size", "regularization", "regularization_rate", "dropout", "optimizer",
            "schedule", "schedule_period", "loss", "init", "shuffle", "stop_epoch",
        ),
        "Your table": replace(form.TABLE, readouts=(form.preview,)),
        "Playground link": Card("playground", template="./playground"),
    },
    buttons=(Button("Same start", restart, "Reset, but to the weights that this run began with"),),
)  # fmt: skip
