"""Autosave: the notes of new work that the browser is sent to keep. The server stores nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from typing import Any, Literal

from geoapp.course.revisions.records import ASKED, write_record
from geoapp.course.revisions.terms import edition_of
from geoapp.course.variants import plain
from geoapp.live.frames import Frame
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.model.storage.kept_work import KeptPart, Work, write_work
from geoapp.model.storage.links import write_query
from geoapp.plots.view import View
from geoapp.shell.work.status import STANDING, standing_parts

KEEP_EVERY = 1.0  # Seconds between notes, while training or a drag goes on.
KEPT_A_SECOND = 75_000  # Bytes of weights and moments: a larger network is noted less often.

# How a piece of work begins: as one that the browser had; as a new one, to be stored now; or as a
# page that its address describes whole, to be stored once the visitor changes something.
Beginning = Literal["continued", "new", "untouched"]


class WorkSender:
    """The sender of autosave notes, each with the parts to put and to drop since the last one."""

    def __init__(self, lesson: Lesson, view: View) -> None:
        self.lesson, self.view = lesson, view
        self.dragging = False
        self.slowdown = 1  # On a busy server, training is noted this many times as seldom.
        self._sent: dict[str, object] | None = None  # Each part's identity, once work has begun.
        self._notes: list[Frame] = []
        self._place = place_of(view)
        self._noted_at = 0.0
        self._stale = False
        kept = [*lesson.declared(), "network", "data", "status", "ahead", "aside", "estimated"]
        self._watcher = lesson.param.watch(self._mark_stale, [*kept, "running"])
        view.param.watch(self._mark_stale, ["pinned", "step", "draft", "cards", "replies"])

    def close(self) -> None:
        self.lesson.param.unwatch(self._watcher)

    def begin(
        self,
        how: Beginning,
        parts: Mapping[str, object] | None = None,
        outdated: bool = False,
        **more: Any,
    ) -> None:
        """Treat the lesson as other work from now on. The browser has `parts` of it already."""
        present = {} if outdated else kept_parts(self.lesson, self.view)
        if parts and ASKED in present and parts.get(ASKED) != present[ASKED].identity:
            present = {}  # The exercise has changed, so any part may now have another name.
        self._sent = {name: name in present and present[name].identity for name in parts or ()}
        if parts and STANDING in parts:  # The exercise's goals may have changed since.
            self._sent[STANDING] = parts[STANDING]
        self._notes.append(self._note() | {"begins": how, **more})

    @contextmanager
    def replacing(self, **more: Any) -> Iterator[None]:
        """Keep the work so far, and treat what the block makes of the lesson as new work."""
        self.catch_up()
        yield
        if self._sent is not None:
            self.begin("new", **more)

    def catch_up(self, most_past: int | None = None) -> None:
        """Note all that the browser lacks, or else just so many of the earlier epochs among it."""
        if self._stale and self._sent is not None:
            place, note = self._place, self._note(most_past)
            self._notes += [note] if note["put"] or note["drop"] or place != self._place else []

    def hurry(self) -> None:
        self._noted_at = 0.0

    def notes(self) -> Frame:
        weight, running = self.lesson.run.progress.nbytes, self.lesson.running
        pause = max(KEEP_EVERY, weight / KEPT_A_SECOND) * self.slowdown
        if not (running or self.dragging) or monotonic() - self._noted_at > pause:
            self.catch_up(max(KEPT_A_SECOND // weight - 1, 0) if running else None)
        notes, self._notes = self._notes, []
        return {"keep": notes} if notes else {}

    def _mark_stale(self, *events: object) -> None:
        self._stale = True

    def _note(self, most_past: int | None = None) -> Frame:
        sent, parts = self._sent or {}, kept_parts(self.lesson, self.view)
        unsent = [name for name in parts if name.startswith("past/") and name not in sent]
        waiting = [] if most_past is None else unsent[most_past:]
        self._sent = {name: part.identity for name, part in parts.items() if name not in waiting}
        self._stale, self._noted_at, self._place = bool(waiting), monotonic(), place_of(self.view)
        new = [name for name, now in self._sent.items() if name not in sent or sent[name] != now]
        return {
            "put": {name: parts[name].write() for name in new},
            "drop": [name for name in sent if name not in parts],
            "about": about(self.lesson, self.view),
        }


def work_of(lesson: Lesson, view: View) -> Work:
    work, tour = Work.of(lesson, view.pinned), view.tour
    notes: dict[str, object] = {"draft": list(view.draft)} if view.draft else {}
    notes |= {"replies": view.replies} if view.replies else {}
    if exercise := view.whole_exercise:
        notes[ASKED] = write_record(exercise, view.removed)
    if tour:
        notes["tour"] = tour.progress(lesson)
    steps = {**(tour.other_runs() if tour else {}), **view.removed.runs}
    return replace(work, steps=steps, notes=notes)


def kept_parts(lesson: Lesson, view: View) -> dict[str, KeptPart]:
    return write_work(work_of(lesson, view)) | standing_parts(lesson, view)


def whole_note(lesson: Lesson, view: View) -> Frame:
    """Return a note with every part of the work, for work that belongs on another page."""
    parts = kept_parts(lesson, view)
    put = {name: part.write() for name, part in parts.items()}
    return {"put": put, "about": about(lesson, view)}


def place_of(view: View) -> dict[str, str]:
    """Return the fields of an address that say which exercise, step or cards the page shows."""
    if tour := view.tour:
        return {"exercise": tour.exercise.name, "step": tour.name_of(tour.here)}
    name = view.exercise.name if view.exercise else ""
    return {"exercise": name, "cards": ",".join(view.cards or ())}


def address_of(lesson: Lesson, view: View) -> str:
    """Return the query of the page's address. A tour's omits the settings, which its file has."""
    settings = {name: v for name, v in lesson.settings.items() if name not in lesson.private}
    return write_query({} if view.tour else settings, **place_of(view))


def identity(identifier: str) -> dict[str, str]:
    """Return an identifier as typed, and the plain form that tells variants' work apart."""
    return {"identifier": identifier.strip(), "variant": plain(identifier)}


def is_markable(view: View) -> bool:
    """Return whether the page is on an exercise that may be marked, so that one attempt counts."""
    exercise = view.whole_exercise
    return bool(exercise and (exercise.is_assigned or not exercise.is_lessons_tour))


def about(lesson: Lesson, view: View) -> Frame:
    """Return what the gallery's list says of a piece of work, and where that entry leads."""
    facts = ["-".join(map(str, lesson.sizes)), f"epoch {lesson.epoch:,}"]
    if "loss" in lesson.scores:
        facts.append(f"loss {score_text('loss', lesson.scores['loss'])}")
    for name in {"dataset", "expression"} & lesson.settings.keys():
        facts.insert(0, lesson.setting(name).shown(lesson.settings[name])[:40])
    exercise = view.whole_exercise
    if view.tour and view.is_on_step:
        facts = [f"Step {view.tour.here + 1} of {view.tour.end}"]
    identifier = exercise.identifier if exercise else ""
    return {
        **(identity(identifier) if identifier else {}),
        "markable": is_markable(view),
        "lesson": lesson.slug,
        "exercise": exercise.name if exercise else "",
        "title": exercise.title if exercise else "",
        "edition": edition_of(exercise) if exercise else "",
        "summary": " · ".join(filter(None, [identifier, *facts])),
        "address": address_of(lesson, view),
    }
