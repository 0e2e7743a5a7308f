"""The lesson that a command starts from: a name, a file or a link, and changes on top."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from geoapp.data.tables import read_table
from geoapp.errors import InputError, at, quote
from geoapp.lessons import LESSONS, LabLesson, Lesson, lesson_named
from geoapp.lessons.history import Run
from geoapp.runs import files, links, playground, saved
from geoapp.runs.recognising import NO_SETTINGS, lesson_of

Note = Callable[[str], None]


def start_lesson(
    lesson: str | None,
    settings: Sequence[str],
    origin: str | Lesson | None,
    data: Path | None,
    weights: Path | None,
    note: Note,
) -> Lesson:
    """`settings` holds texts of the form NAME=VALUE. An exercise gives a lesson as the origin."""
    if isinstance(origin, Lesson):
        started, slug = origin, origin.slug
        if lesson not in (None, slug):
            raise InputError(f"This exercise belongs to the {slug} lesson, not to {quote(lesson)}.")
        note_if_met(started, note)
    else:
        run = None if origin is None else _read_origin(origin, lesson, note)
        slug = lesson or (run and run.lesson) or (data and LabLesson.slug) or ""
        if not slug:
            raise InputError(f"Name a lesson ({', '.join(LESSONS)}), or give --from.")
        started = lesson_named(slug)()
        if run:
            started.restore(run)

    changes: dict[str, object] = {}
    if data:
        if not isinstance(started, LabLesson):
            raise InputError(f"Only the lab takes --data, and this is the {slug} lesson.")
        if isinstance(origin, str) and playground.is_playground(links.split(origin)):
            changes |= started.usual_recipe()
        with at(data):
            changes["table"] = read_table(files.read_file(data))
    for text in settings:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quote(text)}.")
        changes[started.setting(name.strip()).name] = value
    epoch = started.epoch
    started.change(**changes)
    if started.epoch < epoch:
        note("These settings define another run, so it starts from new weights at epoch 0.")
    for text in started.data.source.notes if isinstance(started, LabLesson) else ():
        note(text)
    if weights:
        with at(weights):
            started.layers = saved.load(files.read_file(weights))
    return started


def note_if_met(begun: Lesson, note: Note) -> None:
    """Say so if a lesson at the start of its exercise leaves a student nothing to do."""
    begun.train(0)  # Makes the scores on a large table exact, as marking does.
    exercise = begun.exercise
    if exercise and not exercise.unmet_goals(begun):
        note(
            f"The exercise {quote(exercise.name)} meets every goal at its start, so an untouched "
            "hand-in passes. Tighten a goal, or start from other weights."
        )


def _read_origin(origin: str, slug: str | None, note: Note) -> Run:
    if os.path.exists(origin) or not re.search(r"://|[?#]|%23", origin):
        with at(Path(origin)):
            return saved.read_run(files.read_file(Path(origin)))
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
