"""The [[steps]] of a tour, as its file gives them. docs/tours.md describes their keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from geoapp.course.files.keys import (
    check_keys,
    read_choices,
    read_correct,
    read_key,
    read_names,
    read_points,
    read_switch,
    read_text,
    read_texts,
)
from geoapp.course.goals import Goal, read_goals
from geoapp.course.moments import Setup
from geoapp.course.questions.giveaways import VALUES, Giveaway, giveaways
from geoapp.course.questions.question import Question, read_questions
from geoapp.errors import InputError, at
from geoapp.model.editing.notation import Notation
from geoapp.model.lesson import Lesson
from geoapp.model.looks import LOOKS, check_looks, read_selection
from geoapp.model.settings import read_whole

MOST_STEPS = 60
MOST_EPOCHS = 50_000
# What `hide` may name in any lesson, besides its settings.
CONTROLS = (
    "train", "step", "reset", "layers", "text", "solve", "why", "arithmetic", "hidden_space",
    "surface", "gradients", "seeds", "compare", "code", VALUES,
)  # fmt: skip
SETUP_KEYS = ("settings", "weights", "history", "restart", "epochs", "selection", "probe")
STEP_KEYS = (
    "title", "text", "cards", "lead", "controls", "goals", "hint", "carry_on",
    "prediction", "solution", "points", "questions", "hide", *SETUP_KEYS, *LOOKS,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Prediction:
    ask: str
    choices: tuple[str, ...]
    correct: int  # Counted from 0.
    explain: str
    setup: Setup  # What the answer sets off.


@dataclass(frozen=True, eq=False)
class Step:
    title: str = ""
    text: str = ""
    hint: str = ""
    cards: tuple[str, ...] = ()  # These three are checked against the page, by the shell.
    controls: tuple[str, ...] = ()
    lead: str = ""  # The card to show where there is room for only one, if the file names it.
    looks: Mapping[str, Any] = field(default_factory=dict)  # As they were written: see looks.py.
    goals: tuple[Goal, ...] = ()
    questions: tuple[Question, ...] = ()
    giveaways: tuple[Giveaway, ...] = ()  # How a page could answer those questions.
    hide: frozenset[str] = frozenset()  # Besides what the whole file hides.
    points: float | None = None  # For those of its goals that have none of their own.
    setup: Setup = field(default_factory=Setup)
    carries_on: bool = True  # From the student's own work, and not from the file's.
    prediction: Prediction | None = None
    solution: Setup | None = None
    names: tuple[Notation, ...] = ()  # As it opens, and after its prediction.
    fields: Mapping[str, Any] = field(default_factory=dict)  # As they were written.

    def unlocks(self, kind: type[Lesson]) -> set[str]:
        """Return the settings that a run may rightly have changed by the end of this step."""
        free = {*self.controls, *(self.setup.settings.keys() & kind.with_role("steering"))}
        for setup in (self.prediction and self.prediction.setup, self.solution):
            free |= setup.settings.keys() if setup else set()
        return free


def read_hide(fields: Mapping[str, Any], kind: type[Lesson]) -> frozenset[str]:
    return read_key(fields, "hide", read_names, [], [*kind.declared(), *CONTROLS, *kind.hidable])


def read_steps(entries: object, lesson: Lesson, trains: bool) -> tuple[Step, ...]:
    """Read a tour's steps, trying each on the lesson without training. The lesson is changed."""
    if not isinstance(entries, list) or len(entries) > MOST_STEPS:
        raise InputError(f"steps: Give each the heading [[steps]]. There may be {MOST_STEPS}.")
    steps: list[Step] = []
    for number, entry in enumerate(entries, start=1):
        with at(f"[[steps]] number {number}"):
            steps.append(_read_step(entry, steps, lesson, trains))
    return tuple(steps)


def _read_step(entry: object, earlier: list[Step], lesson: Lesson, trains: bool) -> Step:
    fields, before = check_keys(entry, STEP_KEYS), earlier[-1] if earlier else Step()
    texts = {key: read_key(fields, key, read_text, "") for key in ("title", "text", "hint", "lead")}
    if not texts["text"]:
        raise InputError('It needs a line text = "…".')
    setup, names, prediction = _read_setup(fields, lesson, trains), [lesson.notation], None
    looks = {**before.looks, **check_looks(fields, lesson)}
    questions = read_questions(fields.get("questions", []), lesson, len(earlier))
    found = giveaways(questions, lesson)
    if "prediction" in fields:
        with at("prediction"):
            prediction = _read_prediction(fields["prediction"], lesson, trains)
            names.append(lesson.notation)
    goals = read_goals(fields.get("goals", []), lesson, "goals")
    solution = None
    if "solution" in fields:
        with at("solution"):
            solution = _read_setup(check_keys(fields["solution"], SETUP_KEYS), lesson, trains)
            solution = replace(solution, is_solution=True)
    return Step(
        **texts,
        cards=read_key(fields, "cards", read_texts, list(before.cards)),
        controls=read_key(fields, "controls", read_texts, list(before.controls)),
        looks=looks,
        goals=goals,
        questions=questions,
        giveaways=found,
        hide=read_hide(fields, type(lesson)),
        points=read_points(fields),
        setup=setup,
        carries_on=read_key(fields, "carry_on", read_switch, not setup.changes_run),
        prediction=prediction,
        solution=solution,
        names=tuple(names),
        fields=fields,
    )


def _read_setup(fields: Mapping[str, Any], lesson: Lesson, trains: bool) -> Setup:
    """Read what a step, prediction or solution sets up, and apply it to the lesson too."""
    epochs = read_whole(fields["epochs"], "epochs", 0, MOST_EPOCHS) if "epochs" in fields else None
    if epochs and not trains:
        raise InputError("epochs: This file says training = false.")
    focus: dict[str, Any] = {}
    setup = Setup(
        read_key(fields, "settings", check_keys, {}, lesson.declared()),
        fields.get("weights"),
        read_key(fields, "restart", read_switch, False),
        epochs,
        focus,
        fields.get("history"),
    )
    setup.put_into(lesson)
    if epochs:
        with at("epochs"):
            lesson.check_has_points()
    if "selection" in fields:
        focus["selection"] = read_key(fields, "selection", read_selection, "", lesson)
    if "probe" in fields:
        with at("probe"):
            lesson.probe = fields["probe"]
        focus["probe"] = lesson.probe
    return setup


def _read_prediction(entry: object, lesson: Lesson, trains: bool) -> Prediction:
    fields = check_keys(entry, ("ask", "choices", "correct", "explain", *SETUP_KEYS))
    ask, explain = (read_key(fields, key, read_text, "") for key in ("ask", "explain"))
    if not ask:
        raise InputError('It needs a line ask = "…".')
    choices = read_choices(fields)
    correct = read_correct(fields, choices)
    setup = _read_setup(fields, lesson, trains)
    return Prediction(ask, choices, choices.index(correct), explain, setup)
