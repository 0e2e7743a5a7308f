"""What every lesson shares: its state, and the one way to change it."""

import math
import secrets
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import replace
from time import perf_counter
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import param
from param.parameterized import batch_call_watchers

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError
from geoapp.lessons import history as records
from geoapp.lessons.blueprint import state
from geoapp.lessons.history import History, Run, Status, UndoStack
from geoapp.lessons.notation import Notation
from geoapp.lessons.parts import read_part
from geoapp.lessons.settings import Speed, Whole, read_number, read_whole
from geoapp.lessons.view import Viewed
from geoapp.lessons.weights import read_layers
from geoapp.nn.descent import MAX_WEIGHT, DivergedError, Progress, descend, take_batch
from geoapp.nn.network import Architecture, Layer, Network, Trace

MAX_SEED = 2**32 - 1
MAX_EPOCHS = 10**12
EPOCH_GRACE = 0.02  # Seconds past its budget that training may take to finish an epoch.
UNCHANGED = object()


class Lesson(Viewed):
    """A network, the data that it learns from, and what the user is looking at.

    Assigning to a parameter calls `change`, which checks the value and updates all that follows
    from it. Watchers hear of the result once, when it is whole.
    """

    seed = Whole(1, bounds=(0, MAX_SEED), label="Seed", doc="Picks the starting weights.")
    speed = Speed(30.0, label="Speed", doc="The most epochs that a page trains in a second.")

    notation: Notation = state(None, "The names of the units and matrices.")
    epoch: int = state(0, "Finished passes over the data.")
    scores: dict[str, float] = state(None, "Loss, accuracy and the like, for these weights.")
    estimated: bool = state(False, "Whether the scores come from a sample of a large table.")
    curve: Array = state(None, "Rows of (epoch, loss, ...), thinned as the run grows.")
    status: Status = state("paused", "paused, solved or diverged.")

    ahead: History | None = state(None, "While the run is rewound, all of it.")
    aside: dict[str, Run] = state({}, "For each data set left, the run with the user's own data.")

    # An exercise sets these. The guard raises InputError for a run that breaks one of its locks.
    guard: Callable[[Run], None] | None = None
    may_train = True

    _measured: tuple[Network | None, dict[str, float]] = (None, {})
    _progress: Progress
    _history: History
    _trained_under: Mapping[str, tuple[Any, ...]] = MappingProxyType({})

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self.undo_stack = UndoStack()
        self._set(data=self.make_data())
        self._start()
        self.change(**values)
        self.undo_stack.clear()

    # Reading -----------------------------------------------------------------------------------

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def own(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.own_data}

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Each layer's (W, b), read-only. Assign to `layers`, or call `edit`, to change them."""
        return self.network.layers

    @layers.setter
    def layers(self, value: Any) -> None:
        self.change(layers=value)

    @property
    def run(self) -> Run:
        return Run(
            self.slug, self.settings, self._progress, self.status, self.curve, self.own, self.data,
            self._trained_under,
        )  # fmt: skip

    @classmethod
    def holding(cls, run: Run, earlier: Sequence[Run] = ()) -> Self:
        """A new lesson with this run in it."""
        lesson = cls()
        lesson.restore(run, earlier)
        return lesson

    def trace(self) -> Trace:
        """The forward pass of the probe."""
        return self.network.forward(self.encode(self.probe[None]))

    @property
    def timeline(self) -> History:
        """The history, ending with the run as it is now."""
        return self._history.extend(self.run)

    def check_has_points(self) -> None:
        if not len(self.data.X):
            raise InputError("There are no points to train on. Pick a brush, and paint some.")

    def status_of(self, network: Network) -> Status:
        return "solved" if self.is_solved(network) else "paused"

    def curve_to(self, progress: Progress, curve: Array) -> Array:
        scores = self._scores_of(progress.network)
        return records.extend_curve(curve, progress.epoch, (scores.get(n, 0) for n in self.curves))

    # Changing ----------------------------------------------------------------------------------

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "name" and name in type(self).param:
            self.change(**{name: value})
        else:
            super().__setattr__(name, value)

    def change(self, gesture: object = None, /, **values: Any) -> None:
        """Set settings, `layers`, `probe` and so on, together. On InputError nothing changes.

        Changes that share a gesture, as those of one drag do, are undone in one step.
        """
        layers = values.pop("layers", UNCHANGED)
        names = [n for n in values if n in self._definition() or n not in self.param]
        given = {name: self._read_definition(name, values.pop(name)) for name in names}
        given = self.follow(given) if given else given
        changed = {name: value for name, value in given.items() if value != getattr(self, name)}
        starts_again = self._defines_another_run(changed)
        after = self._twin(changed) if changed else self
        view = {name: after.read_view(name, value) for name, value in values.items()}
        run = None
        if changed.keys() - self.display or layers is not UNCHANGED:
            run = after.run if starts_again else self._steered(after)
            run = run if layers is UNCHANGED else after._with_layers(run, layers)
        if self.guard and (run or changed):
            self.guard(run or replace(self.run, settings=after.settings))
        if view.get("running"):
            self._check_training()

        with batch_call_watchers(self):
            if run:
                self.undo_stack.record(self.timeline, gesture)
                self._enter((History() if starts_again else self._history).extend(run))
            if view.get("selection", self.selection) != self.selection:
                self._set(anchor=None)
            self._set(**changed, **view)
            if view.get("running") and self.status == "diverged":
                self._set(status="paused")

    def edit(self, part: object, value: object, gesture: object = None) -> None:
        """Set one weight, the bias of one unit, or the value of one input."""
        layer, unit, source = part = read_part(
            part, (max(len(self.probe), self.sizes[0]), *self.sizes[1:])
        )
        if layer == 0:
            probe = self.probe.copy()
            unit = read_whole(unit, "The input", 0, len(probe) - 1)
            probe[unit] = read_number(value, self.notation.inputs[unit], *self.limits(unit))
            self.change(probe=probe)
            return
        name = self.notation.name(read_part(part, self.sizes))
        layers = self.network.copy().layers
        W, b = layers[layer - 1]
        if source is None:
            b[unit] = read_number(value, f"The bias of {name}", -MAX_WEIGHT, MAX_WEIGHT)
        else:
            W[unit, source] = read_number(value, f"The weight {name}", -MAX_WEIGHT, MAX_WEIGHT)
        self.change(gesture, layers=layers)

    def reset(self, gesture: object = None, /, **settings: Any) -> None:
        """Start again on the same data: from a new seed, unless an exercise locks that."""
        if self.exercise and "seed" in self.exercise.locked:
            self.change(gesture, **settings)
            if not settings:
                self.restore(self._twin({}).run)
            return
        seed = (self.seed + secrets.randbelow(9998)) % 9999 + 1  # Short, and never the same.
        self.change(gesture, seed=seed, **settings)

    def restart(self) -> None:
        """Go back to the weights of epoch 0, and keep the settings as they are now."""
        first, run = self._history.runs[0], self._twin({}).run
        if first.time == 0:  # They may have been edited, or loaded from a file.
            run = self._with_layers(run, first.progress.network.layers)
        self.undo_stack.record(self.timeline, None)
        self._enter(History((run,)))

    def restore(self, run: Run, earlier: Sequence[Run] = ()) -> None:
        """Put back a run from a lesson of this kind, paused, with any runs that led to it."""
        if run.lesson != self.slug:
            raise InputError(f"This run belongs to the {run.lesson} lesson, not to {self.slug}.")
        if self.guard:
            self.guard(run)
        self.undo_stack.record(self.timeline, None)
        self._enter(History((*earlier, run)), running=False)

    def rewind(self, epoch: float) -> None:
        """Go to the recorded epoch that is nearest, paused. Later ones stay until the run moves."""
        whole = self.ahead or self.timeline
        k = min(range(len(whole.runs)), key=lambda k: abs(whole.runs[k].time - epoch))
        is_last = k == len(whole.runs) - 1
        if not (self.ahead or is_last):
            self.undo_stack.record(whole, None)
        history = History((*whole.runs[:k], self.as_seen_now(whole.runs[k])))
        self._enter(history, running=False, ahead=None if is_last else whole)

    def as_seen_now(self, run: Run) -> Run:
        """Another run of this history, with the points and the display settings of the present."""
        looks = {name: value for name, value in self.settings.items() if name in self.display}
        if run.data is not self.data:
            run = replace(run, progress=self._within_data(run.progress))
        return replace(run, settings={**run.settings, **looks}, own=self.own, data=self.data)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def train(
        self, epochs: int | None = None, seconds: float = math.inf, batch: Array | None = None
    ) -> None:
        """Train for at most so many epochs and seconds. It stops early if solved or diverged.

        Given a batch of rows, it takes one step on those, in place of the epoch's next batch.
        """
        count = self.default_epochs if epochs is None else epochs
        last = min(self.epoch + read_whole(count, "epochs", 0, MAX_EPOCHS), MAX_EPOCHS)
        if last > self.epoch:
            self._check_training()
        deadline = perf_counter() + seconds
        recipe, data, begun = self.make_recipe(), self.data, self.run.in_training(self.display)
        progress, status, curve, running = self._progress, self.status, self.curve, self.running
        stop_epoch, most_runs = begun.settings.get("stop_epoch"), records.most_runs(progress)
        try:
            while progress.epoch < last:
                grace = 0 if progress.position else EPOCH_GRACE  # A long epoch gets none.
                if batch is None:
                    progress = descend(progress, recipe, data.X, data.T, deadline + grace)
                else:
                    progress, last = take_batch(progress, recipe, data.X, data.T, batch), 0
                    status = self.status_of(progress.network)
                if progress.position:
                    break
                was_solved, status = status == "solved", self.status_of(progress.network)
                if records.is_due(progress.epoch, records.CURVE_POINTS):
                    curve = self.curve_to(progress, curve)
                if records.is_due(progress.epoch, most_runs):
                    run = replace(begun, progress=progress, status=status, curve=curve)
                    self._history = self._history.extend(run)
                if (status == "solved" and not was_solved) or progress.epoch == stop_epoch:
                    running = False
                    break
                if perf_counter() > deadline:
                    break
        except DivergedError:
            status, running = "diverged", False
        finally:  # Also on Ctrl+C, so that the epochs done so far are kept.
            ahead = self.ahead
            if progress is not begun.progress:
                ahead, self._trained_under = None, begun.trained_under
            self._advance(progress, status=status, curve=curve, running=running, ahead=ahead)
        if seconds == math.inf:
            for _ in self.refine_scores():
                pass

    def refine_scores(self) -> Generator[None, None, None]:
        """Replace scores that are only estimates by exact ones, a little at a time."""
        yield from ()

    # Behind the one way in ---------------------------------------------------------------------

    def _scores_of(self, network: Network) -> dict[str, float]:
        """The curve and the page often ask about the same weights in turn."""
        if self._measured[0] is not network:
            self._measured = network, self.measure(network) if len(self.data.X) else {}
        return self._measured[1]

    def _check_training(self) -> None:
        if not self.may_train:
            raise InputError("This exercise forbids training: set the weights by hand.")
        self.check_has_points()

    def _set(self, **values: Any) -> None:
        with batch_call_watchers(self):
            for name, value in values.items():
                if value is not getattr(self, name):
                    super().__setattr__(name, value)

    def _advance(self, progress: Progress, **more: Any) -> None:
        self._progress = progress
        scores = self._scores_of(progress.network)
        self._set(network=progress.network, epoch=progress.epoch, scores=scores, **more)

    def _definition(self) -> dict[str, Any]:
        return self.settings | self.own

    def _defines_another_run(self, values: Mapping[str, Any]) -> bool:
        """Whether these settings and data need new weights."""
        return any(
            self.meaning(name, value) != self.meaning(name, getattr(self, name))
            for name, value in values.items()
            if name not in self.steering | self.display
        )

    def _read_definition(self, name: str, value: object) -> object:
        if name not in self.own_data:
            return self.setting(name).read(value)
        if value is not None and not isinstance(value, self.own_data[name]):
            raise InputError(f"{name} must be a {self.own_data[name].__name__} or None.")
        return value

    def _start(self) -> None:
        """Draw the starting weights, for the settings and data that are in place."""
        architecture = self.make_architecture()
        network = architecture.network(self._starting_layers(architecture))
        self._set(network=network, notation=self.make_notation())
        progress = Progress.fresh(network, self.make_recipe().optimizer)
        curve = self.curve_to(progress, np.empty((0, 1 + len(self.curves))))
        self._advance(progress, status=self.status_of(network), curve=curve)
        self._set(probe=frozen(self.make_probe()))
        self._history = History((self.run,))

    def _starting_layers(self, architecture: Architecture) -> Sequence[Layer]:
        """An exercise's own weights, for as long as the settings are those that they go with."""
        if self.exercise and not self._defines_another_run(self.exercise.start.settings):
            given = self.exercise.start.progress.network
            if given.architecture.sizes == architecture.sizes:
                return given.layers
        return self.make_layers(architecture)

    def _twin(self, changed: Mapping[str, Any]) -> Self:
        """A new lesson with these changes. They are tried on it first, in case they are refused."""
        twin = type(self).__new__(type(self))
        param.Parameterized.__init__(twin)
        twin._set(**self._definition() | dict(changed), exercise=self.exercise)
        twin._set(data=twin.make_data() if changed.keys() & self.shaping_data else self.data)
        twin._start()
        return twin

    def _steered(self, after: Self) -> Run:
        """This run so far, going on under another lesson's settings."""
        if after is self:
            return self.run
        old, network = self._progress, Network(after.network.architecture, self.network.theta)
        progress = after._within_data(replace(old, network=network))
        if after.settings.get("optimizer") != self.settings.get("optimizer"):
            progress = replace(progress, moments=after._progress.moments, steps=0)
        return replace(
            after.run,
            progress=progress,
            status=after.status_of(network),
            curve=self.curve if after.data is self.data else after.curve_to(progress, self.curve),
            trained_under=self._trained_under,
        )

    def _within_data(self, progress: Progress) -> Progress:
        """Points may have been erased from under an epoch that is under way."""
        return replace(progress, position=min(progress.position, max(len(self.data.X) - 1, 0)))

    def _with_layers(self, run: Run, layers: object) -> Run:
        network = read_layers(layers, run.progress.network.architecture)
        progress = replace(run.progress, network=network)
        curve = self.curve_to(progress, run.curve)
        return replace(run, progress=progress, status=self.status_of(network), curve=curve)

    def _enter(self, history: History, **more: Any) -> None:
        """Make the last run of a history the current one."""
        run, inputs = history.runs[-1], self._input_space()
        with batch_call_watchers(self):
            self._set_aside(run.settings.get("dataset"))
            self._set(**{**run.settings, **run.own, "ahead": None, **more}, data=run.data)
            self._set(running=self.running and len(run.data.X) > 0)
            self._history, self._measured = history, (None, {})
            self._trained_under = run.trained_under
            self._advance(run.progress, status=run.status, curve=run.curve)
            if (notation := self.make_notation()) != self.notation:
                self._set(notation=notation, selection=None, anchor=None)
            if self._input_space() != inputs:
                self._new_inputs()

    def _set_aside(self, next_dataset: object) -> None:
        """A table or painted points wait for the user to come back to their data set."""
        if (dataset := self.settings.get("dataset")) != next_dataset:
            aside = {name: run for name, run in self.aside.items() if name != next_dataset}
            self._set(aside=aside | ({str(dataset): self.run} if any(self.own.values()) else {}))

    def own_aside(self, dataset: str, name: str) -> Any:
        return self.aside[dataset].own[name] if dataset in self.aside else None

    def _input_space(self) -> object:
        """While this stays the same, the probe keeps its meaning."""
        return self.notation.units[0]

    def _new_inputs(self) -> None:
        self._set(probe=frozen(self.make_probe()))

    def _travel(self, back: bool) -> None:
        if history := self.undo_stack.travel(self.timeline, back):
            self._enter(history, speed=self.speed, running=False)
