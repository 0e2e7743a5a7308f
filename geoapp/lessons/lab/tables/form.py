"""The form that loads a table, shows its columns, and gives each of them a role."""

from contextlib import nullcontext
from typing import NamedTuple

from geoapp.data.tables import MAX_BYTES, MAX_CLASSES, MAX_INPUTS, MAX_ROWS, Table
from geoapp.data.tables.cache import File, read_shared, reread, sheets_to_choose
from geoapp.data.tables.choosing import default_target
from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.gaps import has_word_gaps
from geoapp.data.tables.kinds import kind_of, kind_with_gaps
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.live.frames import Frame, readout
from geoapp.model.history import Held
from geoapp.model.settings import read_whole
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page
from geoapp.slices import Slices, stretch

from ..lesson import LabLesson

FIRST_ROWS = 5
MOST_ABOVE = 100  # Lines above the data that are offered as the header.
LIMITS = (
    f"Up to {MAX_ROWS:,} rows, {MAX_INPUTS:,} inputs, {MAX_CLASSES} classes and "
    f"{MAX_BYTES // 2**20} MB. The server does not store your table."
)


class Workbook(NamedTuple):
    file: File
    sheets: tuple[str, ...]
    sheet: str


class Form(NamedTuple):
    """The contents of the table form. The view holds one when it says more than the lesson can."""

    table: Table | None = None
    target: str = ""
    inputs: tuple[str, ...] = ()
    trouble: str = ""  # Why these choices are not in use.
    workbook: Workbook | None = None
    target_gaps: str = "drop"

    @property
    def held(self) -> set[Held]:
        """The table and workbook that a server counts against its memory limit."""
        things = (self.table and self.table.held, self.workbook and self.workbook.file)
        return {thing for thing in things if thing}


def form_of(lesson: LabLesson, view: View) -> Form:
    held: Form = view.form or Form()
    if held.trouble:
        return held
    workbook = held.workbook if held.table is lesson.table else None
    return Form(lesson.table, lesson.target, lesson.inputs, "", workbook, lesson.target_gaps)


def _remarks(lesson: LabLesson, form: Form) -> dict[str, str]:
    """Return a remark by column: why it is left out, or how many gaps were filled."""
    if form.trouble or not form.table:
        return {}
    source = lesson.data.source
    filled = {name: f"{n:,} missing, filled in" for name, n in source.filled.items() if n}
    return {**source.left_out, **filled}


def _first_lines(table: Table | None) -> dict[int, str]:
    """Return the start of each line that is offered as the header or first row, by its number."""
    if not (table and (outline := table.outline)):
        return {}
    lines = dict([row for row in outline.aside if row[0] < outline.lines[0]][:MOST_ABOVE])
    for row, line in enumerate(outline.lines[: 2 * FIRST_ROWS].tolist()):
        lines[line] = [column.text(row) for column in table.columns[:FIRST_ROWS]]
    return {n: ", ".join(cell[:40] for cell in cells if cell.strip()) for n, cells in lines.items()}


@readout("data", "form")
def preview(lesson: LabLesson, view: View) -> Frame:
    statement = lesson.description() if lesson.table else ""
    frame = {"statement": statement, "table_limits": LIMITS}
    if not view.live:
        return frame
    form = form_of(lesson, view)
    gappy = {c.name for c in form.table.columns if has_word_gaps(c)} if form.table else set()
    names_gaps = (lesson.gaps, lesson.word_gaps) == ("fill", "category")
    return frame | {
        "preview": render(
            "./preview",
            lesson=lesson,
            form=form,
            kind_of=kind_with_gaps if names_gaps else kind_of,
            word_gaps_in_inputs=not gappy.isdisjoint(form.inputs),
            word_gaps_in_target=form.target in gappy,
            lines=_first_lines(form.table),
            remarks=_remarks(lesson, form),
            rows=range(min(form.table.n_rows, FIRST_ROWS) if form.table else 0),
        )
    }


@action(name="table", doing="Reading the table")
def upload(page: Page, message: Message) -> Slices[None]:
    try:
        file = File.of((yield from page.uploaded(message)))
        if sheets := (yield from stretch(sheets_to_choose(file), 0, 0.05)):
            form = yield from _read_sheet(page, Workbook(file, sheets, sheets[0]))
        else:
            form = Form((yield from read_shared(file, "", page.make_room)))
    except NoRoomError:
        raise
    except InputError as error:
        raise InputError(f"{quote(message.get('name'))} was not loaded. {error}") from None
    _offer(page, form)


