"""Loading a table, and choosing its columns."""

from contextlib import nullcontext

from geoapp.data.tables import Table, read_table
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.lessons import LabLesson
from geoapp.pages.actions import Message
from geoapp.pages.lab_readouts import describe_table
from geoapp.pages.markup import render
from geoapp.pages.replies import Replies, uploaded


class TableActions(Replies):
    _offered: Table | None = None  # Read, but not in use: its default columns did not suit.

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
        if not isinstance(lesson := self.lesson, LabLesson):
            raise InputError(f"The {lesson.slug} lesson takes no table.")
        usual = {} if lesson.table else lesson.usual_recipe()
        try:
            with nullcontext() if table is lesson.table else self.keeper.replacing():
                lesson.change(table=table, **columns, **usual)
        except NoRoomError:
            raise
        except InputError as error:
            if table is self._offered and not columns:
                self.channel.post(offered=render("columns", table=table, lesson=None))
            raise InputError(f"{error}\nColumns can be chosen under “Your table”.") from None
        self._offered = None
        self.channel.post(offered="")
        labels = ", ".join(lesson.setting(name).label for name in usual)
        reset = f"\nThese are back at their defaults: {labels}." * bool(usual)
        self.tell(describe_table(lesson) + reset, "news")
