"""Judges a student's reply to a question, by the network that the question is about."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from geoapp.arrays import Array
from geoapp.course.exercise import Exercise
from geoapp.course.moments import Moment
from geoapp.course.questions.grids import as_written
from geoapp.course.questions.quantities import work_out
from geoapp.course.questions.question import MOST_QUESTIONS, ROUNDING, Question
from geoapp.course.questions.replies import as_version_2_read
from geoapp.course.tour import Tour
from geoapp.errors import InputError, at, quote
from geoapp.model.lesson import Lesson
from geoapp.model.storage.versions import VERSION


class Verdict(NamedTuple):
    is_right: bool
    expected: str
    note: str = ""  # Why the reply could not be compared with that, or how much of it is right.


def judge(question: Question, reply: str, exercise: Exercise, version: int = VERSION) -> Verdict:
    """Judge a reply. `exercise` is the whole exercise, in the student's own variant.

    `version` is that of the hand-in, which keeps the mark that its own version gave it.
    """
    if "withheld" in question.fields:
        raise InputError(f"This copy of the exercise lacks the answer to {question.name}.")
    if question.choices:
        return Verdict(
            reply.strip() == question.correct, question.correct, question.fault_in(reply)
        )
    wanted = _value(question, exercise) if question.answer is None else question.answer
    # Of an answer such as 1/3, no rounded form would be right.
    expected = (
        as_written(question.fields["answer"])
        if question.endless_numbers
        else question.text_of(wanted)
    )
    if version <= 2 and reply.strip():
        if (noted := as_version_2_read(reply)) is None:
            return Verdict(False, expected, f"{quote(reply)} was not taken as a number.")
        reply = noted
    if fault := question.fault_in(reply):
        return Verdict(False, expected, fault)
    is_near = abs(question.numbers_in(reply) - wanted) <= question.tolerance + ROUNDING * abs(
        wanted
    )
    is_partly_right = is_near.any() and not is_near.all()
    note = f"Entries right: {is_near.sum()} of {is_near.size}." if is_partly_right else ""
    return Verdict(bool(is_near.all()), expected, note)


@lru_cache(maxsize=8)
def lesson_for(question: Question, exercise: Exercise) -> Lesson:
    """Return a lesson that holds the question's moment. Callers share it."""
    return moment_of(question, exercise).as_lesson()


def moment_of(question: Question, exercise: Exercise) -> Moment:
    """Return the state in which a question's step or exercise opens, with nothing changed."""
    k = len(exercise.steps) if question.step is None else question.step
    return Tour(exercise).opening(k) if exercise.steps else exercise.first_moment


@lru_cache(maxsize=4 * MOST_QUESTIONS)
def _value(question: Question, exercise: Exercise) -> Array:
    with at(question.name.capitalize()):
        return work_out(question.quantity, lesson_for(question, exercise), question.place)


def tolerance_notes(exercises: Iterable[Exercise]) -> list[str]:
    """Return a warning for each question that lacks a tolerance and so fails a rounded reply."""
    return [
        f"In the exercise {quote(exercise.name)}, {each.name} has no tolerance, so a rounded "
        f"reply such as {each.endless_numbers[0]:.4g} is marked wrong. Give it a line such as "
        "tolerance = 0.001, or tolerance = 0 if only the exact value will do."
        for exercise in exercises
        for each in exercise.all_questions
        if each.endless_numbers and "tolerance" not in each.fields
    ]
