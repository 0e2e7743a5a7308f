"""The ways out of a page: a link, a file, a snapshot and a new exercise."""

from geoapp.course.files.writing import write_exercise
from geoapp.data.own import from_files
from geoapp.model.lesson import Lesson
from geoapp.model.storage import links
from geoapp.shell.card import Message, action
from geoapp.shell.coursework.drafting import picked
from geoapp.shell.page import Page
from geoapp.shell.work.autosave import place_of
from geoapp.shell.work.view_links import write_view
from geoapp.slices import Line, Slices

NO_REPLAY = "It is a still picture, since this page has no earlier epochs to replay."
UNTRAINED = " The weights do not fit, so it starts untrained. Export makes a replay of this run."

_exports = Line()


@action()
def copy_link(page: Page, message: Message) -> None:
    _copy(page, place_of(page.view))


@action()
def embed(page: Page, message: Message) -> None:
    """Copy a link for embedding.

    The browser makes the <iframe> line, since only it knows the site's address.
    """
    cards = {} if page.view.tour else {"cards": ",".join(picked(page, message))}
    _copy(page, place_of(page.view) | cards, frame_title=page.layout.subtitle or page.layout.title)


def _copy(page: Page, place: dict[str, str], frame_title: str = "") -> None:
    lesson, tour, view = page.lesson, page.view.tour, write_view(page)
    is_at_start = not lesson.run.time and not lesson.has_edits()
    if tour and not tour.is_changed(lesson):
        link, carried = links.write_query({}, **place), "It opens this step."
    elif whole := links.write_link(lesson.run, view=view, **place):
        link, carried = whole, _carried(lesson)
    elif (is_at_start or frame_title) and (start := links.write_start(lesson.run, view, **place)):
        link, carried = start, _carried(lesson, "the seed") + UNTRAINED * (not is_at_start)
    else:
        page.tell("This run does not fit in a link. Save it, and share the file.", "save")
        return
    page.channel.post(copy=link, carried=carried, frame_title=frame_title)


def _carried(lesson: Lesson, network: str = "the weights") -> str:
    """Return the words that tell the user what a copied link gives away."""
    if lesson.own.get("table"):
        return (
            f"It carries the settings, {network} and your whole table, unused columns too. "
            "Anyone who has the link can read the table."
        )
    for name in from_files(lesson.own):
        return f"It carries the settings, {network} and your {name}, for anyone who has the link."
    if lesson.own.get("paint"):
        return f"It carries the settings, {network} and the points that you painted."
    return f"It carries the settings and {network}."


@action()
def save(page: Page, message: Message) -> None:
    page.download(_file_name(page.lesson, "json"), page.lesson.as_file(page.tell))


@action(doing="Making the export")
def export(page: Page, message: Message) -> Slices[None]:
    if page.host.export:
        name = _file_name(page.lesson, "html")  # Now, since training may go on during the export.
        advice = "" if len(page.lesson.timeline.runs) > 1 else NO_REPLAY
        if page.view.tour and page.view.is_on_step:
            name, advice = f"{page.view.tour.exercise.name}.html", ""
        file = yield from _exports.take(object(), page.host.export(page.lesson, page.view))
        page.download(name, file, advice)


@action()
def make_exercise(page: Page, message: Message) -> None:
    name, text = f"{page.lesson.slug}-exercise.toml", write_exercise(page.lesson)
    advice = "Open the file in a text editor, and write its prompt and goals."
    page.download(name, text.encode(), advice)


def _file_name(lesson: Lesson, suffix: str) -> str:
    return f"{lesson.slug}-epoch-{lesson.epoch}.{suffix}"


ACTIONS = (copy_link, embed, save, export, make_exercise)
