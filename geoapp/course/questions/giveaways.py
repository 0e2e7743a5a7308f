"""Finds the ways in which a page could show the answer to a marked question."""

from collections.abc import Iterable
from typing import NamedTuple

from geoapp.course.questions.quantities import AFTER
from geoapp.course.questions.question import Question
from geoapp.model.lesson import Lesson

WORKED_OUT = frozenset({"arithmetic", "gradients"})  # These cards print every derivative.
VALUES = "values"  # In `hide`: each unit's sum and activation.


class Giveaway(NamedTuple):
    """A marked question, and the ways in which a page could answer it."""

    question: str
    is_value: bool  # The diagram prints it, wherever the probe is put.
    is_score: bool  # The bar prints it.
    is_update: bool  # One update shows it, in the weights that it leaves.
    is_epoch: bool  # An epoch is that one update, so Step and Train show it too.


def giveaways(questions: Iterable[Question], start: Lesson) -> tuple[Giveaway, ...]:
    """Describe each marked quantity, given the lesson as the questions find it."""
    return tuple(_giveaway(each, start) for each in questions if each.is_marked and each.quantity)


def _giveaway(question: Question, start: Lesson) -> Giveaway:
    name, n_points = question.quantity, len(start.data.X)
    part, is_after = start.notation.parts.get(name), name.endswith(AFTER)
    is_unit = part is not None and part.is_unit
    is_value = not is_after and (is_unit or name == "loss" or name.startswith(("sum ", "layer ")))
    batch = min(start.make_recipe().batch_size, n_points)
    is_update = is_after or name.startswith("batch gradient ")
    is_update |= batch == 1 and name.startswith(("gradient ", "delta "))
    is_score = name == "mean loss" or (name == "loss" and n_points == 1)
    return Giveaway(question.name, is_value, is_score, is_update, is_update and batch == n_points)
