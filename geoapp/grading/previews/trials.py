"""Trying an exercise's variants like a student who only presses Train."""

from collections.abc import Mapping
from typing import NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.course.tour import Tour
from geoapp.course.variants import variant
from geoapp.errors import quote
from geoapp.grading.assignment import some_of
from geoapp.model.lesson import Lesson

LOOKS = 100  # At the goals, in one training: a student can pause at the right moment.


class Trial(NamedTuple):
    at_start: list[bool]  # For each of `Tour.goals`.
    reached: list[bool]
    is_passed: bool  # The goals of each step were all met at one moment.


def trial(
    exercise: Exercise, identifier: str, changes: Mapping[str, object], epochs: int | None
) -> Trial:
    """Train one variant, from each step's solution if any, and return the goals that it met."""
    tour = Tour(variant(exercise, identifier))
    at_start, reached, is_passed = list[bool](), list[bool](), True
    for k in range(tour.end + 1):
        if (task := tour.task(k)) and task.goals:
            lesson = task.begin()
            at_start += _met(task, lesson)
            if tour.step_at(k).solution:
                lesson.restore(tour.ending(k).run)
            lesson.change(**changes)
            looks = _train(task, lesson, epochs)
            reached += map(any, zip(*looks, strict=True))
            is_passed &= all(looks[-1])
    return Trial(at_start, reached, is_passed)


def _train(task: Exercise, lesson: Lesson, epochs: int | None) -> list[list[bool]]:
    """Train until all goals are met or the epochs run out, and list those met at each look."""
    total = (lesson.usual_epochs() if epochs is None else epochs) if task.training else 0
    last, looks = lesson.epoch + total, [_met(task, lesson)]
    while lesson.epoch < last and not all(looks[-1]) and lesson.status != "diverged":
        lesson.train(min(max(total // LOOKS, 1), last - lesson.epoch))
        looks.append(_met(task, lesson))
    return looks


def _met(task: Exercise, lesson: Lesson) -> list[bool]:
    lesson.train(0)  # Makes the scores on a large table exact.
    return [goal.is_met(goal.value(lesson)) for goal in task.goals]


def summary(exercise: Exercise, trials: Mapping[str, Trial]) -> str:
    n, goals = len(trials), Tour(exercise).goals()
    varied = f"{n} {'variant' if n == 1 else 'variants'} of {' and '.join(sorted(exercise.vary))}"
    lines = [f"{exercise.name}: {varied if exercise.vary else 'the same for every student'}"]

    def add(times: int, label: str) -> None:
        lines.append(f"  {times:>{len(str(n))}} of {n}  {times / n:>4.0%}  {label}")

    if not (goals and exercise.training):
        return f"{lines[0]}\n  It has no goal that training may reach, so try it by hand."
    for k, goal in enumerate(goals):
        free = sum(each.at_start[k] for each in trials.values())
        remark = f" ({free} at the start)" if free else ""
        add(sum(each.reached[k] for each in trials.values()), goal.label + remark)
    failed = [identifier for identifier, each in trials.items() if not each.is_passed]
    if len(goals) > 1:
        add(n - len(failed), "All goals together")
    if len(failed) == n:
        lines.append("  If students are to change a setting first, give it with --set.")
    elif failed:
        lines.append(f"  Not reached for {some_of([quote(each) for each in failed])}.")
    return "\n".join(lines)
