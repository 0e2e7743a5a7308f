"""One student's way through an exercise's steps.

Steps are counted from 0 here. The one after the last is the full page.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, cast

from geoapp.course.exercise import Exercise
from geoapp.course.goals import Goal
from geoapp.course.moments import Moment
from geoapp.course.steps import Step
from geoapp.errors import InputError, at, quote
from geoapp.model.folders import lesson_named
from geoapp.model.history import History, Run
from geoapp.model.lesson import Lesson
from geoapp.model.storage.kept_work import Work
from geoapp.slices import Slices, stretch

END = "end"
NO_CHOICE = -2  # The answer to a prediction whose result was shown without one, as in a lecture.


@dataclass(eq=False)
class Tour:
    exercise: Exercise
    here: int = 0
    left: dict[int, Moment] = field(default_factory=dict)  # The steps that the student changed.
    answers: dict[int, int] = field(default_factory=dict)  # To the predictions.
    # Whether the page is training the present step to where the file leads, or was stopped short.
    playback: Literal["", "playing", "interrupted"] = ""

    @property
    def end(self) -> int:
        return len(self.exercise.steps)

    @property
    def step(self) -> Step:
        return self.step_at(self.here)

    def step_at(self, k: int) -> Step:
        if k < self.end:
            return self.exercise.steps[k]
        return Step(goals=self.exercise.goals, questions=self.exercise.questions)

    def name_of(self, k: int) -> str:
        """Return the step's name in links and files: its number from 1, or `end`."""
        return str(k + 1) if k < self.end else END

    def number_of(self, name: object) -> int:
        names = [self.name_of(k) for k in range(self.end + 1)]
        if str(name) not in names:
            raise InputError(f"There is no step {quote(name)}: this tour has {self.end}.")
        return names.index(str(name))

    # The state at each step --------------------------------------------------------------------

    def opening(self, k: int) -> Moment:
        """Return the state that step k shows when the student arrives."""
        if k in self.left:
            return self.left[k]
        return (self.result(k) if k in self.answers else None) or self.untouched(k)

    def result(self, k: int) -> Moment | None:
        """Return the state that a step's prediction leads to, or None if it changes nothing.

        It follows from the file alone, so the verdict holds whatever the student has changed.
        """
        prediction = self.step_at(k).prediction
        if not (prediction and (prediction.setup.changes_run or prediction.setup.focus)):
            return None
        return Tour(self.exercise).untouched(k).after(prediction.setup)

    def untouched(self, k: int) -> Moment:
        if k == self.end:
            return self.opening(k - 1)
        step = self.exercise.steps[k]
        source = self if step.carries_on else Tour(self.exercise)
        return (source.ending(k - 1) if k else self.exercise.first_moment).after(step.setup)

    def ending(self, k: int) -> Moment:
        """Return the state that the next step builds on, with any skipped work done."""
        moment, step = self.opening(k), self.exercise.steps[k]
        if step.prediction and k not in self.answers:
            moment = moment.after(step.prediction.setup)
        return moment.after(step.solution) if step.solution and k not in self.left else moment

    def preparing(self, k: int) -> Slices[None]:
        """Train, in slices, what the file leads to up to step k, so those steps open at once."""
        setups = []
        for j, step in enumerate(self.exercise.steps[: k + 1]):
            setups.append(step.setup)
            if step.prediction and (j < k or j in self.answers):
                setups.append(step.prediction.setup)
            if step.solution and j < k:
                setups.append(step.solution)
        moment = self.exercise.first_moment
        costs = list(accumulate((1 + (setup.epochs or 0) for setup in setups), initial=0))
        for setup, (start, end) in zip(setups, pairwise(costs), strict=True):
            moment = yield from stretch(moment.reaching(setup), start / costs[-1], end / costs[-1])

    def is_changed(self, lesson: Lesson) -> bool:
        """Return whether the student has changed the present step.

        The tour's own training is no change, so a step that is left or reloaded during that
        training opens at its end.
        """
        if self.playback == "playing":
            return False
        return self.here in self.left or not self.opening(self.here).is_in(lesson)

    def note(self, lesson: Lesson) -> None:
        """Remember the lesson's state as the present step's, if the student changed it."""
        if self.is_changed(lesson):
            self.left[self.here] = Moment.of(lesson)

    # The rules at each step --------------------------------------------------------------------

    def task(self, k: int) -> Exercise | None:
        """Return step k as an exercise of its own, or None for a last page with no task."""
        exercise, step = self.exercise, self.step_at(k)
        if not exercise.steps:
            return exercise
        if k == self.end and not exercise.has_task:
            return None
        start = Tour(exercise).opening(k).run
        locked = exercise.locked - self._free_at(k)
        return replace(
            exercise,
            start=start,
            goals=step.goals,
            questions=step.questions,
            locked=locked,
            hide=exercise.hide | exercise.steps[min(k, self.end - 1)].hide,
            steps=(),
        )

    def _free_at(self, k: int) -> set[str]:
        """Return the settings that may differ from the file's in a run at step k."""
        kind, free = lesson_named(self.exercise.lesson), set[str]()
        for step in self.exercise.steps[: k + 1]:
            free = (free if step.carries_on else free & kind.with_role("steering")) | step.unlocks(
                kind
            )
        return free

    def goals(self) -> list[Goal]:
        """Return the goals of every step, in order, each labelled with its step."""
        return [
            replace(goal, wording=f"Step {k + 1}: {goal.label}") if k < self.end else goal
            for k in range(self.end + 1)
            for goal in self.step_at(k).goals
        ]

    def values(self, at_end: Lesson, spare: Lesson | None = None) -> list[float]:
        """Return the value of each of `goals`, measured as its step was left.

        A broken lock raises an InputError. The steps are measured in `spare`, which saves building
        a lesson.
        """
        at_end.train(0)  # Makes the scores on a large table exact.
        values = []
        for k, step in enumerate(self.exercise.steps):
            if step.goals and (task := self.task(k)):
                spare = spare or task.begin()
                spare.rules = task
                with at(f"Step {k + 1}"):
                    spare.restore(self.opening(k).run)
                spare.undo_stack.clear()
                spare.train(0)
                values += [goal.marked_value(spare) for goal in step.goals]
        return values + [goal.marked_value(at_end) for goal in self.exercise.goals]

    # As it is handed in ------------------------------------------------------------------------

    def handed_in(self) -> dict[str, Run]:
        """Return the run of each step that the student changed or that has goals, by name."""
        marked = (k for k in range(self.end) if k in self.left or self.step_at(k).goals)
        return {self.name_of(k): self.opening(k).run for k in marked}

    def predictions(self) -> dict[str, int]:
        return {self.name_of(k): answer + 1 for k, answer in self.answers.items() if answer >= 0}

    # As the browser keeps it -------------------------------------------------------------------

    def other_runs(self) -> dict[str, Run]:
        return {self.name_of(k): each.run for k, each in self.left.items() if k != self.here}

    def progress(self, lesson: Lesson) -> dict[str, Any]:
        answers = {self.name_of(k): answer for k, answer in self.answers.items()}
        changed = self.is_changed(lesson)
        return {"step": self.name_of(self.here), "changed": changed, "answers": answers}

    @classmethod
    def as_far_as(cls, exercise: Exercise, work: Work | None, step: object = None) -> Slices[None]:
        """Train, in slices, what is needed to resume this work and to open the named step."""
        tour, progress = cls(exercise), work.notes.get("tour") if work else {"step": "1"}
        progress = progress if isinstance(progress, Mapping) else {}
        numbers = {tour.name_of(k): k for k in range(tour.end + 1)}
        kept = (str(progress.get("step")), *(work.steps if work else ()))
        k = max(numbers.get(str(step), 0), *(numbers.get(name, tour.end) for name in kept))
        answers = progress.get("answers")
        if isinstance(answers, Mapping) and tour.name_of(k) in answers:
            tour.answers[k] = 0
        # What is missing from an assignment is kept with the work, for all of its steps.
        return tour.preparing(tour.end if exercise.is_assigned else k)

    @classmethod
    def resumed(cls, exercise: Exercise, work: Work) -> "Tour":
        """Rebuild a tour from work that `match_work` has brought up to date with the exercise."""
        tour, progress = cls(exercise), cast(Mapping[str, Any], work.notes["tour"])
        tour.here = tour.number_of(progress["step"])
        tour.answers = {tour.number_of(name): k for name, k in progress["answers"].items()}
        works = {tour.number_of(name): Work(History((run,))) for name, run in work.steps.items()}
        works |= {tour.here: work} if progress["changed"] else {}
        for k, each in works.items() if exercise.steps else ():
            tour.left[k] = Moment(each, cls(exercise).opening(k).focus)
        return tour
