"""An exercise, and the check that a run respects its locks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from geoapp.course.goals import Goal
from geoapp.course.moments import Moment
from geoapp.course.questions.question import Question
from geoapp.course.steps import Step
from geoapp.data.own import FileData
from geoapp.data.paint import Paint
from geoapp.data.tables import Table
from geoapp.errors import InputError, quote
from geoapp.model.folders import lesson_named
from geoapp.model.history import HELP, Run
from geoapp.model.lesson import Lesson
from geoapp.model.settings import as_text


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str  # The file's stem.
    title: str
    lesson: str
    prompt: str  # Markdown with maths, as the hints and the question are.
    hints: tuple[str, ...]
    question: str  # Empty if no written answer is wanted.
    locked: frozenset[str]  # Settings, and the names of a lesson's own data.
    hide: frozenset[str]
    training: bool
    goals: tuple[Goal, ...]
    start: Run
    steps: tuple[Step, ...] = ()  # With any, it is a tour.
    implied: frozenset[str] = frozenset()  # Settings that an older version's defaults gave it.
    points: float | None = None
    question_points: float = 0  # What the written answer is worth.
    vary: frozenset[str] = frozenset()  # Settings that are drawn for each student.
    questions: tuple[Question, ...] = ()
    is_assigned: bool = False  # It comes from an instructor's folder.
    identifier: str = ""  # Whose variant it is, once those settings have been drawn.
    varied_from: "Exercise | None" = None  # In a variant, the exercise as its file has it.
    offered_help: frozenset[str] = frozenset()  # A run that had any other HELP is refused.
    cautions: tuple[str, ...] = ()  # For the author of an older file: what version 3 refuses.

    @property
    def has_task(self) -> bool:
        """Whether its full page has a goal, a question or a marked written answer."""
        return bool(self.goals or self.questions or self.question_points)

    @property
    def is_lessons_tour(self) -> bool:
        return bool(self.steps) and self.name == f"{self.lesson}-tour"

    @property
    def all_questions(self) -> list[Question]:
        """The steps' questions and then the exercise's own, in the order a student meets them."""
        return [*(each for step in self.steps for each in step.questions), *self.questions]

    def unanswered(self, replies: Mapping[str, str]) -> list[Question]:
        return [q for q in self.all_questions if q.is_marked and q.fault_in(replies.get(q.key, ""))]

    @cached_property
    def first_moment(self) -> Moment:
        """The starting state. It caches the states that follow, so each step trains once."""
        return Moment.at_start(self.start)

    def begin(self, lesson: Lesson | None = None) -> Lesson:
        """Put the lesson, or a new one, at the exercise's start and under its locks."""
        lesson = lesson or lesson_named(self.lesson)()
        lesson.rules = None
        lesson.restore(self.start)
        lesson.undo_stack.clear()
        lesson.rules = self
        return lesson

    def check(self, run: Run) -> None:
        """Raise an InputError that names the lock, if the run breaks one."""
        if run.lesson != self.lesson:
            raise InputError(
                f"This run belongs to the {run.lesson} lesson, and the exercise to {self.lesson}."
            )
        for name in sorted(self.start.own.keys() - lesson_named(self.lesson).part_of_network):
            given, wanted = run.own[name], self.start.own[name]
            if given is not wanted and self._cells(given) != self._cells(wanted):
                raise InputError(
                    f"In this exercise, {name} is locked: the goals are marked on its own data."
                )
        for name, wanted in self.start.settings.items():
            if name in self.locked:
                self._check_setting(run, name, wanted)
        if not self.training and (run.progress.epoch or run.progress.position):
            raise InputError(
                "This exercise forbids training, and this run has been trained. "
                "Set the weights by hand."
            )
        if taken := sorted(run.helped_by - self.offered_help):
            raise InputError(
                f"This run's weights come from {HELP[taken[0]]}, which this exercise does not "
                "offer. Work from the exercise's own start."
            )

    def _check_setting(self, run: Run, name: str, wanted: object) -> None:
        meaning = lesson_named(self.lesson).setting(name).meaning
        lock = f"In this exercise, {name} is locked at {_shown(wanted)}"
        if meaning(given := run.settings[name]) != meaning(wanted):
            raise InputError(f"{lock}, so it cannot be {_shown(given)}.")
        for earlier in run.trained_under.get(name, ()):
            if meaning(earlier) != meaning(wanted):
                raise InputError(f"{lock}, and this run was trained at {_shown(earlier)}.")

    def _cells(self, own: object) -> object:
        """Return a table's or painted points' contents, in a form that a lock can compare.

        Equal tables may be different objects. Only the columns in use count, since version 1 saved
        neither row numbers nor free text.
        """
        match own:
            case Table():
                settings = self.start.settings
                used = {*settings.get("inputs", own.names), settings.get("target")}
                return {
                    c.name: (c.labels, c.values.tobytes()) for c in own.columns if c.name in used
                }
            case FileData():
                return own.digest
            case Paint():
                return own.added.tolist(), own.erased.tolist(), own.blank
        return own


def _shown(value: object) -> str:
    return quote(as_text(value) or "none")
