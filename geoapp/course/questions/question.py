"""Questions that mark themselves. docs/questions.md describes their keys."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.course.files.keys import (
    check_keys,
    read_choices,
    read_correct,
    read_key,
    read_points,
    read_switch,
    read_text,
)
from geoapp.course.questions.grids import (
    AnswerGrid,
    as_written,
    grid_text,
    read_cell,
    read_grid,
    read_matrix,
)
from geoapp.course.questions.quantities import (
    Place,
    layer_quantities,
    quantities,
    read_place,
    work_out_all,
)
from geoapp.course.questions.replies import MAX_CHOICE, as_version_2_read, number_text
from geoapp.errors import InputError, at, quote, suggest
from geoapp.model.editing.notation import Notation
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_number
from geoapp.model.storage.versions import VERSION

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
    "withheld": ("choices", "tolerance", "input", "example", "grid"),  # See `public_fields`.
}
SECRET = ("correct", "answer", "quantity", "explain")


class Verdict(NamedTuple):
    is_right: bool
    expected: str
    note: str = ""  # Why the reply could not be compared with that, or how much of it is right.


@dataclass(frozen=True, eq=False)
class Question:
    key: str  # "2", or "step 3.1".
    ask: str
    step: int | None = None  # Counted from 0.
    points: float | None = None
    is_marked: bool = True
    explain: str = ""
    choices: tuple[str, ...] = ()  # With none, it asks for a number, or for a grid of them.
    correct: str = ""
    grid: AnswerGrid | None = None
    answer: Array | None = None  # Always a matrix: one number is 1 × 1.
    quantity: str = ""
    place: Place = field(default_factory=Place)
    tolerance: float = 0
    fields: Mapping[str, Any] = field(default_factory=dict)  # As they were written.

    @property
    def name(self) -> str:
        """The question's name in a sentence: “question 2”, or “question 1 of step 3”."""
        number = self.key.rpartition(".")[2]
        return f"question {number}" + ("" if self.step is None else f" of step {self.step + 1}")

    @property
    def public_fields(self) -> Mapping[str, Any]:
        """The fields that students may see, which leave out a marked question's answer."""
        if not self.is_marked:
            return self.fields
        public = {key: value for key, value in self.fields.items() if key not in SECRET}
        if self.grid:
            public["grid"] = {"rows": list(self.grid.rows), "columns": list(self.grid.columns)}
        return public | {"withheld": "quantity" if self.is_worked_out else True}

    @property
    def is_worked_out(self) -> bool:
        """Whether the answer is computed from the network. A public copy can tell this too."""
        return bool(self.quantity) or self.fields.get("withheld") == "quantity"

    @property
    def endless_numbers(self) -> list[float]:
        """The numbers that a reply must meet exactly, though a page would print them rounded."""
        exact = [] if self.answer is None or self.tolerance else self.answer.ravel().tolist()
        return [n for n in exact if not math.isclose(float(f"{n:.9g}"), n, rel_tol=ROUNDING)]

    def as_read(self, reply: str) -> str:
        """Return the numbers that a valid reply is read as, written out as text."""
        return self._text_of(self._numbers_in(reply))

    def _numbers_in(self, reply: str) -> Array:
        return self.grid.read(reply) if self.grid else np.array([[read_cell(reply)]])

    def _text_of(self, numbers: Array) -> str:
        return grid_text(numbers) if self.grid else number_text(numbers.item())

    def fault_in(self, reply: str) -> str:
        """Return why a reply cannot be judged, or "" if it can. This gives no answer away."""
        if not reply.strip():
            return "It has no reply."
        if self.choices:
            return (
                "" if reply.strip() in self.choices else f"{quote(reply)} is none of the choices."
            )
        try:
            self._numbers_in(reply)
        except InputError as error:
            return str(error)
        return ""

    def judge(self, reply: str, exercise: Exercise, version: int = VERSION) -> Verdict:
        """Judge a reply. `exercise` is the whole exercise, in the student's own variant.

        `version` is that of the hand-in, which keeps the mark that its own version gave it.
        """
        if "withheld" in self.fields:
            raise InputError(f"This copy of the exercise lacks the answer to {self.name}.")
        if self.choices:
            return Verdict(reply.strip() == self.correct, self.correct, self.fault_in(reply))
        wanted = _value(self, exercise) if self.answer is None else self.answer
        # Of an answer such as 1/3, no rounded form would be right.
        expected = (
            as_written(self.fields["answer"]) if self.endless_numbers else self._text_of(wanted)
        )
        if version <= 2 and reply.strip():
            if (noted := as_version_2_read(reply)) is None:
                return Verdict(False, expected, f"{quote(reply)} was not taken as a number.")
            reply = noted
        if fault := self.fault_in(reply):
            return Verdict(False, expected, fault)
        is_near = abs(self._numbers_in(reply) - wanted) <= self.tolerance + ROUNDING * abs(wanted)
        is_partly_right = is_near.any() and not is_near.all()
        note = f"Entries right: {is_near.sum()} of {is_near.size}." if is_partly_right else ""
        return Verdict(bool(is_near.all()), expected, note)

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
def _value(question: Question, exercise: Exercise) -> Array:
    with at(question.name.capitalize()):
        return work_out_all(question.quantity, question.start(exercise), question.place)


