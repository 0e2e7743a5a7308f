"""Questions that mark themselves. docs/questions.md describes their keys."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from geoapp.course.keys import (
    check_keys,
    read_choices,
    read_correct,
    read_key,
    read_name,
    read_points,
    read_switch,
    read_text,
)
from geoapp.course.quantities import Place, quantities, read_place, work_out
from geoapp.course.replies import MAX_REPLY, as_version_2_read, number_text
from geoapp.errors import InputError, at, quote
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.model.numerals import AmbiguousNumberError, number_in
from geoapp.model.settings import read_number
from geoapp.model.versions import VERSION

if TYPE_CHECKING:
    from geoapp.course.exercise import Exercise
    from geoapp.course.moments import Moment

MOST_QUESTIONS = 30
FAR = 1e15
ROUNDING = 1e-12  # In floating point, 0.4 − 0.3 is a little over 0.1.
COMMON = ("ask", "explain", "practice", "points")
# Each kind of question is known by one key, and may have these too.
KINDS = {
    "correct": ("choices",),
    "answer": ("tolerance",),
    "quantity": ("tolerance", "input", "example"),
    "withheld": ("choices", "tolerance", "input", "example"),  # See `Question.public_fields`.
}
SECRET = ("correct", "answer", "quantity", "explain")


class Verdict(NamedTuple):
    is_right: bool
    expected: str
    note: str = ""  # Why the reply could not be compared with that.


@dataclass(frozen=True, eq=False)
class Question:
    key: str  # "2", or "step 3.1".
    ask: str
    step: int | None = None  # Counted from 0.
    points: float | None = None
    is_marked: bool = True
    explain: str = ""
    choices: tuple[str, ...] = ()  # With none, it asks for a number.
    correct: str = ""
    answer: float | None = None
    quantity: str = ""
    place: Place = field(default_factory=Place)
    tolerance: float = 0
    fields: Mapping[str, Any] = field(default_factory=dict)  # As they were written.

    @property
    def name(self) -> str:
        """For a sentence: “question 2”, or “question 1 of step 3”."""
        number = self.key.rpartition(".")[2]
        return f"question {number}" + ("" if self.step is None else f" of step {self.step + 1}")

    @property
    def public_fields(self) -> Mapping[str, Any]:
        """Enough to ask a marked question, and nothing to answer it with."""
        if not self.is_marked:
            return self.fields
        return {k: value for k, value in self.fields.items() if k not in SECRET} | {
            "withheld": "quantity" if self.is_worked_out else True
        }

    @property
    def is_worked_out(self) -> bool:
        """Whether its answer comes from the network, which a public copy knows too."""
        return bool(self.quantity) or self.fields.get("withheld") == "quantity"

    @property
    def defies_rounding(self) -> bool:
        """Whether a reply must be exact, though the answer has more digits than a page prints."""
        if self.answer is None or self.tolerance:
            return False
        return not math.isclose(float(f"{self.answer:.9g}"), self.answer, rel_tol=ROUNDING)

    def fault_in(self, reply: str) -> str:
        """Why a reply is no answer at all. This gives nothing away."""
        if not reply.strip():
            return "It has no reply."
        if self.choices:
            return (
                "" if reply.strip() in self.choices else f"{quote(reply)} is none of the choices."
            )
        try:
            return f"{quote(reply)} is not a number." if number_in(reply) is None else ""
        except AmbiguousNumberError as question:
            return str(question)

    def judge(self, reply: str, exercise: Exercise, version: int = VERSION) -> Verdict:
        """Judge a reply by the whole exercise, in the student's own variant.

        `version` is that of the hand-in, which keeps the mark that its own version gave it.
        """
        if "withheld" in self.fields:
            raise InputError(f"This copy of the exercise lacks the answer to {self.name}.")
        if self.choices:
            return Verdict(reply.strip() == self.correct, self.correct, self.fault_in(reply))
        wanted = _value(self, exercise) if self.answer is None else self.answer
        # Of an answer such as 1/3, no rounded form would be right.
        expected = str(self.fields["answer"]) if self.defies_rounding else number_text(wanted)
        if version <= 2 and reply.strip():
            if (noted := as_version_2_read(reply)) is None:
                return Verdict(False, expected, f"{quote(reply)} was not taken as a number.")
            reply = noted
        if fault := self.fault_in(reply):
            return Verdict(False, expected, fault)
        given, allowed = number_in(reply), self.tolerance + ROUNDING * abs(wanted)
        return Verdict(given is not None and abs(given - wanted) <= allowed, expected)

    def start(self, exercise: Exercise) -> Lesson:
        """Return a lesson that holds the question's moment. Callers share it."""
        return _lesson_at(self.moment(exercise))

    def moment(self, exercise: Exercise) -> Moment:
        """Return the state in which its step or its exercise opens, with nothing changed."""
        from geoapp.course.tour import Tour  # noqa: PLC0415 (a tour is made of questions)

        k = len(exercise.steps) if self.step is None else self.step
        return Tour(exercise).opening(k) if exercise.steps else exercise.first_moment


