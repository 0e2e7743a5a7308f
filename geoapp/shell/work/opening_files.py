"""Opening a file on a page: a saved run, a hand-in, or the bundle that Hand in all writes."""

import base64
from contextlib import suppress
from typing import Any

from geoapp.course.bundles import BUNDLE, hand_ins_in
from geoapp.course.course import listings
from geoapp.course.exercise import Exercise
from geoapp.course.hand_ins import Cover, match_hand_in, read_cover
from geoapp.course.revisions.records import ASKED, exercise_for, read_record
from geoapp.course.tour import Tour
from geoapp.course.variants import plain, variant
from geoapp.errors import InputError, quote
from geoapp.live.frames import Frame
from geoapp.model.folders import lesson_named
from geoapp.model.history import Run
from geoapp.model.storage import loading, saved
from geoapp.model.storage.own_data import unpack_ahead
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.coursework import tour
from geoapp.shell.page import Page
from geoapp.shell.work.autosave import whole_note
from geoapp.shell.work.opening import take_replies
from geoapp.slices import Slices

TAKERS = {"table", "own_file"}  # The actions that load a user's own data.
BEFORE_JSON = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # Spaces, and byte-order marks.


@action(name="open", doing="Opening the file")
def open_file(page: Page, message: Message) -> Slices[None]:
    """Open an uploaded run or hand-in.

    A hand-in brings its name and answer. A run that belongs on another page goes there. Any other
    file is taken for the user's own data, if the lesson takes any.
    """
    if not _is_json(message) and (taker := next(iter(TAKERS & page.layout.actions.keys()), None)):
        page.perform({**message, "do": taker})
        return
    try:
        fields = saved.load((yield from page.uploaded(message)))
        if isinstance(fields, dict) and fields.get("format") == BUNDLE:
            yield from _open_bundle(page, hand_ins_in(fields))
            return
        _tables = yield from unpack_ahead(fields, page.make_room)
        run, cover = loading.read_fields(fields), _cover_today(page, fields)
        typed = {"student": cover.student, "answer": cover.answer} if cover.exercise else {}
        yield None
        earlier = [] if page.lesson.rules else loading.read_earlier(fields, run)
        yield None
        if (exercise := _exercise_of(page, cover)) and exercise.steps:
            yield from Tour(exercise).preparing(len(exercise.steps))
        if note := _note_for_another_page(page, run, earlier, cover, fields):
            page.channel.post(handover=note | typed)
            return
        _check_variant(page.view.whole_exercise, cover)
        matched = match_hand_in(exercise, run, fields) if exercise else None
        with page.work_sender.replacing(chosen=True, **typed):
            if matched and page.view.tour:
                handed_in = Tour.resumed(page.view.tour.exercise, matched.work)
                tour.enter(page, handed_in, handed_in.end)
            elif notes := page.lesson.restore(run, earlier):
                page.tell("\n".join(["The model was opened.", *notes]))
            if matched:
                take_replies(page, matched)
    except InputError as error:
        raise InputError(f"{quote(message.get('name'))} was not opened. {error}") from None


def _is_json(message: Message) -> bool:
    """Return whether an uploaded file is named as JSON, or begins as a saved run does."""
    start = b""
    with suppress(ValueError):
        start = base64.b64decode(str(message.get("content"))[:400]).lstrip(BEFORE_JSON)
    return start.startswith(b"{") or str(message.get("name")).lower().endswith(".json")


def _open_bundle(page: Page, hand_ins: list[dict[str, Any]]) -> Slices[None]:
    """Turn each hand-in in the file from Hand in all into kept work on its own exercise."""
    if not page.host.links:
        raise InputError("It holds a whole assignment. Open it on the course’s site.")
    notes, faults = [], []
    for fields in hand_ins:
        cover = _cover_today(page, fields)
        try:
            if not (exercise := _exercise_in_course(page, cover)):
                raise InputError("This site has no such exercise.")
            _tables = yield from unpack_ahead(fields, page.make_room)
            if exercise.steps:
                yield from Tour(exercise).preparing(len(exercise.steps))
            note = _note_for_exercise(exercise, loading.read_fields(fields), fields)
            notes.append(note | {"student": cover.student, "answer": cover.answer})
        except InputError as error:
            faults.append(f"{quote(cover.exercise)} was left out. {error}")
        yield None
    if not notes:
        raise InputError("\n".join(faults))
    opened = f"{len(notes)} exercise{'s' * (len(notes) > 1)}"
    news = (
        f"The file’s work now counts, in {opened}. Any that it replaced is in the gallery’s list."
    )
    page.channel.post(unbundled={"notes": notes, "news": "\n".join([news, *faults])})


def _cover_today(page: Page, fields: Any) -> Cover:
    """Read a hand-in's cover, with the name that its exercise has now."""
    cover, course = read_cover(fields), page.host.course()
    record = read_record(fields.get(ASKED)) if cover.exercise else None
    if not record or (cover.exercise in course and course[cover.exercise].title == record.title):
        return cover
    folder = cover.exercise.rpartition("/")[0]
    alike = (each for each in listings(course) if each.lesson == fields.get("lesson"))
    beside = (each.exercise() for each in alike if each.name.rpartition("/")[0] == folder)
    exercise = exercise_for(cover.exercise, fields, beside)
    return cover._replace(exercise=exercise.name) if exercise else cover


def _exercise_of(page: Page, cover: Cover) -> Exercise | None:
    """Return the exercise that a hand-in would be opened in, or None if there is none."""
    if own := page.view.whole_exercise:
        return own if own.name == cover.exercise else None
    return _exercise_in_course(page, cover) if page.host.links else None


def _exercise_in_course(page: Page, cover: Cover) -> Exercise | None:
    exercise = page.host.course().get(cover.exercise)
    if exercise and (plain(cover.identifier) or not exercise.vary):
        return variant(exercise, cover.identifier)
    return None


def _check_variant(exercise: Exercise | None, cover: Cover) -> None:
    own = exercise.identifier if exercise else ""
    if own and cover.identifier and plain(own) != plain(cover.identifier):
        raise InputError(
            f"It was made for the identifier {quote(cover.identifier)}, and yours is {quote(own)}."
        )


def _note_for_another_page(
    page: Page, run: Run, earlier: list[Run], cover: Cover, fields: Any
) -> Frame | None:
    if page.view.whole_exercise or not page.host.links:
        return None
    if exercise := _exercise_of(page, cover):
        with suppress(InputError):  # One that breaks a lock still opens, as a plain run.
            return _note_for_exercise(exercise, run, fields)
    if run.lesson == page.lesson.slug:
        return None
    return whole_note(lesson_named(run.lesson).holding(run, earlier), View())


def _note_for_exercise(exercise: Exercise, run: Run, fields: Any) -> Frame:
    matched = match_hand_in(exercise, run, fields)
    view = View(replies=matched.replies, removed=matched.removed)
    if exercise.steps and exercise.lesson == run.lesson:
        view.tour, lesson = (
            Tour.resumed(exercise, matched.work),
            lesson_named(run.lesson).holding(run),
        )
    else:
        view.exercise, lesson = exercise, exercise.begin()
        lesson.restore(run)
    return whole_note(lesson, view)


ACTIONS = (open_file,)
