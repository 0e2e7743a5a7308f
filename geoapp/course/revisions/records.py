"""A record says what a piece of work answered: the steps and questions as its page showed them.

Kept work and hand-ins hold one under the name "asked", and docs/formats.md describes it. Their
runs and replies go by step numbers and question keys, and the record says what those meant then.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import lru_cache
from typing import Any, TypeVar

from geoapp.course.exercise import Exercise
from geoapp.course.goals import write_goal
from geoapp.course.judging import moment_of
from geoapp.course.questions.question import Question
from geoapp.course.questions.replies import MOST_REPLIES
from geoapp.course.revisions.terms import digest, digest_of_run, edition_of, setups_of, terms_of
from geoapp.course.steps import Step
from geoapp.course.tour import END, Tour
from geoapp.model.history import Run

ASKED = "asked"
MAX_TEXT = 5000
MOST_CHOICES = 6


@dataclass(frozen=True)
class ShownStep:
    title: str = ""
    text: str = ""  # With that of the questions which no other step asks.
    task: str = ""  # A digest of its goals and of what it sets up, if it has either.
    choices: tuple[str, ...] = ()  # Those of its prediction.
    reply: str = ""  # Once the step has been removed, the choice that was predicted.


@dataclass(frozen=True)
class ShownQuestion:
    step: str = END
    ask: str = ""
    choices: tuple[str, ...] = ()
    given: str = ""  # For a quantity, a digest of the network and the input that it comes from.
    reply: str = ""  # Once the question has been removed, what was replied.


Shown = TypeVar("Shown", ShownStep, ShownQuestion)


@dataclass(frozen=True, eq=False)
class Record:
    title: str = ""
    edition: str = ""
    terms: Mapping[str, str] = field(default_factory=dict)
    steps: Mapping[str, ShownStep] = field(default_factory=dict)
    questions: Mapping[str, ShownQuestion] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Removed:
    """The work on steps and questions that an exercise has lost, kept in case they return."""

    steps: Mapping[str, ShownStep] = field(default_factory=dict)
    questions: Mapping[str, ShownQuestion] = field(default_factory=dict)
    runs: Mapping[str, Run] = field(default_factory=dict)  # By the names in `steps`.


NOTHING_REMOVED = Removed()


@lru_cache(maxsize=16)
def record_of(exercise: Exercise) -> Record:
    tour, asks = Tour(exercise), Counter(question.ask for question in exercise.all_questions)
    return Record(
        exercise.title,
        edition_of(exercise),
        terms_of(exercise),
        {tour.name_of(k): _shown_step(step, asks) for k, step in enumerate(exercise.steps)},
        {question.key: _shown_question(question, exercise) for question in exercise.all_questions},
    )


def _shown_step(step: Step, asks: Counter[str]) -> ShownStep:
    text = "\n".join([step.text, *(each.ask for each in step.questions if asks[each.ask] == 1)])
    task = [*map(write_goal, step.goals), *setups_of(step)]
    choices = step.prediction.choices if step.prediction else ()
    return ShownStep(step.title[:MAX_TEXT], text[:MAX_TEXT], digest(task) if task else "", choices)


def _shown_question(question: Question, exercise: Exercise) -> ShownQuestion:
    step, given = END if question.step is None else str(question.step + 1), ""
    if question.is_marked and question.is_worked_out:
        given = digest(digest_of_run(moment_of(question, exercise).run), asdict(question.place))
    return ShownQuestion(step, question.ask[:MAX_TEXT], question.choices, given)


@lru_cache(maxsize=16)  # Each note that a page sends to the browser asks for it.
def write_record(exercise: Exercise, removed: Removed = NOTHING_REMOVED) -> dict[str, Any]:
    record = record_of(exercise)
    return {
        "title": record.title,
        "edition": record.edition,
        "terms": dict(record.terms),
        "steps": _write_entries({**record.steps, **removed.steps}),
        "questions": _write_entries({**record.questions, **removed.questions}),
    }


def _write_entries(entries: Mapping[str, Shown]) -> dict[str, dict[str, object]]:
    return {
        name: {k: list(v) if k == "choices" else v for k, v in asdict(entry).items() if v}
        for name, entry in entries.items()
    }


def read_record(given: object) -> Record | None:
    """Read a record from a file or a browser, leaving out whatever is malformed.

    Work from before version 3 has none.
    """
    if not isinstance(given, dict):
        return None
    return Record(
        _text(given.get("title")),
        _text(given.get("edition")),
        {key: _text(name) for key, name in _items(given.get("terms"))},
        {name: _read_entry(ShownStep, each) for name, each in _items(given.get("steps"))},
        {key: _read_entry(ShownQuestion, each) for key, each in _items(given.get("questions"))},
    )


def _read_entry(kind: type[Shown], given: object) -> Shown:
    entry = given if isinstance(given, dict) else {}
    choices = entry["choices"][:MOST_CHOICES] if isinstance(entry.get("choices"), list) else ()
    texts = {f.name: _text(entry.get(f.name)) for f in fields(kind) if f.name != "choices"}
    return kind(choices=tuple(map(_text, choices)), **texts)


def _items(given: object) -> list[tuple[str, object]]:
    return list(given.items())[: 2 * MOST_REPLIES] if isinstance(given, dict) else []


def _text(given: object) -> str:
    return given[:MAX_TEXT] if isinstance(given, str) else ""


def exercise_for(
    name: str, hand_in: Mapping[str, Any], exercises: Iterable[Exercise]
) -> Exercise | None:
    """Find the exercise that a hand-in was made for, though its file may have been renamed since.

    That is the one which agrees with it in most of title, terms and name. revisions.js follows
    the same rule for kept work.
    """
    record, lesson = read_record(hand_in.get(ASKED)), hand_in.get("lesson")

    def evidence(exercise: Exercise) -> tuple[int, ...]:
        shown = record if record and exercise.lesson == lesson else Record()
        agrees = shown.title == exercise.title, shown.edition == edition_of(exercise)
        return sum(agrees) + (name == exercise.name), *agrees

    ranked = {exercise: evidence(exercise) for exercise in exercises}
    most = max(ranked.values(), default=None)
    best = [exercise for exercise, rank in ranked.items() if rank == most and rank[0]]
    return best[0] if len(best) == 1 else None
