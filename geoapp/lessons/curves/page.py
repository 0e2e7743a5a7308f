"""The cards of the curves lesson, and their places."""

from geoapp.live.frames import Frame, readout
from geoapp.plots.marks import Key
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.cards import COMPARE, EDITOR, HIDDEN_SPACE, MATRICES
from geoapp.shell.layout import USUAL_TABS, Button, Layout, Tabs
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from .fit import FIT, PEN, has_pen
from .lesson import CurveLesson
from .stages import FOLDS, SUM
from .studies import BY_WIDTH, SAMPLES

DRAGGING = "Drag a ring to slide a unit, and its diamond to tilt or raise it."
DRAWING = "Drag across the picture to draw the target. Press Draw again to stop."


@readout("brush", "data", "exercise")
def tools(lesson: CurveLesson, view: View) -> Frame:
    is_free, pen = view.live and not lesson.rules, has_pen(lesson, view)
    hint = DRAWING if pen else DRAGGING + " Points move too." * is_free
    return {
        "hint/plane": hint if view.live else "",
        "caption/plane": "",
        "tool/plane": "paint" if pen else "probe",
        "tools/plane": render("./tools", lesson=lesson, pen=pen) if is_free else "",
    }


@action()
def pen(page: Page, message: Message) -> None:
    page.view.brush = "probe" if page.view.brush == PEN else PEN


@action()
def wipe(page: Page, message: Message) -> None:
    page.lesson.change(paint=None)


@action("solve", trains=True)
def solve(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, CurveLesson)
    page.lesson.solve()


@action("bumps", trains=True)
def bumps(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, CurveLesson)
    page.lesson.build_from_bumps()


PLANE = card_of(FIT, readouts=(tools,), actions=(pen, wipe))
TABS = Tabs(
    MATRICES, card_of(SAMPLES), card_of(BY_WIDTH), COMPARE, spare=USUAL_TABS.without(HIDDEN_SPACE)
)
LOSS = loss_curve(
    r"Loss: mean of $½(f - t)^2$",
    Key("line", "ink", "training"),
    Key("dashed", "accent", "test"),
    Key("dotted", "muted", "noise"),
)

LAYOUT = Layout(
    "Curves",
    "One input, one output",
    "Each unit is a ramp or a step. Add up enough of them, and they draw any curve.",
    part="Geometry",
    upper=(PLANE, SUM, FOLDS, NETWORK),
    lower=(EDITOR, TABS, LOSS),
    settings=("dataset", "hidden", "activation", "points", "noise", "init"),
    scores={"loss": "Loss", "test_loss": "Test loss"},
    buttons=(
        Button(
            "Solve the last layer", solve, "Keep the hidden units, and jump to the best v and c"
        ),
        Button("Build bumps", bumps, "Pair steps into bumps, each as high as the target"),
    ),
)