def all_of(exercise: Exercise) -> list[Question]:
    """List the questions as a student meets them: the steps' first, then the exercise's own."""
    return [*(each for step in exercise.steps for each in step.questions), *exercise.questions]


def unanswered(exercise: Exercise, replies: Mapping[str, str]) -> list[Question]:
    return [q for q in all_of(exercise) if q.is_marked and q.fault_in(replies.get(q.key, ""))]


def tolerance_notes(exercises: Iterable[Exercise]) -> list[str]:
    """Return a warning for each question that lacks a tolerance and so fails a rounded reply."""
    return [
        f"In the exercise {quote(exercise.name)}, {each.name} has no tolerance, so a rounded "
        f"reply such as {each.endless_numbers[0]:.4g} is marked wrong. Give it a line such as "
        "tolerance = 0.001, or tolerance = 0 if only the exact value will do."
        for exercise in exercises
        for each in all_of(exercise)
        if each.endless_numbers and "tolerance" not in each.fields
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
    if len(set(choices)) < len(choices) or any(len(each) > MAX_CHOICE for each in choices):
        raise InputError(f"choices: They must differ, and have at most {MAX_CHOICE:,} characters.")
    place = read_place(fields, start)
    quantity = _read_quantity(fields, start, place) if kind == "quantity" else ""
    answer = _read_answer(fields[kind]) if kind == "answer" else None
    with at(kind):
        grid = _grid_for(fields, answer, start.notation)
    return Question(
        key=key,
        ask=ask,
        step=step,
        points=read_points(fields),
        is_marked=is_marked,
        explain=explain,
        choices=choices,
        correct=read_correct(fields, choices) if kind == "correct" else "",
        grid=grid,
        answer=answer,
        quantity=quantity,
        place=place,
        tolerance=read_number(fields.get("tolerance", 0), "tolerance", 0, FAR),
        fields=fields,
    )


def _read_answer(value: object) -> Array:
    if not isinstance(value, list):
        return np.array([[read_number(value, "answer", -FAR, FAR)]])
    with at("answer"):
        return read_matrix(value, FAR)


def _grid_for(
    fields: Mapping[str, Any], answer: Array | None, notation: Notation
) -> AnswerGrid | None:
    """Return the grid that a question needs. That of a layer has the units' names as headings."""
    if "grid" in fields:
        return read_grid(fields["grid"])
    if answer is not None and isinstance(fields["answer"], list):
        return AnswerGrid.around(answer)
    if (name := fields.get("quantity")) is None or name in quantities(notation):
        return None
    layer, is_matrix, _ = layer_quantities(notation)[name]
    return AnswerGrid(notation.units[layer], notation.units[layer - 1] if is_matrix else ("",))


def _read_quantity(fields: Mapping[str, Any], start: Lesson, place: Place) -> str:
    with at("quantity"):
        name, of_layers = fields["quantity"], layer_quantities(start.notation)
        if not (
            isinstance(name, str) and (name in of_layers or name in quantities(start.notation))
        ):
            known = chain(of_layers, quantities(start.notation))
            raise InputError(f"There is no {quote(name)} here. {suggest(name, known)}")
        if not np.isfinite(work_out_all(name, start, place)).all():
            raise InputError("With these weights, it is no finite number.")
    if "tolerance" not in fields:
        raise InputError("It needs a line such as tolerance = 0.001, since students round.")
    return name
