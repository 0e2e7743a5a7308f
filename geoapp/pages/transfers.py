"""The actions that carry a run in or out of a page: links, files, snapshots and reloads."""

from urllib.parse import parse_qsl

from geoapp.analysis import code
from geoapp.errors import InputError, quote
from geoapp.lessons import Lesson
from geoapp.lessons.history import Run
from geoapp.pages.actions import Message
from geoapp.pages.exercise_actions import ExerciseActions
from geoapp.pages.exercises import address_of, exercise_name
from geoapp.pages.replies import uploaded
from geoapp.pages.table_actions import TableActions
from geoapp.runs import links, saved


class PageActions(TableActions, ExerciseActions):
    """All that a live page can do."""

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
