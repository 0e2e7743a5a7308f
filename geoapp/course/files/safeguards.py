"""The checks that keep a file's own steps and controls from undoing its locks and questions.

Most of what would give an answer away is hidden without being asked for. Where hiding would take
away something that the file itself wants, there is a conflict for the author to settle.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from geoapp.course.questions.giveaways import VALUES, WORKED_OUT, Giveaway
from geoapp.course.steps import Step
from geoapp.model.lesson import Lesson


def guarded(
    steps: Sequence[Step], page: Step, kind: type[Lesson], may_train: bool
) -> tuple[tuple[Step, ...], list[str]]:
    """Return the steps, each hiding what would answer a marked question, and the conflicts left.

    `page` holds the goals and questions of the full page, which hides what the last step does.
    """
    result, said = list(steps), list[str]()
    for group in stretches(steps):
        is_last = group[-1] == len(steps) - 1
        found = [each for k in group for each in steps[k].giveaways] + [*page.giveaways] * is_last
        for k in group:
            step = steps[k]
            with_page = replace(step, goals=step.goals + page.goals * (k == len(steps) - 1))
            if hide := step.hide | hidden_for(found, with_page, kind):
                # The fields go into an exported site, whose questions no longer name a quantity.
                result[k] = replace(step, hide=hide, fields={**step.fields, "hide": sorted(hide)})
            said += [_in_step(k, text) for text in conflicts(found, with_page, may_train)]
    return tuple(result), said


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


def lifted_locks(steps: Sequence[Step], locked: Collection[str], kind: type[Lesson]) -> list[str]:
    """Say where each setting that the file locks or varies is first unlocked by a step."""
    said: dict[str, str] = {}
    for k, step in enumerate(steps):
        for name in sorted(step.unlocks(kind).intersection(locked)):
            how = "has it among its controls" if name in step.controls else "changes it"
            text = (
                f"{name} is under locked or vary, but this step {how}, which lets students change "
                "it too. Take it out of the step, or out of that list."
            )
            said.setdefault(name, _in_step(k, text))
    return list(said.values())


def _in_step(k: int, text: str) -> str:
    return f"[[steps]] number {k + 1}: {text}"