@lru_cache(maxsize=8)
def _lesson_at(moment: Moment) -> Lesson:
    lesson = lesson_named(moment.run.lesson)()
    moment.put_into(lesson)
    return lesson


@lru_cache(maxsize=4 * MOST_QUESTIONS)
def _value(question: Question, exercise: Exercise) -> float:
    with at(question.name.capitalize()):
        return work_out(question.quantity, question.start(exercise), question.place)


def all_of(exercise: Exercise) -> list[Question]:
    """In the order that a student meets them: those of the steps, and then its own."""
    return [*(each for step in exercise.steps for each in step.questions), *exercise.questions]


def unanswered(exercise: Exercise, replies: Mapping[str, str]) -> list[Question]:
    return [q for q in all_of(exercise) if q.is_marked and q.fault_in(replies.get(q.key, ""))]


def tolerance_notes(exercises: Iterable[Exercise]) -> list[str]:
    """Tell the author of each question that marks a rounded answer wrong, unless they chose so."""
    return [
        f"In the exercise {quote(exercise.name)}, {each.name} has no tolerance, so a rounded "
        f"reply such as {each.answer:.4g} is marked wrong. Give it a line such as "
        "tolerance = 0.001, or tolerance = 0 if only the exact value will do."
        for exercise in exercises
        for each in all_of(exercise)
        if each.defies_rounding and "tolerance" not in each.fields
    ]


def read_questions(entries: object, start: Lesson, step: int | None = None) -> tuple[Question, ...]:
    heading, prefix = ("[[questions]]", "") if step is None else ("questions", f"step {step + 1}.")
    if not isinstance(entries, list) or len(entries) > MOST_QUESTIONS:
        own = "[[questions]]" if step is None else "[[steps.questions]]"
        raise InputError(f"questions: Give each the heading {own}. There may be {MOST_QUESTIONS}.")
    questions = []
    for number, entry in enumerate(entries, start=1):
        with at(f"{heading} number {number}"):
            questions.append(_read_question(entry, start, f"{prefix}{number}", step))
    return tuple(questions)


def _read_question(entry: object, start: Lesson, key: str, step: int | None) -> Question:
    fields = check_keys(entry, {*COMMON, *KINDS, *KINDS["withheld"]})
    ask, explain = (read_key(fields, name, read_text, "") for name in ("ask", "explain"))
    if not ask:
        raise InputError('It needs a line ask = "…".')
    if len(kinds := KINDS.keys() & fields.keys()) != 1:
        raise InputError("Give it one of these: choices and correct, an answer, or a quantity.")
    kind = kinds.pop()
    if spare := sorted(fields.keys() - {*COMMON, kind, *KINDS[kind]}):
        raise InputError(f"{spare[0]}: It does not go with {kind}.")
    is_marked = not read_key(fields, "practice", read_switch, False)
    if "points" in fields and not is_marked:
        raise InputError("points: A practice question earns none.")

    choices = read_choices(fields) if fields.keys() & {"choices", "correct"} else ()
    if len(set(choices)) < len(choices) or any(len(each) > MAX_REPLY for each in choices):
        raise InputError(f"choices: They must differ, and have at most {MAX_REPLY:,} characters.")
    place = read_place(fields, start)
    return Question(
        key=key,
        ask=ask,
        step=step,
        points=read_points(fields),
        is_marked=is_marked,
        explain=explain,
        choices=choices,
        correct=read_correct(fields, choices) if kind == "correct" else "",
        answer=read_number(fields[kind], kind, -FAR, FAR) if kind == "answer" else None,
        quantity=_read_quantity(fields, start, place) if kind == "quantity" else "",
        place=place,
        tolerance=read_number(fields.get("tolerance", 0), "tolerance", 0, FAR),
        fields=fields,
    )


def _read_quantity(fields: Mapping[str, Any], start: Lesson, place: Place) -> str:
    with at("quantity"):
        name = read_name(fields["quantity"], quantities(start.notation))
        if not math.isfinite(work_out(name, start, place)):
            raise InputError("With these weights, it is no finite number.")
    if "tolerance" not in fields:
        raise InputError("It needs a line such as tolerance = 0.001, since students round.")
    return name
