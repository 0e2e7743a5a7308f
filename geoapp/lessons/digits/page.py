"""The cards of the digits lesson, and their places."""

from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.marks import Key
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, GRADIENTS, MATRICES, OWN_DATA, SEEDS
from geoapp.shell.cards.images.mistakes import MISTAKES
from geoapp.shell.cards.images.pad import PAD
from geoapp.shell.cards.images.push import PUSH
from geoapp.shell.cards.images.weight_brushes import with_weight_brushes
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.layout import Layout, Tabs

from . import rows
from .hidden_space import HIDDEN_IMAGES, has_hidden_layer, how_seen
from .products import PRODUCTS


@readout("selection", "notation")
def row_captions(lesson: Lesson, view: View) -> Frame:
    cells = ", or a unit’s cell to see its row" if rows.has_cells(lesson.sizes) else ", or paint"
    hint = f"Tap a pixel to edit it{cells}."
    return {"title/plane": rows.title(lesson), "hint/plane": hint * view.live}


@readout("notation")
def space_caption(lesson: Lesson, view: View) -> Frame:
    return {"caption/hidden_space": how_seen(lesson) if has_hidden_layer(lesson) else ""}


TABS = Tabs(
    SOFTMAX, MISTAKES, PUSH, card_of(HIDDEN_IMAGES, readouts=(space_caption,)), MATRICES,
    spare=Tabs(GRADIENTS, SEEDS, COMPARE, CODE),
)  # fmt: skip
LOSS = loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "validation"))

LAYOUT = Layout(
    "Digits",
    "A row is a template",
    "Each row becomes an image to compare with. Train one in seconds, and draw for it.",
    part="Images",
    upper=(with_weight_brushes(rows.TEMPLATES, row_captions), PAD, PRODUCTS),
    lower=(EDITOR, TABS, LOSS),
    settings=("hidden", "examples", "dropout", "shift", "scramble"),
    scores={
        "loss": "Loss",
        "accuracy": "Accuracy",
        "validation_accuracy": "Validation",
        "test_accuracy": "Test accuracy",
    },
    menus={
        "Training": (
            "activation",
            "optimizer",
            "learning_rate",
            "batch_size",
            "seed",
            "stop_epoch",
        ),
        "Your images": OWN_DATA,
    },
)
