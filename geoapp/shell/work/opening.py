"""The ways into a page: its address, kept work, a pasted link, and starting over."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import parse_qsl

from geoapp.course.exercise import Exercise
from geoapp.course.files.drafts import read_draft
from geoapp.course.revisions.records import NOTHING_REMOVED
from geoapp.course.revisions.terms import describe_edition
from geoapp.course.revisions.updates import Matched, match_work
from geoapp.course.tour import Tour
from geoapp.course.variants import check_identifier, plain, variant
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.live.frames import Frame
from geoapp.model.storage import links
from geoapp.model.storage.kept_work import Work, reading_work
from geoapp.model.storage.link_owners import check_sets_up
from geoapp.model.storage.own_data import unpack_ahead
from geoapp.shell.card import Message, action
from geoapp.shell.coursework import tour
from geoapp.shell.coursework.questions import marked_replies
from geoapp.shell.page import Page
from geoapp.shell.work.autosave import Beginning, address_of, identity, is_markable
from geoapp.shell.work.view_links import look_as_linked
from geoapp.slices import Slices, stretch


@action(doing="Opening your work", holds=True)
def hello(page: Page, message: Message) -> Slices[None]:
    """Set up a page that has opened, or gone back or forward, with any work the browser kept.

    If the user cancels this, the browser says hello again with `gives_up`, and the work waits.
    """
    try:
        if page.host.owns_page:
            query = _query(str(message.get("address", "")))
            identifier = str(message.get("identifier") or "")
            exercise = page.host.course().get(query.get("exercise", ""))
            varies = exercise and exercise.vary and exercise.lesson == page.lesson.slug
            waits = bool(varies and not plain(identifier))
            page.work_sender.catch_up()
            page.channel.post(needs_identifier=waits, identifier=identifier if varies else "")
            if not waits:
                _report(page, (yield from _open(page, message, query, identifier)))
    finally:
        page.channel.open()  # Not before, or the page would appear without its work.


@action()
def identify(page: Page, message: Message) -> None:
    """Check a student's identifier. The browser remembers a valid one, and says hello again."""
    identifier = str(message.get("value") or "")
    try:
        check_identifier(identifier)
    except InputError as error:
        page.channel.post(identifier_fault=str(error))
    else:
        page.lesson.running = False
        page.channel.post(identified=identity(identifier))


def _query(address: str) -> dict[str, str]:
    return dict(parse_qsl(links.split(address).query))


def _open(page: Page, hello: Message, query: dict[str, str], identifier: str) -> Slices[list[str]]:
    """Continue kept work, unless the address asks for other work, and return any problems."""
    lesson, address, exercise = page.lesson, str(hello.get("address", "")), None
    problems: list[str] = []
    with _noting(problems):
        exercise = _exercise_named(page, query.get("exercise"), identifier)
    kept = None if problems else hello.get("kept")  # It waits until its exercise is back.
    if hello.get("gives_up"):
        query.pop("step", None)
    work, refusal = (yield from _read_kept(page, hello)) if kept else (None, {})
    with _noting(problems):
        if exercise and exercise.steps:
            yield from Tour.as_far_as(exercise, work, query.get("step"))
        page.work_sender.catch_up()
        if exercise:
            _begin_exercise(page, exercise)
    if problems:
        kept, work, refusal = None, None, {}
    mistake = page.host.mistake_in(query.get("exercise", ""))
    if mistake and problems:
        problems = [mistake]
    elif mistake:
        page.tell(f"This is the file’s last good version, since it now has a mistake.\n{mistake}")
    refusal = _continue(page, work) if work else refusal
    continues, kept_step = bool(kept) and not refusal, page.view.step
    with _noting(problems):
        _go_to_place(page, query)
    # The address of work that was asked for only describes that work, and may be out of date.
    describes = (kept and hello.get("asked_for")) or (
        continues and address.endswith(address_of(lesson, page.view))
    )
    link = None if describes else _read_link(page, address)
    passed_link = ""
    if link and continues and is_markable(page.view):
        # A student comes back by the address that was posted, which must not displace their work.
        passed_link = address if link.has_weights else ""
        link = None
    if link and (link.has_weights or (link.has_settings and link.run.settings != lesson.settings)):
        lesson.restore(link.run)  # Undo leads back to the kept run.
        if not continues:
            lesson.undo_stack.clear()
        beginning: Beginning = "new" if link.has_weights else "untouched"
        page.work_sender.begin(beginning, replaces=continues, **refusal)
    elif continues:
        outdated = page.view.step != kept_step
        page.work_sender.begin("continued", kept, outdated=outdated, passed_link=passed_link)
    else:
        if page.layout.opens_with and not (
            page.view.whole_exercise or (link and link.has_settings)
        ):
            lesson.change(**page.layout.opens_with)
            lesson.undo_stack.clear()
        page.work_sender.begin("untouched", **refusal)
    if link:
        with _noting(problems):
            look_as_linked(page, link.view)
    return problems + (link.problems + link.notes if link else [])


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems.append(str(error))


