"""The bar that runs the training, and the remarks on how it is going."""

from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text, status_text
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.cards.settings import fields
from geoapp.shell.page import Page
from geoapp.slices import Slices


@readout("network", "scores", "running", "estimated")
def scores(lesson: Lesson, view: View) -> Frame:
    about = "≈" * lesson.estimated
    texts = {n: about + score_text(n, value, lesson.digits) for n, value in lesson.scores.items()}
    texts.setdefault("weights", f"{lesson.architecture.n_weights:,}")
    return {"train": "Pause" if lesson.running else "Train", "scores": texts}


@readout("epoch", "scores", "status", "running", "ahead")
def status(lesson: Lesson, view: View) -> Frame:
    return {"status": status_text(lesson), "outcome": lesson.status}


@readout("network", "data", "curve", "status", "running", "exercise", rest=0.5)
def diagnosis(lesson: Lesson, view: View) -> Frame:
    is_one_of_many = view.survey is not None and view.survey.opened(lesson) is not None
    found = view.diagnosis.look(lesson, is_one_of_many)
    return {"diagnosis": found.sentence, "fix": found.button} if found else {"diagnosis": ""}


@action(trains=True)
def toggle(page: Page, message: Message) -> None:
    if not page.lesson.running:
        page.refuse_if_hidden("train")
    page.lesson.running = not page.lesson.running


@action("step", trains=True, doing="Training one epoch", holds=True)
def step(page: Page, message: Message) -> Slices[None]:
    page.lesson.running = False
    yield from page.lesson.train_in_slices(1)


@action("step", trains=True)
def batch(page: Page, message: Message) -> None:
    page.lesson.running = False
    page.lesson.train_batches(1)


@action("reset")
def reset(page: Page, message: Message) -> None:
    page.lesson.reset()


@action("reset")
def restart(page: Page, message: Message) -> None:
    page.lesson.restart()


@action()
def fix(page: Page, message: Message) -> None:
    # The button's label is a promise, even if the evidence has moved on since it was drawn.
    if shown := page.view.diagnosis.shown:
        page.view.diagnosis.shown = None  # A double click must not lower a rate twice.
        shown.fix(page.lesson)


BAR = Card(
    "bar", template="cards/bar", readouts=(scores, fields), actions=(toggle, step, batch, reset),
    is_strip=True, brings=("remarks",),
)  # fmt: skip
REMARKS = Card(
    "remarks", template="cards/remarks", readouts=(status, diagnosis), actions=(fix,), is_strip=True
)
