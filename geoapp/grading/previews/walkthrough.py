"""What each step of a tour shows, for an author who checks the file without a browser."""

import math
from typing import Any, NamedTuple

from geoapp.course.goals import Goal
from geoapp.course.judging import judge
from geoapp.course.moments import Moment
from geoapp.course.tour import Tour
from geoapp.model import reports
from geoapp.model.lesson import Lesson

LABELS = {"prediction": "After the prediction", "solution": "After Show me"}


class StepResult(NamedTuple):
    """One step's state, and the states that its prediction and its solution lead to."""

    tour: Tour
    k: int
    lesson: Lesson
    later: dict[str, Lesson]  # By the keys of LABELS.

    def report(self) -> dict[str, Any]:
        """Return the object that `--json` prints for this step."""
        step = self.tour.step_at(self.k)
        questions = [
            {"question": name, "answer": answer, "marked": is_marked}
            for name, answer, is_marked in self._answers()
        ]
        return {
            "step": self.k + 1 if self.k < self.tour.end else self.tour.name_of(self.k),
            "title": step.title,
            **_state_report(self.lesson, step.goals),
            "questions": questions,
            **{key: _state_report(lesson, step.goals) for key, lesson in self.later.items()},
        }

    def summary(self) -> str:
        step = self.tour.step_at(self.k)
        heading = f"Step {self.k + 1}" if self.k < self.tour.end else "The full page"
        lines = [*_state_lines("", self.lesson, step.goals)]
        for key, lesson in self.later.items():
            lines += _state_lines(f"{LABELS[key]}: ", lesson, step.goals)
        lines += [f"The answer to {name}: {answer}" for name, answer, _ in self._answers()]
        return "\n  ".join([f"{heading}: {step.title}" if step.title else heading, *lines])

    def _answers(self) -> list[tuple[str, str, bool]]:
        return [
            (each.name, judge(each, "", self.tour.exercise).expected, each.is_marked)
            for each in self.tour.step_at(self.k).questions
        ]


def result_at(tour: Tour, k: int) -> StepResult:
    """Return a step as the file has it. Its solution follows its prediction, if it has both."""
    step, moment = tour.step_at(k), tour.opening(k)
    first, later = _holding(moment), {}
    setups = {"prediction": step.prediction and step.prediction.setup, "solution": step.solution}
    for key, setup in setups.items():
        if setup:
            moment = moment.after(setup)
            later[key] = _holding(moment)
    return StepResult(tour, k, first, later)


def open_step(tour: Tour, k: int) -> Lesson:
    """Return a lesson in the state in which step k opens, under that step's locks."""
    lesson = _holding(tour.opening(k))
    lesson.rules = tour.task(k)
    return lesson


def _holding(moment: Moment) -> Lesson:
    lesson = moment.as_lesson()
    lesson.train(0)  # Makes the scores on a large table exact.
    return lesson


def _state_report(lesson: Lesson, goals: tuple[Goal, ...]) -> dict[str, Any]:
    measured = [
        {"goal": goal.label, "value": value if math.isfinite(value) else None}
        | {"met": goal.is_met(value)}
        for goal in goals
        for value in [goal.value(lesson)]
    ]
    return reports.report(lesson) | {"goals": measured}


def _state_lines(label: str, lesson: Lesson, goals: tuple[Goal, ...]) -> list[str]:
    verdicts = (f"  {goal.verdict(goal.value(lesson))}" for goal in goals)
    return [label + reports.summary(lesson), *verdicts]