def _exercise_named(page: Page, name: str | None, identifier: str) -> Exercise | None:
    if name is None:
        return None
    exercise, slug = page.host.course().get(name), page.lesson.slug
    if exercise is None or exercise.lesson != slug:
        raise InputError(
            f"The {slug} lesson has no exercise {quote(name)}. The gallery lists them."
        )
    return variant(exercise, identifier)


def _begin_exercise(page: Page, exercise: Exercise) -> None:
    page.view.param.update(replies={}, removed=NOTHING_REMOVED)
    if exercise.is_assigned:  # The browser may hold its work under a name that the file has lost.
        others = [name for name in page.host.course() if name != exercise.name]
        page.channel.post(assigned={"edition": describe_edition(exercise), "others": others})
    if exercise.steps:
        tour.enter(page, Tour(exercise), 0)
    else:
        exercise.begin(page.lesson)
        page.arrange(exercise=exercise)


def _go_to_place(page: Page, query: Mapping[str, str]) -> None:
    if not page.view.tour:
        names = links.split_names(query.get("cards", ""))
        page.arrange(cards=tuple(dict.fromkeys(n for n in names if n in page.layout.cards)) or None)
        if names:
            page.layout.choose(names)  # It names any that the page lacks.
    elif "step" in query:
        tour.go_to(page, query["step"])


def _read_kept(page: Page, hello: Message) -> Slices[tuple[Work | None, Frame]]:
    """Return the work that the browser kept, or None and the reason why it cannot be read."""
    if hello.get("gives_up"):
        return None, {"refusal": "You cancelled that.", "can_wait": True}
    try:
        _tables = yield from stretch(unpack_ahead(hello["kept"], page.make_room), 0, 0.8)
        return (yield from stretch(reading_work(hello["kept"]), 0.8, 1)), {}
    except InputError as error:
        return None, _refusal(error)


def _refusal(error: InputError) -> Frame:
    return {"refusal": str(error), "can_wait": isinstance(error, NoRoomError)}


def _continue(page: Page, work: Work) -> Frame:
    """Continue kept work, and return the reason if that is not possible."""
    try:
        if exercise := page.view.whole_exercise:
            work = (matched := match_work(work, exercise)).work
            take_replies(page, matched)  # They stay even if a new lock refuses the run.
        if page.view.tour:
            resumed = Tour.resumed(page.view.tour.exercise, work)
            tour.enter(page, resumed, resumed.here)
        else:
            work.put_into(page.lesson)
    except InputError as error:
        return _refusal(error)
    page.view.pinned = page.lesson.holding(work.pinned) if work.pinned else None
    page.view.draft = read_draft(work.notes.get("draft"))
    return {}


def take_replies(page: Page, matched: Matched) -> None:
    page.view.param.update(replies=matched.replies, removed=matched.removed, typing="")
    if matched.changes:
        page.tell(f"This exercise has changed since you worked on it.\n{matched.changes}")


@action()
def visit(page: Page, message: Message) -> None:
    text = str(message.get("value"))
    check_sets_up(links.split(text), type(page.lesson))
    link = _read_link(page, text)
    if not (link.has_settings or link.has_weights):  # All that it had was damaged weights.
        raise InputError(" ".join(["The link cannot be used.", *link.problems]))
    with page.work_sender.replacing(chosen=True):
        page.lesson.restore(link.run)
    problems = link.problems + link.notes
    with _noting(problems):
        look_as_linked(page, link.view)
    _report(page, problems)


def _read_link(page: Page, link: str) -> links.Link:
    exercise = page.view.exercise
    return links.read_link(link, exercise.begin if exercise else type(page.lesson))


def _report(page: Page, problems: list[str]) -> None:
    if problems:
        page.tell("\n".join(["Part of this link could not be used.", *problems]))


@action()
def start_over(page: Page, message: Message) -> None:
    """Take the run back to its start. What the student has written or answered for marks stays."""
    lesson, exercise = page.lesson, page.view.exercise
    with page.work_sender.replacing(started_over=True):
        if page.view.tour:
            tour.enter(page, Tour(page.view.tour.exercise), 0)
        else:
            fresh = type(lesson)(**page.layout.opens_with)
            lesson.restore(exercise.start if exercise else fresh.run)
            lesson.publish(aside={}, selection=None)
        removed = replace(page.view.removed, runs={})
        page.view.param.update(pinned=None, replies=marked_replies(page.view), removed=removed)


ACTIONS = (hello, identify, visit, start_over)
