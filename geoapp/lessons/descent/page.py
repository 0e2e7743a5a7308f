"""The cards of the descent lesson, and their places."""

from dataclasses import replace

import numpy as np

from geoapp.live.frames import Frame, readout
from geoapp.model.reports import score_text
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots.curves import loss_curve
from geoapp.plots.marks import REST, VARIES, Drawn, Paths, drawing, resting
from geoapp.plots.network import NETWORK
from geoapp.plots.view import View
from geoapp.shell.card import Message, action, card_of
from geoapp.shell.cards import EDITOR, HIDDEN_SPACE
from geoapp.shell.cards.bar import restart
from geoapp.shell.layout import USUAL_TABS, Button, Layout, Tabs
from geoapp.shell.page import Page

from .curvature import CURVATURE
from .landscape import LANDSCAPE
from .lesson import DescentLesson
from .model import MODEL
from .nudge import NUDGING
from .relief import RELIEF
from .terrain import RACERS, TRAIL, catching_up, race

HANDLES = {
    "line": "Drag the ring for b, the diamond for w.",
    "neuron": "Drag the ring for b, the diamond for w.",
    "perceptron": "Mistakes are ringed. Drag the tip of w.",
    "wave": "The ring slides it, the diamond stretches it.",
}


@readout("problem")
def model_words(lesson: DescentLesson, view: View) -> Frame:
    return {"caption/model": "", "hint/model": HANDLES[lesson.problem] * view.live}


def _standings(lesson: DescentLesson, view: View) -> str:
    trails = race(lesson, view)
    losses = zip(RACERS, lesson.landscape.height(trails[:, -1]).tolist(), strict=True)
    each = (
        f"{OPTIMIZERS[name].label.split()[0]} {score_text('loss', loss)}" for name, loss in losses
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


@drawing(*TRAIL, "findings", race=Paths(line_color=VARIES, line_width=2, line_join="round"))
def racers(lesson: DescentLesson, view: View) -> Drawn:
    if not lesson.race:
        return {}
    losses = lesson.landscape.height(race(lesson, view))
    epochs = lesson.timeline.runs[0].time + np.arange(losses.shape[1]) / len(lesson.batches())
    xs = np.broadcast_to(epochs, losses.shape)
    return {"race": {"xs": xs, "ys": losses, "line_color": list(RACERS.values())}}


@action("update", trains=True)
def update(page: Page, message: Message) -> None:
    assert isinstance(page.lesson, DescentLesson)
    page.lesson.take_update()


LOSS = loss_curve()

LAYOUT = Layout(
    "Descent",
    "The way down",
    "A model with two numbers, so that all of its loss can be seen, and each step across it.",
    upper=(
        card_of(LANDSCAPE, readouts=(landscape_words,)),
        card_of(MODEL, readouts=(model_words,)),
        RELIEF,
        replace(NETWORK, legend=(), hint="Tap to edit."),
    ),
    lower=(
        EDITOR,
        Tabs(CURVATURE, NUDGING, *USUAL_TABS.without(HIDDEN_SPACE).cards),
        replace(LOSS, drawings=(*LOSS.drawings, resting(racers)), studies=(catching_up,)),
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
