"""Reading an exercise from a TOML file, or from the fields that such a file holds."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from geoapp.course.exercise import Exercise
from geoapp.course.files.keys import (
    KEYS,
    check_keys,
    read_key,
    read_names,
    read_points,
    read_question_points,
    read_switch,
    read_text,
    read_texts,
)
from geoapp.course.files.safeguards import conflicts, guarded, hidden_for, lifted_locks
from geoapp.course.files.toml import parse
from geoapp.course.goals import read_goals
from geoapp.course.questions.giveaways import VALUES, WORKED_OUT, giveaways
from geoapp.course.questions.question import read_questions
from geoapp.course.steps import Step, read_hide, read_steps
from geoapp.data.own import FileData
from geoapp.data.tables import Table, unpack_table
from geoapp.data.tables.formats.outline import FirstLines
from geoapp.data.tables.packing import PREFIX
from geoapp.errors import InputError, at, quote
from geoapp.model.folders import folders, lesson_named
from geoapp.model.history import EARLIER_STEP, SHOW_ME
from geoapp.model.lesson import Lesson
from geoapp.model.storage import files
from geoapp.model.storage.own_data import file_kinds, read_own, table_start
from geoapp.model.storage.versions import as_read_by, implied_settings, read_as, read_version

TRAINING_CONTROLS = frozenset({"train", "step", "solve", "seeds", "why"})


def read_exercise(path: Path | str) -> Exercise:
    path = Path(path)
    with at(path):
        fields, home = parse(files.read_file(path)), path.absolute().parent.parent
        if home.name in folders() and home.samefile(folders()[home.name]):
            fields.setdefault("lesson", home.name)  # So that the lesson's folder can be renamed.
        exercise = build_exercise(path.stem, fields, path.parent)
        # An older file keeps its meaning, so that its hand-ins keep their marks.
        if exercise.cautions and read_version(fields.get("version", 1), "exercise") >= 3:
            raise InputError(" ".join(exercise.cautions))
        return exercise


def build_exercise(name: str, fields: Mapping[str, Any], folder: Path) -> Exercise:
    """Build an exercise from a file's fields. A table that they name is sought in `folder`."""
    read = partial(read_key, fields)
    slug = str(fields.get("lesson"))
    check_keys(fields, (*KEYS, *(lesson_named(slug).own_data if slug in folders() else ())))
    if "lesson" not in fields:
        raise InputError('It needs a line such as lesson = "logic", above the first [heading].')
    kind = read("lesson", lesson_named, None)
    lesson, implied = _read_start(kind, fields, folder)
    start, training = lesson.run, read("training", read_switch, True)
    steps = read_steps(fields.get("steps", []), lesson, training)
    questions = read_questions(fields.get("questions", []), lesson)
    if not (steps or questions or (fields.get("goals") and isinstance(fields["goals"], list))):
        raise InputError(
            "It needs at least one goal, each under the heading [[goals]], or some [[questions]]."
        )
    goals = read_goals(fields.get("goals", []), lesson, "[[goals]]")
    texts = {key: read(key, read_text, "") for key in ("title", "prompt", "question")}
    for key in ("title",) if steps else ("title", "prompt"):
        if not texts[key]:
            raise InputError(f'It needs a line {key} = "…", above the first [heading].')

    lockable = [*kind.declared(), *kind.own_data]
    locked = read("locked", read_names, [], lockable)
    vary = read("vary", read_names, [], [n for n in kind.declared() if n.endswith("seed")])
    page = Step(goals=goals, giveaways=giveaways(questions, lesson))
    hide = read_hide(fields, kind) | (set() if training else TRAINING_CONTROLS)
    steps, hide, cautions = _keep_answers_hidden(steps, page, kind, hide)
    offered = ({"solve", "bumps", "why"} - hide) | {"train"} if training else set()
    kinds = {goal.kind for each in (goals, *(step.goals for step in steps)) for goal in each}
    return Exercise(
        name=name,
        lesson=kind.slug,
        **texts,
        hints=read("hints", read_texts, []),
        locked=locked
        | lesson.needed_locks(kinds)
        | kind.opt_in.difference(fields.get("settings", ())),
        hide=hide,
        offered_help=frozenset(offered | ({SHOW_ME, EARLIER_STEP} if steps else set())),
        training=training,
        goals=goals,
        questions=questions,
        start=start,
        steps=steps,
        implied=implied,
        points=read_points(fields),
        question_points=read_question_points(fields),
        vary=vary,
        cautions=(*lifted_locks(steps, locked | vary, kind), *cautions),
    )


