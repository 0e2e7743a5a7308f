"""The cards of the autoencoder lesson, and their places."""

from dataclasses import replace

from geoapp.live.frames import Frame, readout
from geoapp.model.settings import read_whole
from geoapp.plots.marks import BLINK, Extent, Key, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.cards import CODE, COMPARE, EDITOR, MATRICES, OWN_DATA, SEEDS
from geoapp.shell.cards.images.weight_brushes import with_weight_brushes
from geoapp.shell.layout import Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from . import codes, columns, superposition
from .lesson import AutoencoderLesson


def extent(lesson: AutoencoderLesson, view: View) -> Extent:
    return codes.layout(lesson)[1] if lesson.has_images else superposition.SQUARE


def describe(lesson: AutoencoderLesson, view: View) -> str:
    words = codes.describe_codes if lesson.has_images else superposition.describe_columns
    return words(lesson, view)


PLANE = Picture(
    "plane",
    "The plane of codes",
    (resting(codes.scatter, BLINK), codes.bubble, codes.point, superposition.columns),
    extent,
    axes=lambda lesson, view: ("c₁", "c₂" * (lesson.code_width > 1)),
    drag=codes.move_code,
    upper=("backing", "drawn", "code"),
    captioned=True,
    describe=describe,
)


@readout("notation")
def plane_words(lesson: AutoencoderLesson, view: View) -> Frame:
    caption, hint = "Arrows are columns, and dots are codes.", "Drag a tip."
    if lesson.has_images:
        caption, hint = "Images at their codes.", "Drag the ring, or tap an image."
    if lesson.code_width > 2:
        caption = f"The first 2 of {lesson.code} numbers."
    return {"caption/plane": caption, "hint/plane": hint * view.live}


@readout("notation")
def adding_slider(lesson: AutoencoderLesson, view: View) -> Frame:
    return {"over/sum": render("./adding", lesson=lesson) if view.live else ""}


@readout("notation", "stage")
def columns_added(lesson: AutoencoderLesson, view: View) -> Frame:
    return {"added": columns.added(lesson, view)}


@action()
def add_columns(page: Page, message: Message) -> None:
    most = page.lesson.sizes[-2]
    count = read_whole(message.get("value"), "The number of columns", 0, most)
    page.view.stage = 0 if count == most else count + 1


SUM = with_weight_brushes(columns.SUM, adding_slider, columns_added, actions=(add_columns,))
TABS = Tabs(
    replace(with_weight_brushes(columns.ROWS), title="Rows"),
    replace(with_weight_brushes(columns.COLUMNS), title="Columns"),
    replace(card_of(codes.MAP), title="Map"),
    MATRICES,
    SEEDS,
    COMPARE,
    spare=Tabs(CODE),
)
LAYOUT = Layout(
    "Autoencoder",
    "A column is a picture",
    "Rows squeeze a digit into two numbers. Columns, each a picture, add up to draw it again.",
    part="Images",
    upper=(card_of(PLANE, readouts=(plane_words,)), codes.IN_AND_OUT, SUM, superposition.OVERLAPS),
    lower=(
        EDITOR,
        TABS,
        loss_curve("Loss: mean squared error", Key("dotted", "muted", "floor, with no bends")),
    ),
    settings=("dataset", "code", "hidden", "activation", "noise", "presence"),
    scores={"loss": "Loss", "floor": "Floor"},
    menus={
        "Your images": OWN_DATA,
        "Training": ("examples", "optimizer", "learning_rate", "batch_size", "seed", "stop_epoch"),
    },
)
