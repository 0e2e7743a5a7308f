"""Questions that mark themselves. docs/questions.md describes their keys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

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
    work_out,
)
from geoapp.course.questions.replies import MAX_CHOICE, number_text
from geoapp.errors import InputError, at, quote, suggest
from geoapp.model.editing.notation import Notation
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_number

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
        return self.text_of(self.numbers_in(reply))

    def numbers_in(self, reply: str) -> Array:
        return self.grid.read(reply) if self.grid else np.array([[read_cell(reply)]])

    def text_of(self, numbers: Array) -> str:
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
            self.numbers_in(reply)
        except InputError as error:
            return str(error)
        return ""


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
    _, layer, array = layer_quantities(notation)[name]
    return AnswerGrid(notation.units[layer], notation.units[layer - 1] if array == "W" else ("",))


def _read_quantity(fields: Mapping[str, Any], start: Lesson, place: Place) -> str:
    with at("quantity"):
        name, of_layers = fields["quantity"], layer_quantities(start.notation)
        if not (
            isinstance(name, str) and (name in of_layers or name in quantities(start.notation))
        ):
            known = chain(of_layers, quantities(start.notation))
            raise InputError(f"There is no {quote(name)} here. {suggest(name, known)}")
        if not np.isfinite(work_out(name, start, place)).all():
            raise InputError("With these weights, it is no finite number.")
    if "tolerance" not in fields:
        raise InputError("It needs a line such as tolerance = 0.001, since students round.")
    return name