@action(doing="Reading the sheet")
def sheet(page: Page, message: Message) -> Slices[None]:
    if not (workbook := _form(page).workbook):
        raise InputError("Upload the workbook again, to choose another of its sheets.")
    k = read_whole(message.get("value"), "The sheet", 0, len(workbook.sheets) - 1)
    _offer(page, (yield from _read_sheet(page, workbook._replace(sheet=workbook.sheets[k]))))


@action(doing="Reading the table again")
def table_start(page: Page, message: Message) -> Slices[None]:
    """Choose the header or the first row of data. The columns get their default roles again."""
    form, name = _form(page), "header" if message.get("name") == "header" else "first_row"
    if not form.table:
        raise InputError("Load a table first.")
    line = page.lesson.setting(name).read(message.get("value"))
    start = FirstLines(line) if name == "header" else FirstLines(form.table.start.header, line)
    table = yield from reread(form.table, start, page.make_room)
    _offer(page, Form(table, workbook=form.workbook))


@action()
def target_gaps(page: Page, message: Message) -> None:
    """Set what becomes of rows with no target.

    This goes through the form, where a target of ticks and blanks waits until it is set.
    """
    value = page.lesson.setting("target_gaps").read(message.get("value"))
    _offer(page, _form(page)._replace(target_gaps=value, trouble=""))


@action()
def role(page: Page, message: Message) -> None:
    """Make a column the target or an input, or leave it out. A former target becomes an input."""
    form, wanted = _form(page), message.get("value")
    if not (table := form.table):
        raise InputError("Load a table first.")
    name = table.names[read_whole(message.get("name"), "The column", 0, len(table.names) - 1)]
    target, inputs = form.target, set(form.inputs) - {name}
    if wanted == "target":
        inputs |= {target} if kind_with_gaps(table.column(target)).usable else set()
        target = name
    elif wanted == "input":
        inputs.add(name)
    chosen = tuple(each for each in table.names if each in inputs - {target})
    if (target, set(chosen)) != (form.target, set(form.inputs)):  # Or the weights would be lost.
        _offer(page, form._replace(target=target, inputs=chosen, trouble=""))


@action()
def no_inputs(page: Page, message: Message) -> None:
    """Leave out every input, which is the quick way to choose a few columns of a wide table."""
    _offer(page, _form(page)._replace(inputs=(), trouble=""))


@action()
def drop_form(page: Page, message: Message) -> None:
    """Discard the form's choices, and go back to the table in use if there is one."""
    held = _form(page)
    is_in_use = held.table and held.table is page.lesson.own["table"]
    page.view.form = held._replace(trouble="") if is_in_use else None


def _form(page: Page) -> Form:
    assert isinstance(page.lesson, LabLesson)
    return form_of(page.lesson, page.view)


def _read_sheet(page: Page, workbook: Workbook) -> Slices[Form]:
    try:
        table = yield from read_shared(workbook.file, workbook.sheet, page.make_room)
    except NoRoomError:
        raise
    except InputError as error:  # Another sheet may do.
        return Form(trouble=str(error), workbook=workbook)
    return Form(table, workbook=workbook)


def _offer(page: Page, form: Form) -> None:
    """Use the form's choices, or keep them in the form if they cannot be used.

    There the next click may mend them.
    """
    page.make_room(0, form.held)
    if table := form.table:
        try:
            _use(page, table, form)
        except NoRoomError:
            raise
        except InputError as error:
            form = form._replace(trouble=str(error))
            if not form.target:
                target = default_target(table).name
                usable = (c.name for c in table.columns if kind_with_gaps(c).usable)
                form = form._replace(target=target, inputs=tuple(n for n in usable if n != target))
    page.view.form = form if form.trouble or form.workbook else None


def _use(page: Page, table: Table, form: Form) -> None:
    """Give the lesson a table and the form's choices, or default roles if there is no target."""
    lesson, usual = page.lesson, page.lesson.usual_recipe(table)
    if form.target and not form.inputs:
        raise InputError("Make at least one column an input.")
    chosen = ("target", "inputs", "target_gaps") if form.target else ()
    columns = {name: getattr(form, name) for name in chosen}
    is_new = table is not lesson.own["table"]
    with page.work_sender.replacing() if is_new else nullcontext():
        lesson.change(table=table, **columns, **usual)
    if usual:
        labels = ", ".join(lesson.setting(name).label for name in usual)
        page.tell(f"These are back at their defaults: {labels}.", "news")


TABLE = Card(
    "table",
    template="./table",
    readouts=(preview,),
    actions=(upload, sheet, table_start, target_gaps, role, no_inputs, drop_form),
)
