"""A hand-in: a saved run, with the exercise's name and what the student typed."""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.course.questions.replies import read_replies
from geoapp.course.revisions.records import (
    ASKED,
    NOTHING_REMOVED,
    Removed,
    read_record,
    record_of,
    write_record,
)
from geoapp.course.revisions.updates import MOST_REMOVED, Matched, match_work
from geoapp.course.steps import MOST_STEPS
from geoapp.course.tour import END, Tour
from geoapp.errors import InputError, at
from geoapp.model.history import History, Run
from geoapp.model.storage import loading, saved
from geoapp.model.storage.kept_work import Work

MAX_STUDENT = 200
MAX_ANSWER = 10_000  # A cell in Excel holds 32,767 characters.
LIMITS = {
    "exercise": 255,
    "student": MAX_STUDENT,
    "answer": MAX_ANSWER,
    "identifier": MAX_STUDENT,
    "made": 40,
}
NO_REPLIES: Mapping[str, str] = MappingProxyType({})


class Cover(NamedTuple):
    """The fields that a hand-in adds to a saved run. For a plain saved run, all are empty."""

    exercise: str = ""
    student: str = ""
    answer: str = ""
    replies: Mapping[str, str] = NO_REPLIES  # By the keys of the questions.
    identifier: str = ""  # As it was typed, if the exercise varies.
    made: str = ""  # In ISO 8601, by a clock that the student may have set.


def write_hand_in(
    exercise: Exercise,
    run: Run,
    student: str,
    answer: str,
    tour: Tour | None = None,
    *,
    replies: Mapping[str, str] = NO_REPLIES,
    identifier: str = "",
    removed: Removed = NOTHING_REMOVED,
) -> str:
    """Return a hand-in's JSON. The goals need not be met, but the locks must hold."""
    if task := (tour or Tour(exercise)).task(len(exercise.steps)):
        task.check(run)
    asked = {each.key: replies[each.key] for each in exercise.all_questions if each.key in replies}
    made = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    identifier = identifier or exercise.identifier
    cover = Cover(exercise.name, student.strip(), answer.strip(), asked, identifier, made)
    if not cover.student:
        raise InputError("Type your name, so that the hand-in can be marked as yours.")
    for what, text, limit in (
        ("name", cover.student, MAX_STUDENT),
        ("answer", cover.answer, MAX_ANSWER),
    ):
        if len(text) > limit:
            raise InputError(f"Your {what} has {len(text):,} characters. Shorten it to {limit:,}.")
    fields = {key: value for key, value in cover._asdict().items() if value or key == "answer"}
    fields |= json.loads(saved.write_run(run)) | {ASKED: write_record(exercise, removed)}
    if tour or removed.runs:
        runs = {**(tour.handed_in() if tour else {}), **removed.runs}
        fields["steps"] = {name: json.loads(saved.write_run(each)) for name, each in runs.items()}
    return saved.dump(fields | ({"predictions": tour.predictions()} if tour else {}))


def match_hand_in(
    exercise: Exercise,
    run: Run,
    fields: Mapping[str, Any],
    read: Callable[[Any], Run] = loading.read_fields,
    *,
    to_mark: bool = False,
) -> Matched:
    """Match a hand-in with today's exercise. In a tour, `run` is taken as the last page's."""
    steps, answers = (
        given if isinstance(given := fields.get(key), dict) else {}
        for key in ("steps", "predictions")
    )
    record, runs = read_record(fields.get(ASKED)) or record_of(exercise), dict[str, Run]()
    for name in [name for name in record.steps if name in steps][: MOST_STEPS + MOST_REMOVED]:
        with at(f"Step {name[:20]}"):
            runs[name] = read(steps[name])
    answered = {name: n - 1 for name, n in answers.items() if type(n) is int}
    notes = {key: fields.get(key) for key in (ASKED, "replies")}
    notes["tour"] = {"step": END, "changed": True, "answers": answered}
    return match_work(Work(History((run,)), steps=runs, notes=notes), exercise, to_mark=to_mark)


def read_cover(fields: object) -> Cover:
    """Read a hand-in's cover. This never fails, so a damaged run can be traced to its student."""
    given = fields if isinstance(fields, dict) else {}
    texts = {key: given[key] for key in LIMITS if isinstance(given.get(key), str | int)}
    cut = {key: str(text).strip()[: LIMITS[key]] for key, text in texts.items()}
    return Cover(replies=read_replies(given.get("replies")), **cut)
