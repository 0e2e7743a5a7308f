"""Writing an exercise as self-contained fields, and a new exercise's file from a lesson."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from geoapp.course.exercise import Exercise
from geoapp.course.goals import Goal, write_goal
from geoapp.course.questions.question import Question
from geoapp.model.editing.weights import write_layers
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.model.storage.own_data import write_own, write_whole
from geoapp.model.storage.versions import VERSION
from geoapp.nn.network import Network

# Written out, since a library would leave out the comments and put the prompt in double quotes.
OPENING = r"""# An exercise for geoapp. Write its title, prompt and hints, and set its goals.
# Try it:    geoapp train --from THIS_FILE.toml
# Serve it:  geoapp serve --exercises ITS_FOLDER

title = "A new exercise"
# Markdown with maths. Only single quotes keep the backslashes.
prompt = '''
Reach the goal below. Say here **how**, with maths if you like: $z = w \cdot x + b$.
'''
hints = ['Look at the pictures while it trains.']
question = ''  # Fill this in to ask for a written answer.

"""


def exercise_fields(exercise: Exercise, is_public: bool = False) -> dict[str, Any]:
    """Return the fields that `build_exercise` reads. A public copy lacks marked answers."""

    def written(questions: Iterable[Question]) -> dict[str, Any]:
        entries = [each.public_fields if is_public else each.fields for each in questions]
        return {"questions": entries} if entries else {}

    plain = ("title", "lesson", "prompt", "hints", "question", "training")
    return {key: getattr(exercise, key) for key in plain} | {
        "version": VERSION,
        "locked": sorted(exercise.locked),
        "hide": sorted(exercise.hide),
        "vary": sorted(exercise.vary),
        **({} if exercise.points is None else {"points": exercise.points}),
        **({"question_points": exercise.question_points} if exercise.question_points else {}),
        "goals": [write_goal(goal) for goal in exercise.goals],
        "steps": [{**step.fields, **written(step.questions)} for step in exercise.steps],
        **written(exercise.questions),
        **_start_fields(lesson_named(exercise.lesson).holding(exercise.start)),
        **write_whole(exercise.start.own),
    }


def write_exercise(lesson: Lesson) -> str:
    """Return TOML for an exercise that starts where the lesson is now, but at epoch 0."""
    import tomli_w  # noqa: PLC0415 (students' pages never need it)

    lesson.check_has_points()
    start = _start_fields(lesson)
    fields = {
        "version": VERSION,
        "lesson": lesson.slug,
        "locked": ["hidden"] if "hidden" in lesson.settings else [],
        "hide": start["settings"].pop("hide", []),
        "training": True,
    }
    # The library would write short ones inline, and TOML lets no [[heading]] add to those.
    entries = {"weights": start.pop("weights", []), "goals": [write_goal(_first_goal(lesson))]}
    headed = (f"\n[[{key}]]\n{tomli_w.dumps(each)}" for key in entries for each in entries[key])
    return OPENING + tomli_w.dumps(fields | start) + "".join(headed)


def drawn_network(lesson: Lesson) -> Network:
    """Return the network that the settings alone give, whose weights a file can leave out."""
    return lesson.network.architecture.network(lesson.make_layers(lesson.network.architecture))


def _start_fields(lesson: Lesson) -> dict[str, Any]:
    """Return a lesson's data, every setting, and its weights unless the settings give those."""
    is_drawn = np.array_equal(lesson.network.theta, drawn_network(lesson).theta)
    weights = {} if is_drawn else {"weights": write_layers(lesson.network)}
    return {"settings": dict(lesson.settings), **weights, **write_own(lesson.own)}


def _first_goal(lesson: Lesson) -> Goal:
    """Return a goal made from the first bound of the lesson's own criterion of success."""
    name, at_least, below = lesson.criterion().bounds[0]
    low, high = (float(f"{x:.3g}") if math.isfinite(x) else None for x in (at_least, below))
    return Goal(name, lesson.measures[name], low, high)
