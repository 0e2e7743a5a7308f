"""The cards of the descent lesson, and their places."""

from dataclasses import replace

import numpy as np

from geoapp.arrays import Array
from geoapp.live.frames import Frame, readout
from geoapp.model.reports import score_text
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots import shapes
from geoapp.plots.marks import REST, VARIES, Drawn, Extent, Paths, drawing, resting
from geoapp.plots.network import NETWORK
from geoapp.plots.pictures.loss_curve import TOPS, loss_curve
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.cards import ARITHMETIC, COMPARE, EDITOR, HIDDEN_SPACE, MATRICES
from geoapp.shell.cards.bar import restart
from geoapp.shell.layout import USUAL_TABS, Button, Layout, Tabs
from geoapp.shell.page import Page

from .curvature import CURVATURE
from .landscape import LANDSCAPE
from .lesson import DescentLesson
from .model import MODEL
from .nudge import NUDGING
from .perceptron import tally
from .relief import RELIEF
from .terrain import RACERS, TRAIL, catching_up, have_diverged, race

HANDLES = {
    "line": "Drag the ring for b, the diamond for w.",
    "neuron": "Drag the ring for b, the diamond for w.",
    "perceptron": "Mistakes are ringed. Drag the tip of w.",
    "wave": "The ring slides it, the diamond stretches it.",
}


@readout(*TRAIL, rest=REST)
def model_words(lesson: DescentLesson, view: View) -> Frame:
    """Report the model's hint, or the count of mistakes instead, as there is room for one line."""
    if count := lesson.mistakes():
        return {"caption/model": tally(count), "hint/model": ""}
    return {"caption/model": "", "hint/model": HANDLES[lesson.problem] * view.live}


def _standings(lesson: DescentLesson, view: View) -> str:
    trails = race(lesson, view)
    losses = lesson.landscape.height(trails[:, -1]).tolist()
    each = (
        f"{OPTIMIZERS[name].label.split()[0]} {'diverged' if is_out else score_text('loss', loss)}"
        for name, loss, is_out in zip(RACERS, losses, have_diverged(lesson), strict=True)
    )
    return f"Step {trails.shape[1] - 1}: {', '.join(each)}."


@readout(*TRAIL, "findings", rest=REST)
def landscape_words(lesson: DescentLesson, view: View) -> Frame:
    across, up = lesson.landscape.gradient(lesson.place)
    slope = f" ∇L = ({across:z.3f}, {up:z.3f}).".replace("-", "−")
    caption = "Blue is low." + slope * lesson.arrows
    if lesson.race:
        caption = _standings(lesson, view)
    elif (lesson.task.in_view(lesson.place) != lesson.place).any():
        caption = "The weights are beyond the edge."
    elif lesson.problem == "perceptron":
        caption = "A line is a point, wrong on its grey side."
    elif lesson.has_small_batches and lesson.arrows:
        caption = "Each pale arrow is one batch’s −∇L."
    hint = "Drag to start anew." * (view.live and not lesson.race)
    return {"caption/plane": caption, "hint/plane": hint}


def _race_curves(lesson: DescentLesson, view: View) -> tuple[Array, Array]:
    """Return the epoch at each step of the race, and each racer's loss there."""
    losses = lesson.landscape.height(race(lesson, view))
    return lesson.timeline.runs[0].time + np.arange(losses.shape[1]) / len(lesson.batches()), losses


@drawing(*TRAIL, "findings", race=Paths(line_color=VARIES, line_width=2, line_join="round"))
def racers(lesson: DescentLesson, view: View) -> Drawn:
    if not lesson.race:
        return {}
    epochs, losses = _race_curves(lesson, view)
    xs = np.broadcast_to(epochs, losses.shape)
    return {"race": {"xs": xs, "ys": losses, "line_color": list(RACERS.values())}}


def loss_extent(lesson: DescentLesson, view: View) -> Extent:
    """Return the loss curve's ranges, which fit the other racers once this run has diverged."""
    if lesson.race and lesson.status == "diverged":
        epochs, losses = _race_curves(lesson, view)
        if len(others := losses[~have_diverged(lesson)]):
            top = shapes.round_up(max(others.max(axis=1).min(), 1e-6), TOPS)
            return 0, shapes.round_up(epochs[-1], TOPS), 0, 1.04 * top
    return LOSS.extent(lesson, view)


@action("update", trains=True)
def update(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, DescentLesson)
    page.lesson.take_update()


LOSS = loss_curve()
SPARE = USUAL_TABS.without(HIDDEN_SPACE)

LAYOUT = Layout(
    "Descent",
    "The way down",
    "A model with two numbers, so that all of its loss can be seen, and each step across it.",
    part="Learning",
    upper=(
        card_of(LANDSCAPE, readouts=(landscape_words,)),
        card_of(MODEL, readouts=(model_words,)),
        RELIEF,
        replace(NETWORK, legend=(), hint="Tap to edit."),
    ),
    lower=(
        EDITOR,
        Tabs(CURVATURE, NUDGING, MATRICES, ARITHMETIC, COMPARE, spare=SPARE),
        replace(
            LOSS, drawings=(*LOSS.drawings, resting(racers)), extent=loss_extent,
            studies=(catching_up,),
        ),
    ),
    settings=(
        "problem", "placement", "loss", "learning_rate", "optimizer", "momentum", "batch_size",
        "race",
    ),
    scores={"loss": "Loss", "floor": "Lowest", "output": "Output", "accuracy": "Accuracy"},
    menus={"More": ("look_ahead", "arrows", "seed")},
    buttons=(
        Button("One update", update, "One batch's step, or the perceptron's next mistake"),
        Button("Same start", restart, "Reset, but to the weights that this run began with"),
    ),
)  # fmt: skip
