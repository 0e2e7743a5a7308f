"""The actions that carry a run in or out of a page: links, files, snapshots and reloads."""

from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from geoapp.analysis import code
from geoapp.course.hand_ins import Cover, read_cover
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.lessons import LESSONS, Lesson
from geoapp.lessons.history import Run
from geoapp.live.frames import Frame
from geoapp.pages.actions import Message
from geoapp.pages.exercise_actions import ExerciseActions
from geoapp.pages.exercises import address_of, exercise_name
from geoapp.pages.keeping import Beginning, whole_note
from geoapp.pages.replies import uploaded
from geoapp.pages.table_actions import TableActions
from geoapp.runs import links, saved
from geoapp.runs.kept import read_work
from geoapp.runs.recognising import check_sets_up

NO_REPLAY = "It is a still picture, since this page has no earlier epochs to replay."


class PageActions(TableActions, ExerciseActions):
    """All that a live page can do."""

    def do_ping(self, message: Message) -> None:
        """The frame that answers any action is all that is wanted."""

    def do_hello(self, message: Message) -> None:
        """A page has opened, or gone back or forward. The browser offers work that it has kept."""
        self.channel.open()
        if self.host.owns_page:
            self.keeper.catch_up()
            address = str(message.get("address", ""))
            self._report(self._open(address, message.get("kept"), bool(message.get("asked_for"))))

    def _open(self, address: str, kept: Any, asked_for: bool) -> list[str]:
        """Kept work goes on, unless the address asks for other work. Returns what was wrong."""
        query = dict(parse_qsl(links.split(address).query))
        if problems := self._begin_exercise(query.get(links.EXERCISE)):
            kept = None  # It waits until its exercise is back.
        refusal = self._continue(kept) if kept else {}
        continues = bool(kept) and not refusal
        # The address of work that was asked for only describes that work, and may be out of date.
        describes = continues and address.endswith(address_of(self.lesson))
        link = None if (kept and asked_for) or describes else self._read_link(address)
        if link and self._replaces(link):
            self.lesson.restore(link.run)  # Undo leads back to the kept run.
            if not continues:
                self.lesson.undo_stack.clear()
            beginning: Beginning = "new" if link.has_weights else "untouched"
            self.keeper.begin(beginning, replaces=continues, **refusal)
        elif continues:
            self.keeper.begin("continued", list(kept))
        else:
            self.keeper.begin("untouched", **refusal)
        return problems + (link.problems + link.notes if link else [])

    def _continue(self, parts: object) -> Frame:
        """Go on with kept work, or say why not."""
        try:
            read_work(parts).put_into(self.lesson)
        except InputError as error:
            return {"refusal": str(error), "can_wait": isinstance(error, NoRoomError)}
        return {}

    def _replaces(self, link: links.Link) -> bool:
        """Whether a link asks for something else than what the page has now."""
        is_other = link.run.settings != self.lesson.settings
        return link.has_weights or (link.has_settings and is_other)

    def do_visit(self, message: Message) -> None:
        text = str(message.get("value"))
        check_sets_up(links.split(text), type(self.lesson))
        link = self._read_link(text)
        if not (link.has_settings or link.has_weights):  # All that it had was damaged weights.
            raise InputError(" ".join(["The link cannot be used.", *link.problems]))
        with self.keeper.replacing():
            self.lesson.restore(link.run)
        self._report(link.problems + link.notes)

    def do_copy_link(self, message: Message) -> None:
        if link := links.write_link(self.lesson.run, exercise_name(self.lesson)):
            self.channel.post(copy=link, carried=carried(self.lesson))
        else:
            self.tell("This run does not fit in a link. Save it, and share the file.", "save")

    def do_save(self, message: Message) -> None:
        self._download(self._file_name("json"), saved.write_run(self.lesson.run).encode())

    def do_open(self, message: Message) -> None:
        try:
            fields = saved.load(uploaded(message))
            self._take(saved.read_fields(fields), read_cover(fields))
        except InputError as error:
            raise InputError(f"{quote(message.get('name'))} was not opened. {error}") from None

    def do_export(self, message: Message) -> None:
        if self.host.export:
            name = self._file_name("html")  # Now, since training may go on during the export.
            advice = "" if len(self.lesson.timeline.runs) > 1 else NO_REPLAY
            job = self.host.export(self.lesson, lambda page: self._download(name, page, advice))
            self.ticker.start("export", job)

    def do_code(self, message: Message) -> None:
        library = "torch" if message.get("value") == "torch" else "numpy"
        write = code.torch_script if library == "torch" else code.numpy_script
        self._download(f"{self.lesson.slug}_{library}.py", write(self.lesson).encode())

    def _read_link(self, link: str) -> links.Link:
        exercise = self.lesson.exercise
        return links.read_link(link, exercise.begin if exercise else type(self.lesson))

    def _take(self, run: Run, cover: Cover) -> None:
        """A hand-in brings its name and answer. A run that belongs on another page goes there."""
        typed = {"student": cover.student, "answer": cover.answer} if cover.exercise else {}
        if elsewhere := self._other_page_for(run, cover):
            self.channel.post(handover=whole_note(elsewhere) | typed)
            return
        with self.keeper.replacing(**typed):
            self.lesson.restore(run)

    def _other_page_for(self, run: Run, cover: Cover) -> Lesson | None:
        if self.lesson.exercise or not self.host.links:
            return None
        if exercise := self.host.course().get(cover.exercise):
            with suppress(InputError):  # One that breaks a lock still opens, as a plain run.
                lesson = exercise.begin()
                lesson.restore(run)
                return lesson
        return None if run.lesson == self.lesson.slug else LESSONS[run.lesson].holding(run)

    def _file_name(self, suffix: str) -> str:
        return f"{self.lesson.slug}-epoch-{self.lesson.epoch}.{suffix}"

    def _report(self, problems: list[str]) -> None:
        if problems:
            self.tell("\n".join(["Part of this link could not be used.", *problems]))


def carried(lesson: Lesson) -> str:
    """What a copied link gives away."""
    if lesson.own.get("table"):
        return (
            "It carries the settings, the weights and your whole table, unused columns too. "
            "Anyone who has the link can read the table."
        )
    if lesson.own.get("paint"):
        return "It carries the settings, the weights and the points that you painted."
    return "It carries the settings and the weights."
