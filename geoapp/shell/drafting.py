"""Picking cards: to show them alone, to embed them, or as a step of a new tour."""

from geoapp.course.drafts import with_step, write_tour
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.page import Page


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


@action()
def add_step(page: Page, message: Message) -> None:
    text = str(message.get("value") or "")
    page.view.draft = with_step(page.view.draft, page.lesson, picked(page, message), text)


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
    return {"drafted": f"Your tour has {count} step{'s' * (count != 1)}." if count else ""}


READOUTS = (draft,)
ACTIONS = (show_only, show_all, add_step, drop_step, download_tour)
