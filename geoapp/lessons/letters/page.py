"""The cards of the letters lesson, and their places."""

from typing import Any

from geoapp.errors import InputError, quote
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.plots.marks import Extent, Key
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images.pixels import hovered_pixel
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, GRADIENTS, MATRICES, OWN_DATA, SEEDS
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.cards.writer import WRITER
from geoapp.shell.layout import Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from . import counts, embedding, tables
from .chances import CHANCES
from .lesson import LetterLesson

MODELS: dict[str, dict[str, Any]] = {
    "One matrix": {"context": 1, "dimensions": 0, "hidden": ()},
    "A plane": {"context": 1, "dimensions": 2, "hidden": ()},
    "A context": {"context": 3, "dimensions": 8, "hidden": (64,)},
}


def extent(lesson: LetterLesson, view: View) -> Extent:
    if not lesson.dimensions:
        return tables.framed(lesson, 0.05)
    size = embedding.reach(lesson, view)
    return -size, size, -size, size


def describe(lesson: LetterLesson, view: View) -> str:
    where = f"{embedding.describe_letters(lesson, view)} " if lesson.dimensions else ""
    return where + tables.describe_chances(lesson, view)


MAIN = Picture(
    "plane",
    "What comes next",
    (
        *tables.only(lambda lesson: not lesson.dimensions, *tables.MATRIX),
        *tables.only(lambda lesson: lesson.dimensions, *embedding.PLANE),
    ),
    extent,
    captioned=True,
    describe=describe,
)


@readout(SETTINGS, "exercise", "probe")
def headings(lesson: LetterLesson, view: View) -> Frame:
    if lesson.is_one_matrix:
        hint = "The softmax of each column of W. Tap a cell for its weight."
    elif lesson.dimensions > 2:
        hint = f"These are 2 of each letter’s {lesson.dimensions} numbers. Drag a letter."
    elif lesson.dimensions:
        hint = "Drag a letter into another region. Vowels are gold."
    else:
        hint = "Deeper is likelier. Tap a column to pick it."
    if lesson.context > 1:
        hint += f" Here it follows “{lesson.last_text[:-1]}”."
    chosen = {name: each.items() <= lesson.settings.items() for name, each in MODELS.items()}
    offered = view.live and not view.exercise
    return {
        "title/plane": "Embedding" if lesson.dimensions else "Its chances",
        "aspect/plane": "embedding" if lesson.dimensions else "table",
        "hint/plane": hint * view.live,
        "tools/plane": render("./models", lesson=lesson, chosen=chosen) if offered else "",
    }


@readout("hovered", "data", "network", "probe", rest=0.2)
def cell_captions(lesson: LetterLesson, view: View) -> Frame:
    """Say what the cell under the pointer holds, in the caption of the smaller table."""
    names, table = lesson.class_names(), counts.pair_counts(lesson.data)
    shape = (1, *table.shape)
    cell = hovered_pixel(view, "counted", shape) or hovered_pixel(view, "chances", shape)
    if not cell:
        return {
            "caption/counts": "Each count’s share of its column. • ends a word.",
            "caption/product": "The rows of W then give the chances. • ends a word.",
        }
    _, row, column = cell
    caption = (
        f"{names[column]} → {names[row]}: {table[row, column]:,} of {table[:, column].sum():,}, or "
        f"{counts.shares(table)[row, column]:.1%}. Network: "
        f"{lesson.table_of(lesson.network)[row, column]:.1%}."
    )
    return {"caption/counts": caption, "caption/product": caption}


@action("context", "dimensions", "hidden")
def use_model(page: Page, message: Message) -> None:
    if (name := str(message.get("value"))) not in MODELS:
        raise InputError(f"There is no model {quote(name)}.")
    page.lesson.change(**MODELS[name])


TABS = Tabs(card_of(CHANCES), SOFTMAX, MATRICES, spare=Tabs(GRADIENTS, SEEDS, COMPARE, CODE))
LOSS = loss_curve(
    "Loss, in nats a letter",
    Key("line", "ink", "training"),
    Key("dashed", "accent", "test"),
    Key("dotted", "muted", "floor"),
)

LAYOUT = Layout(
    "Letters",
    "A one-hot input picks a column",
    "Predict the next letter of a name. Watch the vowels find each other, and drag one away.",
    part="Language",
    upper=(
        card_of(MAIN, readouts=(headings,), actions=(use_model,)),
        card_of(tables.COUNTS, readouts=(cell_captions,)),
        card_of(tables.PRODUCT, readouts=(cell_captions,)),
        WRITER,
    ),
    lower=(EDITOR, TABS, LOSS),
    settings=("context", "dimensions", "hidden", "train_fraction"),
    scores={"loss": "Loss", "test_loss": "Test loss", "floor": "Floor"},
    menus={
        "Your words": OWN_DATA,
        "Training": ("optimizer", "learning_rate", "batch_size", "seed", "stop_epoch"),
        "Writing": ("beginning", "temperature"),
    },
)
