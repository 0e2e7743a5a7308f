"""What a page would show of a marked quantity, and how an exercise keeps that from its students.

Most of it is hidden without being asked for. Where hiding would take away something that the file
itself wants, there is a conflict for the author to settle.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from geoapp.course.questions.quantities import AFTER
from geoapp.course.questions.question import Question
from geoapp.model.lesson import Lesson

if TYPE_CHECKING:
    from geoapp.course.steps import Step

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
    is_unit = part is not None and part.source is None
    is_value = not is_after and (is_unit or name == "loss" or name.startswith(("sum ", "layer ")))
    batch = min(start.make_recipe().batch_size, n_points)
    is_update = is_after or name.startswith("batch gradient ")
    is_update |= batch == 1 and name.startswith(("gradient ", "delta "))
    is_score = name == "mean loss" or (name == "loss" and n_points == 1)
    return Giveaway(question.name, is_value, is_score, is_update, is_update and batch == n_points)


def hidden_for(found: Sequence[Giveaway], step: Step, kind: type[Lesson]) -> frozenset[str]:
    """Return the controls to hide at a step, or on an exercise's page, without spoiling it."""
    hidden = set[str]()
    if any(each.is_value for each in found) and WORKED_OUT.isdisjoint(step.cards):
        hidden |= {VALUES, *{"results"} & {*kind.hidable}}
    if any(each.is_update for each in found):
        hidden |= {"update"} & {*kind.hidable}
    if any(each.is_epoch for each in found):
        hidden |= {"step"} if step.goals else {"step", "train", "seeds"}
    return frozenset(hidden - {*step.controls})


def conflicts(found: Sequence[Giveaway], step: Step, may_train: bool) -> list[str]:
    """Say what still gives an answer away at a step, or on an exercise's page."""
    plays = any(s and s.epochs for s in (step.solution, step.prediction and step.prediction.setup))
    has_button = may_train and (step.goals or {"step", "train"} & {*step.controls})
    said = []
    for each in found:
        answer = f"the answer to {each.question}"
        if each.is_score:
            said.append(f"The page prints {answer} as its Loss. Ask for another quantity")
        if cards := sorted(WORKED_OUT.intersection(step.cards)):
            said.append(f"The card {cards[0]} shows {answer}. Leave it out, or change the weights")
        if each.is_epoch and (plays or has_button):
            said.append(
                f"One epoch of training shows {answer}. Set training = false, or move the "
                "training to an exercise or a step with other weights"
            )
    return [f"{text}, or make the question practice = true." for text in said]


def stretches(steps: Sequence[Step]) -> list[list[int]]:
    """Group the steps that open with the same run, and so could answer each other's questions."""
    groups: list[list[int]] = []
    moves_on = True
    for k, step in enumerate(steps):
        if moves_on or step.setup.changes_run:
            groups.append([])
        groups[-1].append(k)
        setups = (step.solution, step.prediction and step.prediction.setup)
        moves_on = any(setup and setup.changes_run for setup in setups)
    return groups
