"""The cards of the page for a model that was brought in, and their places."""

from collections.abc import Callable
from dataclasses import replace

from geoapp.errors import counted
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.nn.losses import SQUARED
from geoapp.plots.marks import Key
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Card, card_of
from geoapp.shell.cards import ARITHMETIC, CODE, COMPARE, EDITOR, GRADIENTS, HIDDEN_SPACE, MATRICES
from geoapp.shell.cards.images.mistakes import EXAMPLES, MISTAKES
from geoapp.shell.cards.images.pad import PAD
from geoapp.shell.cards.images.weight_brushes import with_weight_brushes
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.layout import Layout, Tabs

from .lesson import ModelLesson
from .pictures import main, pad, passage

MOST_CLASSES = 20  # In a confusion matrix.
BRING_ONE = (
    "This one is built in. For yours, run geoapp.from_model(model, X, y).save("
    '"mine.json"), and open that file.'
)


def needing(card: Card, test: Callable[[ModelLesson], bool]) -> Card:
    return replace(card, needs=lambda lesson: isinstance(lesson, ModelLesson) and test(lesson))


def has_images(lesson: Lesson) -> bool:
    return isinstance(lesson, ModelLesson) and lesson.main_picture == "images"


def fits_a_diagram(lesson: ModelLesson) -> bool:
    """Return whether each unit and name has room in a diagram of the network."""
    (inputs, *hidden, outputs), sizes = lesson.notation.units, lesson.sizes
    has_room = len(hidden) <= 4 and max(sizes) <= 12
    return lesson.architecture.is_perceptron and has_room and max(map(len, inputs + outputs)) <= 4


@readout("data", "notation", "exercise")
def statement(lesson: ModelLesson, view: View) -> Frame:
    n, n_test = len(lesson.data.X), len(lesson.data.test.X)
    summary = (
        f"{counted(lesson.architecture.n_weights, 'weight')} in "
        f"{counted(len(lesson.layers), 'layer')}. {n:,} training "
        f"{f'and {n_test:,} test ' * bool(n_test)}{lesson.noun}."
    )
    is_own = lesson.examples or view.exercise
    return {"statement": " ".join([summary, *lesson.notes()]) if is_own else BRING_ONE}


@readout(SETTINGS, "data")
def loss_title(lesson: ModelLesson, view: View) -> Frame:
    """Name the loss, which need not be the one that the student's own loop printed."""
    is_squared = lesson.shown_loss() is SQUARED
    return {"title/loss": f"Loss: {'½ Σ (y − t)²' if is_squared else 'cross-entropy'}"}


TABS = Tabs(
    needing(
        replace(MISTAKES, picture=replace(EXAMPLES, applies=lambda lesson, _: has_images(lesson))),
        lambda lesson: 0 < len(lesson.class_names()) <= MOST_CLASSES,
    ),
    card_of(pad.IN_AND_OUT),
    MATRICES,
    SOFTMAX,
    needing(HIDDEN_SPACE, lambda lesson: max(lesson.sizes) <= 256 and not has_images(lesson)),
    COMPARE,
    CODE,
    spare=Tabs(needing(ARITHMETIC, fits_a_diagram), GRADIENTS),
)
LOSS = loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "test"))

LAYOUT = Layout(
    "Your model",
    "Open your own",
    "See a network from PyTorch or scikit-learn, rewind its training, and edit any weight.",
    part="Your own",
    upper=(
        with_weight_brushes(main.PLANE, main.words, statement, offered=has_images),
        needing(card_of(NETWORK), fits_a_diagram),
        needing(
            card_of(passage.LAYERS, readouts=(passage.words,), brings=("editor",)),
            lambda lesson: not fits_a_diagram(lesson),
        ),
        replace(PAD, picture=pad.PAD, readouts=(*PAD.readouts, pad.preparation), needs=has_images),
    ),
    lower=(EDITOR, TABS, card_of(LOSS, readouts=(loss_title,))),
    settings=("dataset",),
    menus={"Training here": ("optimizer", "learning_rate", "batch_size", "loss", "seed")},
    scores={
        "loss": "Loss",
        "accuracy": "Accuracy",
        "test_accuracy": "Test accuracy",
        "r2": "R²",
        "test_r2": "Test R²",
    },
)
