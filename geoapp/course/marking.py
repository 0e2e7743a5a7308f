"""Marking hand-ins. Every goal is computed again from the weights, on the exercise's own data."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from geoapp.course.exercise import Exercise
from geoapp.course.gathering import Found
from geoapp.course.goals import unmet
from geoapp.course.hand_ins import Cover, read_cover, read_tour
from geoapp.course.tour import Tour
from geoapp.errors import InputError, quote
from geoapp.model import saved
from geoapp.model.folders import lesson_named
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.own_data import write_own
from geoapp.model.versions import VERSION


@dataclass
class Result:
    file: str
    cover: Cover = field(default_factory=Cover)
    passed: bool = False
    reason: str = ""  # Why it did not pass.
    values: tuple[float, ...] = ()  # One for each goal, unless it could not be marked.
    fingerprint: bytes = b""  # Of the weights.
    twins: list[str] = field(default_factory=list)  # The files with these weights, itself too.
    notes: list[str] = field(default_factory=list)


def mark_all(exercise: Exercise, hand_ins: Iterable[Found]) -> list[Result]:
    task = Tour(exercise).task(len(exercise.steps))
    lesson = task.begin() if task else lesson_named(exercise.lesson)()
    marks = [_mark(exercise, lesson, found) for found in hand_ins]
    alike: dict[bytes, list[str]] = defaultdict(list)
    for mark in marks:
        if mark.fingerprint:
            mark.twins = alike[mark.fingerprint]
            mark.twins.append(mark.file)
    return marks


def _mark(exercise: Exercise, lesson: Lesson, found: Found) -> Result:
    mark = Result(found.name, reason=found.fault)
    if found.fault:
        return mark
    try:
        fields = saved.load(found.content)
        mark.cover = read_cover(fields)
        run = _run_on_same_table(exercise, lesson, fields) or saved.read_run(found.content)
        mark.fingerprint = _fingerprint(run)
        mark.notes = _notes(exercise, mark)
        lesson.restore(run)  # Checks the locks, and measures the weights.
        tour = read_tour(exercise, run, fields)
        mark.values = tuple(tour.values(lesson))
    except InputError as error:
        mark.reason = str(error)
        return mark
    lesson.undo_stack.clear()
    missed = unmet(tour.goals(), mark.values)
    mark.passed = not missed
    mark.reason = f"Not met: {'; '.join(missed)}." if missed else ""
    if asked := [(k, step.prediction) for k, step in enumerate(exercise.steps) if step.prediction]:
        right = sum(tour.answers.get(k) == prediction.correct for k, prediction in asked)
        mark.notes.append(f"It has {right} of {len(asked)} predictions right.")
    return mark


def _run_on_same_table(exercise: Exercise, lesson: Lesson, fields: Any) -> Run | None:
    """The run, if it carries the exercise's table, which is then not unpacked and split again."""
    start = exercise.start
    usual = {"format": saved.FORMAT, "version": VERSION, "lesson": start.lesson}
    usual |= {"table": write_own(start.own).get("table"), "paint": None}
    if not (usual["table"] and isinstance(fields, dict)):
        return None
    settings = fields.get("settings")
    is_whole = isinstance(settings, dict) and settings.keys() == start.settings.keys()
    if not is_whole or any(fields.get(key) != value for key, value in usual.items()):
        return None
    lesson.change(**fields["settings"])
    return saved.read_progress(fields, lesson)


def _fingerprint(run: Run) -> bytes:
    theta = run.progress.network.theta + 0.0  # Turns −0 into 0.
    return hashlib.sha256(theta.tobytes()).digest()


def _notes(exercise: Exercise, mark: Result) -> list[str]:
    """What an instructor would want to know, but fails nobody."""
    name, student, answer, *_ = mark.cover
    notes = {
        f"It was handed in for {quote(name)}.": name and name != exercise.name,
        "It has no name.": not student,
        "It has no written answer.": exercise.question and not answer,
        "Its weights are the starting ones.": mark.fingerprint == _fingerprint(exercise.start),
    }
    return [note for note, applies in notes.items() if applies]
