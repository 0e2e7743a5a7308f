"""The states that a tour passes through, and the changes that lead from one to the next."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from geoapp.errors import InputError, at
from geoapp.model.changes import need_new_weights
from geoapp.model.folders import lesson_named
from geoapp.model.history import EARLIER_STEP, SHOW_ME, History, Run
from geoapp.model.lesson import Lesson
from geoapp.model.storage.kept_work import Work
from geoapp.model.storage.packed_history import unpack_history
from geoapp.slices import Joint, Slices, finish


@dataclass(frozen=True, eq=False)
class Setup:
    """What a step, a prediction or a solution changes. All else stays as it was."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    weights: object = None
    restart: bool = False
    epochs: int | None = None  # In all, since the weights that the run started from.
    focus: Mapping[str, Any] = field(default_factory=dict)  # The selection and the probe.
    history: object = None  # A run as it was recorded, in the form of packed_history.py.
    is_solution: bool = False  # The run that it leads to is noted as the work of Show me.

    @property
    def changes_run(self) -> bool:
        changes = self.settings or self.weights or self.restart or self.history
        return bool(changes) or self.epochs is not None

    def put_into(self, lesson: Lesson) -> None:
        """Apply the setup's settings, history and weights to the lesson, without training it."""
        with at("settings"):
            lesson.change(**self.settings)
        if self.history:
            with at("history"):
                _put_history(self.history, lesson)
        is_past = self.epochs is not None and lesson.epoch > self.epochs
        if self.restart or self.weights or is_past:
            lesson.restart()
        if self.weights:
            with at("weights"):
                lesson.change(layers=self.weights, at_rest=True, helped_by=())
        if self.is_solution and self.changes_run:
            lesson.take_help(SHOW_ME)


def _put_history(packed: object, lesson: Lesson) -> None:
    """Put a recorded run into the lesson, keeping the settings, which may have been edited."""
    recorded = unpack_history(packed, lesson).runs
    *earlier, last = (replace(run, helped_by=frozenset()) for run in recorded)  # The author's.
    settings = lesson.settings
    if last.lesson != lesson.slug or need_new_weights(lesson, last.settings):
        raise InputError("It was recorded with other settings. Remove it, or add the step again.")
    lesson.restore(last, earlier)
    lesson.change(**{n: value for n, value in settings.items() if value != last.settings[n]})


@dataclass(frozen=True, eq=False)
class Moment:
    """A state in a tour: a run, together with the selection and the probe."""

    work: Work
    focus: Mapping[str, Any] = field(default_factory=dict)
    # What follows from the file alone is trained at once, and once for all visitors. What follows
    # from a student's work is left for their page to train, so that nobody else waits for it.
    is_shared: bool = False
    owed: int = 0  # The epoch that it is still to be trained to.
    _after: dict[Setup, Joint["Moment"]] = field(default_factory=dict, init=False)

    @classmethod
    def at_start(cls, run: Run) -> "Moment":
        return cls(Work(History((run,))), is_shared=True)

    @classmethod
    def of(cls, lesson: Lesson, is_shared: bool = False, owed: int = 0) -> "Moment":
        focus = {"selection": lesson.selection, "probe": lesson.probe}
        return cls(Work.of(lesson), focus, is_shared, owed if owed > lesson.epoch else 0)

    @property
    def run(self) -> Run:
        return self.work.history.runs[-1]

    def put_into(self, lesson: Lesson) -> None:
        self.work.put_into(lesson)
        self.look(lesson)

    def as_lesson(self) -> Lesson:
        """Return a new lesson that holds this moment."""
        lesson = lesson_named(self.run.lesson)()
        self.put_into(lesson)
        return lesson

    def look(self, lesson: Lesson) -> None:
        lesson.publish(selection=None)
        _look_at(lesson, {"probe": lesson.make_probe(), **self.focus})

    def after(self, setup: Setup) -> "Moment":
        return finish(self.reaching(setup))

    def reaching(self, setup: Setup) -> Slices["Moment"]:
        """Work out, in slices, the moment that a setup leads to from this one.

        Visitors who need the same moment share the training, which outlasts one who gives up.
        """
        if not (setup.changes_run or setup.focus or SHOW_ME in self.run.helped_by):
            return self
        if setup not in self._after:
            self._after[setup] = Joint(self._follow(setup))
        joint = self._after[setup]
        try:
            while not joint.is_done:
                joint.advance()
                if not joint.is_done:
                    yield joint.share
            return joint.result()
        except (Exception, KeyboardInterrupt):
            self._after.pop(setup, None)
            raise

    def _follow(self, setup: Setup) -> Slices["Moment"]:
        history = History(tuple(map(_past_its_step, self.work.history.runs)))
        lesson = replace(self, work=replace(self.work, history=history)).as_lesson()
        setup.put_into(lesson)
        _look_at(lesson, setup.focus)
        goes_on = lesson.run.progress is self.run.progress
        owed = self.owed * goes_on if setup.epochs is None else setup.epochs
        if self.is_shared:
            yield 0
            if owed > lesson.epoch:
                yield from lesson.train_in_slices(owed - lesson.epoch)
            yield from lesson.refine_scores()
        return Moment.of(lesson, self.is_shared, 0 if self.is_shared else owed)

    def is_in(self, lesson: Lesson) -> bool:
        """Return whether a lesson holds this moment's network, settings and probe."""
        run, settings = self.run, lesson.settings
        return (
            run.progress.epoch == lesson.epoch
            and all(
                run.settings[name] == settings[name]
                for name in settings.keys() - lesson.with_role("display")
            )
            and np.array_equal(run.progress.network.theta, lesson.network.theta)
            and np.array_equal(self.focus.get("probe", lesson.make_probe()), lesson.probe)
        )


def _past_its_step(run: Run) -> Run:
    """Return the run with any help from Show me counted as help from an earlier step.

    Show me costs only its own step, since a student who skips that step finds it done too.
    """
    if SHOW_ME not in run.helped_by:
        return run
    return replace(run, helped_by=run.helped_by - {SHOW_ME} | {EARLIER_STEP})


def _look_at(lesson: Lesson, focus: Mapping[str, Any]) -> None:
    for name, value in focus.items():
        with suppress(InputError):  # A student's own network may lack the unit.
            lesson.change(**{name: value})
