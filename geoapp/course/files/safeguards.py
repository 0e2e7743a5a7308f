"""The checks that keep a file's own steps and controls from undoing its locks and questions."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from geoapp.course.questions.giveaways import conflicts, hidden_for, stretches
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
