"""The actions that carry a run in or out of a page: links, files, snapshots and reloads."""

import base64
import binascii
from urllib.parse import parse_qsl

import numpy as np

from geoapp.analysis import code
from geoapp.analysis.watch import Watch
from geoapp.course import write_exercise, write_hand_in
from geoapp.data.tables import Table, read_table
from geoapp.errors import InputError, quote
from geoapp.lessons import LabLesson, Lesson
from geoapp.lessons.history import Run
from geoapp.lessons.settings import read_number
from geoapp.live.channel import Channel
from geoapp.live.ticker import Ticker
from geoapp.pages.actions import Message
from geoapp.pages.exercises import address_of, exercise_name
from geoapp.pages.lab_readouts import describe_table
from geoapp.pages.markup import render
from geoapp.pages.scene import Host
from geoapp.pages.tab_actions import TabActions
from geoapp.runs import links, saved


class PageActions(TabActions):
    def __init__(self, host: Host, channel: Channel, ticker: Ticker, watch: Watch) -> None:
        super().__init__(channel.feed.lesson, ticker, watch)
        self.host, self.channel = host, channel
        self._offered: Table | None = None

    def tell(self, notice: str, mood: str = "trouble") -> None:
        self.channel.post(notice=notice, mood=mood, link="")

    def do_ping(self, message: Message) -> None:
        """The frame that answers any action is all that is wanted."""

    def do_hello(self, message: Message) -> None:
        """A page has opened. The run its tab kept wins, unless the address asks for another."""
        self.channel.open()
        if not self.host.owns_page:
            return
        address, kept = str(message.get("address", "")), None
        parts = links.split(address)
        problems = self._begin_exercise(dict(parse_qsl(parts.query)).get(links.EXERCISE))
        try:
            if message.get("kept"):
                kept = saved.read_run(str(message["kept"]), table=message.get("table"))
                self.lesson.restore(kept)
                self.lesson.undo_stack.clear()
        except InputError as error:
            kept, problems = None, [*problems, f"The run kept in this tab was left out. {error}"]
        if kept and not parts.fragment and f"?{parts.query}" == address_of(self.lesson):
            return  # A reload. Its address may ask for a table that only the run has.
        link = self._read_link(address)
        if (
            not kept
            or link.has_weights
            or (link.has_settings and kept.settings != link.run.settings)
        ):
            try:
                self.lesson.restore(link.run)  # Undo leads back to the kept run.
            except InputError as error:
                problems.append(str(error))
        if not kept:
            self.lesson.undo_stack.clear()
        self._report(problems + link.problems + link.notes)

    def do_visit(self, message: Message) -> None:
        link = self._read_link(str(message.get("value")))
        if not (link.has_settings or link.has_weights):
            raise InputError("That link holds no settings. Copy all of it, with the part after #.")
        self.lesson.restore(link.run)
        if self.host.owns_page:
            self.channel.post(address=address_of(self.lesson))
        self._report(link.problems + link.notes)

    def do_table(self, message: Message) -> None:
        try:
            self._offered = read_table(uploaded(message))
        except InputError as error:
            raise InputError(f"{quote(message.get('name'))} was not loaded. {error}") from None
        self._use_table(self._offered)

    def do_columns(self, message: Message) -> None:
        """Choose the columns of the table in use, or of one that its defaults did not suit."""
        table = self._offered if message.get("name") == "offered" else self.lesson.own.get("table")
        target, inputs = message.get("value"), message.get("inputs")
        if (
            table is None
            or not isinstance(inputs, list)
            or not set(map(str, inputs)) - {str(target)}
        ):
            raise InputError("Tick at least one input besides the target.")
        self._use_table(table, target=target, inputs=[name for name in inputs if name != target])

    def _use_table(self, table: Table, **columns: object) -> None:
        try:
            self.lesson.change(table=table, **columns)
        except InputError as error:
            if table is self._offered and not columns:
                self.channel.post(offered=render("columns", table=table, lesson=None))
            raise InputError(f"{error}\nColumns can be chosen under “Your table”.") from None
        self._offered = None
        self.channel.post(offered="")
        assert isinstance(self.lesson, LabLesson)  # No other lesson takes a table.
        self.tell(describe_table(self.lesson), "news")

    def do_copy_link(self, message: Message) -> None:
        if link := links.write_link(self.lesson.run, exercise_name(self.lesson)):
            self.channel.post(copy=link, carried=carried(self.lesson))
        else:
            self.tell("This run does not fit in a link. Save it, and share the file.", "offer")

    def do_save(self, message: Message) -> None:
        self._download(self._file_name("json"), saved.write_run(self.lesson.run).encode())

    def do_open(self, message: Message) -> None:
        try:
            self._take(saved.read_run(uploaded(message)))
        except InputError as error:
            raise InputError(f"{quote(message.get('name'))} was not opened. {error}") from None

    def do_resume(self, message: Message) -> None:
        self._take(saved.read_run(str(message.get("value"))))

    def do_export(self, message: Message) -> None:
        if self.host.export:
            name = self._file_name("html")  # Now, since training may go on during the export.
            job = self.host.export(self.lesson, lambda page: self._download(name, page))
            self.ticker.start("export", job)

    def do_code(self, message: Message) -> None:
        library = "torch" if message.get("value") == "torch" else "numpy"
        write = code.torch_script if library == "torch" else code.numpy_script
        self._download(f"{self.lesson.slug}_{library}.py", write(self.lesson).encode())

    def do_hand_in(self, message: Message) -> None:
        if (exercise := self.lesson.exercise) is None:
            raise InputError("There is no exercise to hand in.")
        student, answers = str(message.get("value") or ""), message.get("inputs")
        if not student.strip():
            raise InputError("Type your name first, so that the hand-in can be told from others.")
        answer = str(answers[0]) if isinstance(answers, list) and answers else ""
        text = write_hand_in(exercise, self.lesson.run, student, answer)
        self._download(f"{exercise.name}-hand-in.json", text.encode())
        self.tell("Your hand-in is downloaded. Give that file to your instructor.", "news")

    def do_make_exercise(self, message: Message) -> None:
        self._download(f"{self.lesson.slug}-exercise.toml", write_exercise(self.lesson).encode())
        self.tell("Open the file in a text editor, and write its prompt and goals.", "news")

    def _begin_exercise(self, name: str | None) -> list[str]:
        """Returns what is wrong with the name."""
        slug = self.lesson.slug
        known = (
            {n: each for n, each in self.host.course().items() if each.lesson == slug}
            if name
            else {}
        )
        if name in known:
            known[name].begin(self.lesson)
        elif name:
            return [f"The {slug} lesson has no exercise {quote(name)}. The gallery lists them."]
        return []

    def _read_link(self, link: str) -> links.Link:
        exercise = self.lesson.exercise
        within = (exercise.start, exercise.locked) if exercise else ()
        return links.read_link(link, type(self.lesson), *within)

    def _take(self, run: Run) -> None:
        if run.lesson != self.lesson.slug and self.host.links and not self.lesson.exercise:
            self.channel.post(handover={"lesson": run.lesson, "run": saved.write_run(run)})
        else:
            self.lesson.restore(run)

    def _file_name(self, suffix: str) -> str:
        return f"{self.lesson.slug}-epoch-{self.lesson.epoch}.{suffix}"

    def _download(self, name: str, content: bytes) -> None:
        self.channel.post(download_name=name, download=np.frombuffer(content, dtype=np.uint8))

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


def uploaded(message: Message) -> bytes:
    saved.check_size(read_number(message.get("size"), "The file's size", 0, 1e18))
    try:
        return base64.b64decode(str(message.get("content")))
    except (binascii.Error, ValueError):
        raise InputError("The file was damaged on its way.") from None
