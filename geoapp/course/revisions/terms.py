"""The terms of an exercise are the things on its page that a mark depends on.

Each term is a digest with a name, such as “question 2”. Work holds the terms that it was done
under, so comparing digests shows what has changed since. No digest is made from a marked answer,
and all are the same for every variant and on every host.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.course.exercise import Exercise
from geoapp.course.goals import write_goal
from geoapp.course.steps import Step
from geoapp.course.tour import Tour
from geoapp.data.own import FileData
from geoapp.model.folders import lesson_named
from geoapp.model.history import Run

DECIMALS = 5  # Two machines may draw weights that differ in their last digits.
LASTING = ("settings", "probe")
RUN_KEYS = (*LASTING, "weights", "history", "restart", "epochs")


def digest(*values: object) -> str:
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def digest_of_run(run: Run) -> str:
    """Digest the weights, the data and the settings.

    Defaults are left out, so that a release with a new setting changes no exercise.
    """
    kind = lesson_named(run.lesson)
    settings = {
        name: value
        for name, value in run.settings.items()
        if name not in kind.with_role("display") and value != kind.setting(name).default
    }
    arrays = [run.progress.network.theta]
    files = b"".join(own.digest for own in run.own.values() if isinstance(own, FileData))
    arrays += [run.data.X, run.data.T] if any(run.own.values()) and not files else []
    rounded = b"".join((np.round(each, DECIMALS) + 0.0).tobytes() for each in arrays) + files
    return digest(run.lesson, settings, hashlib.sha256(rounded).hexdigest())


def setups_of(step: Step) -> list[dict[str, Any]]:
    """Return what a step and its prediction change in the run, as the file has it."""
    tables = (step.fields, step.fields.get("prediction", {}))
    setups = ({key: table[key] for key in RUN_KEYS if key in table} for table in tables)
    return [each for each in setups if each]


def terms_of(exercise: Exercise) -> Mapping[str, str]:
    """Return each term's name, by its digest."""
    return _terms_of(exercise.varied_from or exercise)


@lru_cache(maxsize=256)
def _terms_of(exercise: Exercise) -> Mapping[str, str]:
    terms: dict[str, str] = {}
    for name, content in _terms(exercise):
        key = digest(content)
        while key in terms:  # Two steps may ask the same question.
            key = digest(key)
        terms[key] = name
    return terms


def _terms(exercise: Exercise) -> Iterator[tuple[str, object]]:
    start = digest_of_run(exercise.start), sorted(exercise.vary)
    yield "the starting weights or settings", start
    # An opt-in setting counts when it is free, so a release that adds one changes no exercise.
    locks = exercise.locked ^ lesson_named(exercise.lesson).opt_in
    yield "the locks", (sorted(locks), exercise.training)
    of_steps = sorted(step.points for step in exercise.steps if step.points is not None)
    yield (
        "the points",
        [float(n or 0) for n in (exercise.points, exercise.question_points, *of_steps)],
    )
    if exercise.prompt:
        yield "the prompt", exercise.prompt
    if exercise.question:
        yield "the written question", exercise.question
    tour, setups = Tour(exercise), list[dict[str, Any]]()
    for k in range(tour.end + 1):
        step = tour.step_at(k)
        if step.setup.weights:  # They replace whatever weights the earlier steps led to.
            setups = [{key: each[key]} for each in setups for key in LASTING if key in each]
        setups += setups_of(step)
        marked = [each for each in step.questions if each.is_marked]
        where = f" of step {k + 1}" if k < tour.end else ""
        if step.text and (step.goals or marked):
            yield f"the text{where}", step.text
        if setups and (step.goals or marked):
            yield f"the start{where or ' of the last page'}", (list(setups), step.carries_on)
        for goal in step.goals:
            yield f"the goal “{goal.label}”{where}", (write_goal(goal), step.title or step.text)
        for question in marked:
            yield question.name, {**question.public_fields, "choices": sorted(question.choices)}
        if step.solution:  # Later steps start from it.
            setups.append(step.fields["solution"])


def edition_of(exercise: Exercise) -> str:
    """Return one digest of all the terms, in whatever order they stand."""
    return digest(sorted(terms_of(exercise)))


def describe_edition(exercise: Exercise) -> dict[str, object]:
    """Return what js/work/revisions.js compares kept work with, since the gallery has no Python."""
    known_by = {"name": exercise.name, "lesson": exercise.lesson, "title": exercise.title}
    return known_by | {"edition": edition_of(exercise), "terms": list(terms_of(exercise).items())}


def changes_since(terms: Mapping[str, str], exercise: Exercise) -> str:
    """Return a sentence on how an exercise differs from these terms, or "" if it does not.

    The names come from the exercise, since the terms may come from a student's file.
    """
    now = terms_of(exercise)
    if not terms or terms.keys() == now.keys():
        return ""
    new = [name for key, name in now.items() if key not in terms]
    return f"New or changed: {'; '.join(new)}." if new else "A part of it has been removed."
