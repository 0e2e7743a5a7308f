"""Actions on picked cards: showing them alone, or adding them as a step of a new tour."""

from geoapp.course.files.drafts import note_step, write_tour
from geoapp.errors import counted
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.page import Page
from geoapp.slices import Slices


def picked(page: Page, message: Message) -> tuple[str, ...]:
    names = message.get("inputs")
    return page.layout.choose(names if isinstance(names, list) else ())


@action()
def show_only(page: Page, message: Message) -> None:
    if not page.view.tour:
        page.arrange(cards=picked(page, message))


@action()
def show_all(page: Page, message: Message) -> None:
    if not page.view.tour:
        page.arrange(cards=None)


@action(doing="Adding the step", holds=True)
def add_step(page: Page, message: Message) -> Slices[None]:
    view, cards, text = page.view, picked(page, message), str(message.get("value") or "")
    step = yield from note_step(view.draft, page.lesson, view, cards, text)
    view.draft = (*view.draft, step)
    if "seeds" in cards and view.survey:
        page.tell("The step is added. Its many runs are left for each student to train.", "news")


@action()
def drop_step(page: Page, message: Message) -> None:
    page.view.draft = page.view.draft[:-1]


@action()
def download_tour(page: Page, message: Message) -> None:
    text = write_tour(page.view.draft, type(page.lesson))
    advice = "Put the file in the folder that you serve with --exercises."
    page.download(f"my-{page.lesson.slug}-tour.toml", text.encode(), advice)


@readout("draft")
def draft(lesson: Lesson, view: View) -> Frame:
    count = len(view.draft)
    return {"drafted": f"Your tour has {counted(count, 'step')}." if count else ""}


READOUTS = (draft,)
ACTIONS = (show_only, show_all, add_step, drop_step, download_tour)
