"""Marking hand-ins. Every goal is computed again from the weights, on the exercise's own data."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.course.exercise import Exercise
from geoapp.course.goals import unmet
from geoapp.course.hand_ins import Cover, match_hand_in, read_cover
from geoapp.course.judging import Verdict, judge
from geoapp.course.points import ScoredPart, marked_questions, name_of, parts_of, worth_of
from geoapp.course.tour import Tour
from geoapp.course.variants import variant
from geoapp.errors import InputError, quote
from geoapp.grading import copying
from geoapp.grading.submissions.search import Found
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.storage import loading, saved
from geoapp.model.storage.versions import read_version

Draw = Callable[[Lesson], str]
HEADING = ("format", "version", "lesson", "settings", "table", "paint")
OLDER = "The hand-in says that it was made for an older version, and is marked by the present one."


@dataclass
class Result:
    file: str
    cover: Cover = field(default_factory=Cover)
    fault: str = ""  # Why it could not be marked: it is damaged, or it breaks a lock.
    is_damaged: bool = False
    values: tuple[float, ...] = ()  # One for each goal, unless it could not be marked.
    missed: list[str] = field(default_factory=list)  # The goals that are not met.
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # By the question's key.
    wrong: list[str] = field(default_factory=list)  # The names of the questions not got right.
    earned: tuple[ScoredPart, ...] = ()
    dragged: tuple[float, ...] = ()  # The weights that should be its student's alone.
    twins: list[str] = field(default_factory=list)  # Files with its variant or dragged weights.
    changes: str = ""  # To the exercise since, or to a model to fit it. The student is told too.
    notes: list[str] = field(default_factory=list)
    picture: str = ""

    @property
    def points(self) -> float:
        return sum(part.points for part in self.earned)

    @property
    def reason(self) -> str:
        """The reason that the hand-in did not pass, or "" if it did."""
        lists = {"Not met": self.missed, "Not right": self.wrong}
        return self.fault or " ".join(f"{k}: {'; '.join(v)}." for k, v in lists.items() if v)

    @property
    def passed(self) -> bool:
        return not self.reason


class Marker:
    """The marker of one exercise's hand-ins, which works out only once what they all share."""

    def __init__(self, exercise: Exercise, draw: Draw | None = None) -> None:
        self.exercise, self._draw = exercise, draw
        self.goals, self.parts = Tour(exercise).goals(), parts_of(exercise)
        self.questions = marked_questions(exercise)
        self.worth = worth_of(exercise)
        # Building a lesson takes longer than marking one, and a class's runs mostly start alike.
        self._start_with = lru_cache(maxsize=8)(lambda text: loading.read_start(json.loads(text)))
        self._seeded = lru_cache(maxsize=8)(lambda start, seed: start.twin(seed=seed))
        self._lesson, self._spare = exercise.begin(), exercise.begin() if exercise.steps else None

    def mark(self, file: str, fields: Any) -> Result:
        """Mark one hand-in. This never raises, so no file can stop the marking of the others."""
        mark = Result(file, read_cover(fields), is_damaged=True)
        try:
            self._fill_in(mark, fields)
        except InputError as error:
            mark.fault = str(error)
        except Exception as error:  # An instructor's own measure may fail on odd weights.
            mark.fault = f"Marking it failed with {type(error).__name__}: {quote(error, 200)}."
        if self._draw and not mark.fault:
            with suppress(Exception):  # A network that cannot be drawn keeps its marks.
                mark.picture = self._draw(self._lesson)
        return mark

    def _read(self, fields: Any) -> Run:
        if not (isinstance(fields, dict) and isinstance(settings := fields.get("settings"), dict)):
            return loading.read_fields(fields)
        heading = {key: fields.get(key) for key in (*HEADING, *self._lesson.own_data)}
        heading["settings"] = {name: value for name, value in settings.items() if name != "seed"}
        start = self._start_with(json.dumps(heading))
        if "seed" in settings:  # Each Reset picks another, and no other setting follows it.
            start = self._seeded(start, start.setting("seed").read(settings["seed"]))
        return loading.read_progress(fields, start)

    def _fill_in(self, mark: Result, fields: Any) -> None:
        lesson, run = self._lesson, self._read(fields)
        mark.is_damaged = False
        exercise = variant(self.exercise, mark.cover.identifier)
        mark.notes = _notes(exercise, mark.cover, run)
        mark.is_damaged = True
        matched = match_hand_in(exercise, run, fields, self._read, to_mark=True)
        mark.is_damaged = False
        mark.cover = mark.cover._replace(replies=matched.replies)
        mark.changes = matched.changes and f"{OLDER} {matched.changes}"
        mark.notes += filter(None, [mark.changes])
        lesson.rules = Tour(exercise).task(len(exercise.steps))
        adapted = lesson.restore(run)  # Checks the locks, and measures the weights.
        mark.notes += adapted
        mark.changes = " ".join([mark.changes, *adapted]).strip()
        lesson.undo_stack.clear()
        tour = Tour.resumed(exercise, matched.work)
        if not lesson.takes_models:
            mark.dragged = copying.dragged_weights(exercise, [run, *tour.handed_in().values()])
        values = tuple(tour.values(lesson, self._spare))
        replies, version = mark.cover.replies, read_version(fields["version"], "file")
        verdicts = {
            question.key: judge(question, replies.get(question.key, ""), exercise, version)
            for question in self.questions
        }
        mark.values, mark.missed, mark.verdicts = values, unmet(self.goals, values), verdicts
        mark.wrong = [name_of(q) for q in self.questions if not verdicts[q.key].is_right]
        mark.earned = tuple(part for part in self.parts if self._is_earned(part, mark))
        if asked := [(k, s.prediction) for k, s in enumerate(exercise.steps) if s.prediction]:
            right = sum(tour.answers.get(k) == prediction.correct for k, prediction in asked)
            mark.notes.append(f"It has {right} of {len(asked)} predictions right.")

    def _is_earned(self, part: ScoredPart, mark: Result) -> bool:
        if part.question:
            return mark.verdicts[part.question.key].is_right
        return all(self.goals[k].is_met(mark.values[k]) for k in part.goals)