def _keep_answers_hidden(
    steps: tuple[Step, ...], page: Step, kind: type[Lesson], hide: frozenset[str]
) -> tuple[tuple[Step, ...], frozenset[str], list[str]]:
    """Return the steps and the file's `hide` with what marked questions add, and any conflicts."""
    may_train = not {"train", "step"} <= hide
    if any(step.giveaways or VALUES in hide | step.hide for step in (*steps, page)):
        hide |= WORKED_OUT - {card for step in steps for card in step.cards}
    if steps:
        steps, said = guarded(steps, page, kind, may_train)
        return steps, hide, said
    hide |= hidden_for(page.giveaways, page, kind)
    return steps, hide, conflicts(page.giveaways, page, may_train)


def _read_start(
    kind: type[Lesson], fields: Mapping[str, Any], folder: Path
) -> tuple[Lesson, frozenset[str]]:
    """Return the starting lesson, and the names of the settings that older defaults gave it."""
    version = read_version(fields.get("version", 1), "exercise")
    for key in ("table", "paint"):
        if key in fields and key not in kind.own_data and not (key == "table" and kind.table_keys):
            raise InputError(f"{key}: The {kind.slug} lesson takes none.")
    inline = kind.own_data.keys() - {"table", *file_kinds(kind)}
    own = read_own({key: fields.get(key) for key in inline}, kind)
    sheet = read_key(fields, "sheet", read_text, "")
    if sheet and "table" not in fields:
        raise InputError('sheet: It needs a workbook, as in table = "marks.xlsx".')
    with at("[settings]"):
        given = check_keys(fields.get("settings", {}), (*kind.declared(), *kind.table_keys))
        lines = table_start(kind, given)
    if "table" in fields:
        with at("table"):
            own["table"] = _read_table(fields["table"], folder, sheet, lines, version)
    for key, own_kind in file_kinds(kind).items():
        if key in fields:
            own[key] = read_key(fields, key, _read_files, None, own_kind, folder)
    with at("[settings]"):
        implied = implied_settings(version, kind, given, own)
        start = kind.for_exercise(**{**given, **implied}, **own)
    if "weights" in fields:
        with at("[[weights]]"):
            start.layers = fields["weights"]
    return start, frozenset(implied)


def _read_files(value: object, own_kind: type[FileData], folder: Path) -> FileData:
    """Read data given as a file's name or a list of names, or packed as in a saved run."""
    if isinstance(value, str) and value.startswith(own_kind.prefix):
        return own_kind.from_fields(value).for_page()
    if not (names := read_texts(value)) or any("\0" in name for name in names):
        raise InputError(f"It must be a file's name, in quotes, not {quote(value)}.")
    return own_kind.read(*(folder / name.replace("\\", "/") for name in names)).for_page()


def _read_table(value: object, folder: Path, sheet: str, start: FirstLines, version: int) -> Table:
    """Read a table given as a file's name, as its cells, or packed as in a saved run."""
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"It must be a file's name or its cells, in quotes, not {quote(value)}.")
    if value.startswith(PREFIX):
        return as_read_by(version, unpack_table(value))
    if "\n" in value.strip():
        return read_as(version, value, sheet, start)
    path = folder / value.strip().replace("\\", "/")  # Written on Windows, served from Linux.
    with at(path):
        return read_as(version, files.read_file(path), sheet, start)
