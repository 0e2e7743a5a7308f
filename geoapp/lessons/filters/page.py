"""The cards of the filters lesson, and their places."""

from collections.abc import Callable

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.live.frames import Frame, readout
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.plots.marks import REST, Key
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, GRADIENTS, MATRICES, OWN_DATA, SEEDS
from geoapp.shell.cards.images.mistakes import MISTAKES
from geoapp.shell.cards.images.pad import PAD
from geoapp.shell.cards.images.push import PUSH
from geoapp.shell.cards.images.weight_brushes import with_weight_brushes
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.layout import Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from .band import MATRIX
from .bank import ACROSS, BANK, TEMPLATES, shown_filters
from .rival import RIVAL
from .sliding import SLIDING
from .stages import focus_of, offsets, stages

# Each takes how far down and right of the kernel's middle its entries are.
PRESETS: dict[str, Callable[[Array, Array], Array]] = {
    "Left edges": lambda down, right: np.sign(right),
    "Top edges": lambda down, right: np.sign(down),
    "Slanted edges": lambda down, right: np.sign(down + right),
    "Blur": lambda down, right: np.full(down.shape, 1 / down.size),
    "Blank": lambda down, right: np.zeros(down.shape),
}


@readout("notation", "selection")
def kernel_boxes(lesson: Lesson, view: View) -> Frame:
    boxes = render("./boxes", lesson=lesson, focus=focus_of(lesson), presets=PRESETS)
    return {"kernel_boxes": boxes}


@readout("network", "selection", rest=REST)
def kernel_numbers(lesson: Lesson, view: View) -> Frame:
    return {"kernel_numbers": focus_of(lesson).weights(lesson).ravel().astype(float).round(2)}


@action()
def preset(page: Page, message: Message) -> None:
    if (name := str(message.get("value"))) not in PRESETS or page.lesson.rules:
        raise InputError(f"There is no ready-made kernel {quote(name)} here.")
    network, focus = page.lesson.network.copy(), focus_of(page.lesson)
    W, b = network.layers[focus.stage.layer - 1]
    kernel = focus.kernel(W)
    kernel[...], b[focus.filter] = PRESETS[name](*offsets(kernel)), 0
    page.lesson.change(layers=network.layers)


@readout("notation", "selection")
def bank_tools(lesson: Lesson, view: View) -> Frame:
    """Report the buttons that turn to another layer, or to the next filters of a large one."""
    focus, every = focus_of(lesson), stages(lesson.architecture)
    buttons = [
        (f"Layer {each.layer}", Part(each.layer, 0, None, "b"), each == focus.stage)
        for each in every * (len(every) > 1)
    ]
    if (count := focus.stage.kind.filters) > ACROSS:
        following = shown_filters(focus).stop % count
        buttons.append(("More", Part(focus.stage.layer, following, None, "b"), False))
    return {"tools/filters": render("./layers", lesson=lesson, buttons=buttons)}


KERNEL = Card(
    "typed",
    "Kernel",
    "./kernel",
    readouts=(kernel_boxes, kernel_numbers),
    actions=(preset,),
    needs_python=True,
)
TABS = Tabs(
    card_of(MATRIX, brings=("editor",)), KERNEL, card_of(RIVAL),
    with_weight_brushes(TEMPLATES), MISTAKES,
    spare=Tabs(MATRICES, SOFTMAX, PUSH, GRADIENTS, SEEDS, COMPARE, CODE),
)  # fmt: skip
LOSS = loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "validation"))

LAYOUT = Layout(
    "Filters",
    "One row, slid along",
    "A few weights ask the same question at every place in an image.",
    part="Images",
    upper=(with_weight_brushes(SLIDING), card_of(BANK, readouts=(bank_tools,)), PAD),
    lower=(EDITOR, TABS, LOSS),
    settings=("filters", "kernel", "stride", "padding", "pool", "shift", "scramble"),
    scores={"weights": "Weights", "loss": "Loss", "test_accuracy": "Test accuracy"},
    menus={
        "Training": ("examples", "optimizer", "learning_rate", "batch_size", "seed", "stop_epoch"),
        "Your images": OWN_DATA,
    },
)
