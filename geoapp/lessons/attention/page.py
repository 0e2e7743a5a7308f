"""The cards of the attention lesson, and their places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, cast

import numpy as np

from geoapp.live.frames import Frame, readout
from geoapp.model.editing.parts import array_part
from geoapp.model.lesson import Lesson
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.kind import LayerKind
from geoapp.plots import palette
from geoapp.plots.marks import REST, Key
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.plots.wording import number
from geoapp.shell.card import Card, Message, action, card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, MATRICES, SEEDS
from geoapp.shell.cards.weights import shown_layers
from geoapp.shell.cards.writer import WRITER
from geoapp.shell.layout import Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from .block import BLOCK
from .head import READS, head_of, token_names
from .keys import KEYS
from .lesson import AttentionLesson
from .matrix import MATRIX
from .values import VALUES


@readout("notation", "heads", "blocks")
def tools(lesson: AttentionLesson, view: View) -> Frame:
    return {"tools/attention": render("./sequence", lesson=lesson) if view.live else ""}


@readout("probe", "notation", "head")
def typed(lesson: AttentionLesson, view: View) -> Frame:
    last_head = lesson.heads * max(lesson.blocks, 1)
    return {"sequence": lesson.sequence, "head": min(lesson.head, last_head)}


@action()
def type_sequence(page: Page, message: Message) -> None:
    cast(AttentionLesson, page.lesson).sequence = str(message.get("value", ""))


@readout(*READS, rest=REST)
def arithmetic(lesson: AttentionLesson, view: View) -> Frame:
    head = head_of(lesson)
    table = render(
        "./sums",
        lesson=lesson,
        head=head,
        names=token_names(lesson),
        colours=palette.UNITS,
        answer=head.chances[head.i].argmax(),
        number=lambda value: number(lesson.shown(np.array(value)).item()),
    )
    return {"sums": table}


def _steps(layers: Sequence[LayerKind], numbers: Iterator[int]) -> Iterator[dict[str, Any]]:
    """Yield each layer's label, with its first weight if it has any. A block holds its own."""
    for layer in layers:
        if layer.inside:
            yield {"inside": list(_steps(layer.inside, numbers))}
        elif isinstance(layer, Bend):
            yield {"label": layer.function.label}
        elif layer.shapes:
            name, shape = next(iter(layer.shapes.items()))
            label = type(getattr(layer, "layer", layer)).__name__.removeprefix("Layer")
            yield {"label": label, "part": array_part(next(numbers), name, [0] * len(shape))}


@readout("notation", "selection")
def outline(lesson: AttentionLesson, view: View) -> Frame:
    """Report the network's layers in order, as buttons that open their weights."""
    if not view.live or len(shown_layers(lesson, view)) > 1:
        return {"outline": ""}
    steps, chosen = _steps(lesson.architecture.chain, count(1)), shown_layers(lesson, view)[0]
    return {"outline": render("./outline", lesson=lesson, steps=steps, chosen=chosen)}


def writes(lesson: Lesson) -> bool:
    return bool(lesson.settings["task"] == "names")


ATTENTION = card_of(MATRIX, readouts=(tools, typed), actions=(type_sequence,))
SUMS = Card("sums", "Arithmetic", "./arithmetic", readouts=(arithmetic,))
LAYERS = replace(MATRICES, template="./weights", readouts=(*MATRICES.readouts, outline))
# The names that it writes take the place of the values, which move to a tab.
VALUES_TAB = Card("values", "Values", "./values", replace(VALUES, name="values"), needs=writes)

LAYOUT = Layout(
    "Attention",
    "Keys ask, values add",
    "Each token brings its own row, a key that asks, and its own column, a value to add.",
    part="Language",
    upper=(
        KEYS,
        replace(VALUES, needs=lambda lesson: not writes(lesson)),
        replace(WRITER, needs=writes),
        ATTENTION,
    ),
    lower=(
        EDITOR,
        Tabs(SUMS, card_of(BLOCK), VALUES_TAB, LAYERS, spare=Tabs(SEEDS, COMPARE, CODE)),
        loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "test")),
    ),
    settings=("task", "positions", "causal", "scaled", "dimensions", "heads", "blocks"),
    scores={"loss": "Loss", "test_loss": "Test loss", "test_accuracy": "Test accuracy"},
)