def mark_all(exercise: Exercise, hand_ins: Iterable[Found]) -> list[Result]:
    marker = Marker(exercise)
    marks, senders = [], []
    for k, found in enumerate(hand_ins):
        marks.append(_mark_file(marker, found))
        senders.append(found.sender.key if found.sender else k)
    identifiers = {k: mark.cover.identifier for k, mark in enumerate(marks) if exercise.vary}
    variants = copying.same_variant(identifiers)
    weights = copying.same_weights({k: mark.dragged for k, mark in enumerate(marks)})
    for k in {*variants, *weights}:
        others = sorted({*variants.get(k, ()), *weights.get(k, ())})
        marks[k].twins = [marks[j].file for j in others if senders[j] != senders[k]]
    return marks


def _mark_file(marker: Marker, found: Found) -> Result:
    fields, fault = fields_of(found)
    mark = Result(found.name, fault=fault) if fault else marker.mark(found.name, fields)
    name, known_by = (found.sender.name, found.sender.id) if found.sender else ("", "")
    if doubt := copying.identifier_note(
        mark.cover.identifier, name or mark.cover.student, known_by
    ):
        mark.notes.append(doubt)
    return mark


def fields_of(found: Found) -> tuple[Any, str]:
    """Return a file's parsed JSON and "", or else None and why it could not be read."""
    try:
        return (None, found.fault) if found.fault else (saved.load(found.content), "")
    except InputError as error:
        return None, str(error)


def _notes(exercise: Exercise, cover: Cover, run: Run) -> list[str]:
    """List what an instructor would want to know about a hand-in, though it costs no points."""
    name, start = cover.exercise, exercise.start.progress.network.theta
    notes = {
        f"It was handed in for {quote(name)}.": name and name.rpartition("/")[2] != exercise.name,
        "It has no name.": not cover.student,
        "It has no written answer.": exercise.question and not cover.answer,
        "Its weights are the starting ones.": np.array_equal(run.progress.network.theta, start),
    }
    return [note for note, applies in notes.items() if applies]
