"""A pinned run beside the present one."""

from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.plots.pictures import portraits
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page

SCORES = {
    "loss": "Loss",
    "validation_loss": "Validation loss",
    "test_loss": "Test loss",
    "accuracy": "Accuracy",
    "validation_accuracy": "Validation accuracy",
    "test_accuracy": "Test accuracy",
    "test_r2": "Test R²",
    "test_error": "Test error",
}


@readout("network", "data", "curve", SETTINGS, "scores", "pinned", rest=0.2)
def comparison(lesson: Lesson, view: View) -> Frame:
    if (pinned := view.pinned) is None:
        return {"differences": "", "is_pinned": False}
    changed = [
        (
            lesson.setting(name).label,
            lesson.setting(name).shown(pinned.settings[name]),
            lesson.setting(name).shown(value),
        )
        for name, value in lesson.settings.items()
        if name not in lesson.with_role("display") and value != pinned.settings[name]
    ]
    changed += [
        (name.title(), "one", "another")
        for name, own in lesson.own.items()
        if own is not pinned.own[name]
    ]
    results = [("Epoch", pinned.epoch, lesson.epoch)] + [
        (label, *(score_text(name, run.scores[name]) for run in (pinned, lesson)))
        for name, label in SCORES.items()
        if name in lesson.scores and name in pinned.scores
    ]
    return {
        "differences": render("readouts/differences", changed=changed, results=results),
        "is_pinned": True,
    }


@action()
def pin(page: Page, message: Message) -> None:
    pinned = page.lesson.holding(page.lesson.run)
    pinned.probe = page.lesson.probe
    page.view.pinned = pinned


@action("reset", "train", trains=True)
def run_again(page: Page, message: Message) -> None:
    """Train again from the start.

    A new rate keeps the weights, so merely going on would only lengthen the pinned run.
    """
    page.lesson.restart()
    page.lesson.running = True


@action()
def unpin(page: Page, message: Message) -> None:
    page.view.pinned = None


COMPARE = Card(
    "compare", "Compare", "cards/compare", portraits.COMPARISON, (comparison,),
    (pin, run_again, unpin), needs_python=True,
)  # fmt: skip
