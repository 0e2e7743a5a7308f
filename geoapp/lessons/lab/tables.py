"""The menu that loads a table, and chooses its columns."""

from contextlib import nullcontext

from geoapp.data.tables import Table, read_table
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.live.frames import Frame, readout
from geoapp.model.settings import read_whole
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from .lesson import LabLesson


def describe_table(lesson: LabLesson) -> str:
    data = lesson.data
    task = f"one of {len(data.source.classes)} classes" if data.source.classes else "a number"
    used = (
        f"Predicting “{lesson.target}” ({task}) from {len(lesson.inputs)} of the table's columns, "
        f"with {len(data.X):,} rows for training and {len(data.test.X):,} for testing."
    )
    return "\n".join([used, *data.source.notes])


@readout("data", "plot")
def table_controls(lesson: LabLesson, view: View) -> Frame:
    if lesson.table is None or not view.live:
        return {"columns": ""}
    summary = describe_table(lesson)
    return {"columns": render("./columns", table=lesson.table, lesson=lesson, summary=summary)}


@action(name="table")
def upload(page: Page, message: Message) -> None:
    try:
        table = read_table(page.uploaded(message))
    except InputError as error:
        raise InputError(f"{quote(message.get('name'))} was not loaded. {error}") from None
    _use(page, table)


@action()
def columns(page: Page, message: Message) -> None:
    """Choose the columns of the table in use, or of one that its defaults did not suit."""
    is_offered = message.get("name") == "offered"
    table = page.pending.get("table") if is_offered else page.lesson.own["table"]
    target, inputs = message.get("value"), message.get("inputs")
    if table is None or not isinstance(inputs, list) or not set(map(str, inputs)) - {str(target)}:
        raise InputError("Tick at least one input besides the target.")
    _use(page, table, target=target, inputs=[name for name in inputs if name != target])


def _use(page: Page, table: Table, **columns: object) -> None:
    lesson, usual = page.lesson, page.lesson.usual_recipe(table)
    assert isinstance(lesson, LabLesson)
    try:
        with nullcontext() if table is lesson.table else page.work_sender.replacing():
            lesson.change(table=table, **columns, **usual)
    except NoRoomError:
        raise
    except InputError as error:
        if not columns:  # The table waits, for the user to choose others.
            page.pending["table"] = table
            page.channel.post(
                offered=render("./columns", slug=lesson.slug, table=table, lesson=None)
            )
        raise InputError(f"{error}\nColumns can be chosen under “Your table”.") from None
    page.pending.pop("table", None)
    page.channel.post(offered="")
    labels = ", ".join(lesson.setting(name).label for name in usual)
    reset = f"\nThese are back at their defaults: {labels}." * bool(usual)
    page.tell(describe_table(lesson) + reset, "news")


@action()
def plot(page: Page, message: Message) -> None:
    """Put an input on one axis. If it is on the other, the two swap."""
    drawn, name = list(page.lesson.settings["plot"]), message.get("value")
    axis = read_whole(message.get("name"), "The axis", 0, len(drawn) - 1)
    drawn = [drawn[axis] if other == name else other for other in drawn]
    drawn[axis] = name
    page.lesson.change(plot=drawn)


TABLE = Card(
    "table", template="./table", readouts=(table_controls,), actions=(upload, columns, plot)
)
