"""The lesson that a command starts from: a name, a file or a link, and changes on top."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from geoapp.cli.given_weights import assumptions, fit_settings, read_weights
from geoapp.data.tables import read_table
from geoapp.errors import InputError, at, quote
from geoapp.model.folders import lesson_named, lessons
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.storage import files, links, loading
from geoapp.model.storage.link_owners import NO_SETTINGS, lesson_of
from geoapp.model.storage.own_data import file_kinds, table_start

Note = Callable[[str], None]


def start_lesson(
    lesson: str | None,
    settings: Sequence[str],
    origin: str | Lesson | None,
    data: Sequence[Path],
    weights: Path | None,
    note: Note,
    sheet: str = "",
) -> Lesson:
    """Return the lesson that a command's options describe.

    `settings` holds texts of the form NAME=VALUE. An exercise gives a lesson as the origin.
    """
    if isinstance(origin, Lesson):
        started, slug = origin, origin.slug
        if lesson not in (None, slug):
            raise InputError(f"This exercise belongs to the {slug} lesson, not to {quote(lesson)}.")
    else:
        run = None if origin is None else _read_origin(origin, lesson, note)
        slug = lesson or (run and run.lesson) or next(iter(_taking_tables() if data else ()), "")
        if not slug:
            raise InputError(f"Name a lesson ({', '.join(lessons())}), or give --from.")
        started = lesson_named(slug)()
        if run:
            started.restore(run)

    changes: dict[str, object] = {}
    for text in settings:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quote(text)}.")
        changes[started.setting(name.strip()).name] = value
    stated = set(changes)
    if sheet and not (data and "table" in started.own_data):
        raise InputError("--sheet names a sheet of the workbook that --data gives.")
    if data and (kinds := file_kinds(type(started))):
        changes |= {name: kind.read(*data) for name, kind in kinds.items()}
    elif data:
        if "table" not in started.own_data:
            takers = _taking_tables() + [
                each for each, kind in lessons().items() if file_kinds(kind)
            ]
            raise InputError(f"The {slug} lesson takes no --data. These do: {', '.join(takers)}.")
        if data[1:]:
            raise InputError("A table is one file, so give --data once.")
        start = table_start(type(started), changes)
        with at(data[0]):
            changes["table"] = table = read_table(files.read_file(data[0]), sheet, *start)
        if isinstance(origin, str) and started.translate_link(links.split(origin)):
            changes = started.usual_recipe(table) | changes
        if weights and "standardize" in started.declared():
            changes.setdefault("standardize", False)
    epoch, remarks = started.epoch, []
    started.change(**changes)
    if weights:
        with at(weights):
            given = read_weights(files.read_file(weights))
            fit_settings(started, given, stated)
            started.layers = given.layers
        remarks = assumptions(started, given, stated)
    if started.epoch < epoch:
        note("These settings define another run, so it starts from new weights at epoch 0.")
    for text in (*started.notes(), *remarks):
        note(text)
    return started


def _taking_tables() -> list[str]:
    return [slug for slug, kind in lessons().items() if "table" in kind.own_data]


def _read_origin(origin: str, slug: str | None, note: Note) -> Run:
    if os.path.exists(origin) or not re.search(r"://|[?#]|%23", origin):
        with at(Path(origin)):
            return loading.read_run(files.read_file(Path(origin)))
    named = lesson_of(links.split(origin))
    if not (slug := named or slug):
        raise InputError(
            "That is neither a Playground link with settings after its #, nor a link to a lesson."
        )
    link = links.read_link(origin, lesson_named(slug))
    if not (named or link.has_settings or link.has_weights):
        raise InputError(NO_SETTINGS)
    if link.problems:  # A page can show a problem beside the result. A script would miss it.
        raise InputError(" ".join(["The link cannot be used.", *link.problems]))
    for text in link.notes:
        note(text)
    return link.run
