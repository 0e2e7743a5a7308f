"""A hand-in: a saved run, with the exercise's name and what the student typed."""

import json
from typing import NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.errors import InputError
from geoapp.model import saved
from geoapp.model.history import Run

MAX_STUDENT = 200
MAX_ANSWER = 10_000  # A cell in Excel holds 32,767 characters.
LIMITS = {"exercise": 255, "student": MAX_STUDENT, "answer": MAX_ANSWER}


class Cover(NamedTuple):
    """What a hand-in adds to a saved run. A plain saved run has all three empty."""

    exercise: str = ""
    student: str = ""
    answer: str = ""


class HandIn(NamedTuple):
    exercise: str
    student: str
    answer: str
    run: Run


def write_hand_in(exercise: Exercise, run: Run, student: str, answer: str) -> str:
    """The goals need not be met, but the locks must hold."""
    exercise.check(run)
    cover = Cover(exercise.name, student.strip(), answer.strip())
    if not cover.student:
        raise InputError("Type your name, so that the hand-in can be marked as yours.")
    for what, text, limit in (
        ("name", cover.student, MAX_STUDENT),
        ("answer", cover.answer, MAX_ANSWER),
    ):
        if len(text) > limit:
            raise InputError(f"Your {what} has {len(text):,} characters. Shorten it to {limit:,}.")
    return saved.dump(cover._asdict() | json.loads(saved.write_run(run)))


def read_hand_in(content: str | bytes) -> HandIn:
    return HandIn(*read_cover(saved.load(content)), saved.read_run(content))


def read_cover(fields: object) -> Cover:
    """Never fails, so that even a damaged run can be traced to its student."""
    given = fields if isinstance(fields, dict) else {}
    texts = {key: given[key] for key in LIMITS if isinstance(given.get(key), str | int)}
    return Cover(**{key: str(text).strip()[: LIMITS[key]] for key, text in texts.items()})
