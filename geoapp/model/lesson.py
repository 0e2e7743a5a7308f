"""The `Lesson` class, and the one way to change it. declarations.py has its other half."""

import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any, Protocol, Self

import numpy as np
import param
from param.parameterized import batch_call_watchers

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data
from geoapp.errors import InputError
from geoapp.model import changes
from geoapp.model.declarations import Declarations
from geoapp.model.editing.parts import Part, parse_part, read_part
from geoapp.model.history import (
    History,
    Run,
    Status,
    UndoStack,
    extend_curve,
    points_on,
    with_point,
)
from geoapp.model.parameters import Namespace, is_plain
from geoapp.model.plane import Plane
from geoapp.model.settings import read_number, read_whole
from geoapp.model.storage import files, saved
from geoapp.model.training import Training
from geoapp.nn.descent import MAX_WEIGHT, Progress
from geoapp.nn.network import Layer, Network, Trace
from geoapp.slices import SLICE, Slices

MAX_EPOCHS = 10**12
TRAINING_TO_SCORING = 4  # Within a long epoch, scores take a fifth of the time at most.

Measured = tuple[Network | None, dict[str, float]]  # A network, and its scores.
UNMEASURED: Measured = (None, {})
UNCHANGED = object()


class Rules(Protocol):
    """The start, locks and hidden controls that an exercise imposes on a lesson."""

    @property
    def start(self) -> Run: ...
    @property
    def locked(self) -> frozenset[str]: ...
    @property
    def hide(self) -> frozenset[str]: ...
    @property
    def training(self) -> bool: ...
    def check(self, run: Run) -> None: ...


class Lesson(Declarations):
    """A network and the data that it learns from.

    Assigning to a parameter calls `change`, which checks the value and updates all that follows
    from it. Watchers hear of the result once, when it is whole.
    """

    rules: Rules | None = None
    guard: Callable[[Run], None] | None = None  # A host's say: it raises InputError to refuse.

    is_whole = False  # Until it is built, and in a twin, no `param.depends` method is called.
    edits_replaced = 0  # How often a change replaced hand-set weights. A page says when one has.

    _run: Run
    _history: History
    _measured = UNMEASURED
    _scoring_debt = 0.0  # Seconds of training that are due before the next scores.

    def __init__(self, **values: Any) -> None:
        plain = {n: values.pop(n) for n in list(values) if is_plain(self, n)}
        super().__init__(**plain)
        self.undo_stack = UndoStack()
        self._begin(self.make_data())
        self.change(**values)
        self.undo_stack.clear()
        self.is_whole = True
        self.param._update_deps(init=True)

    @classmethod
    def holding(cls, run: Run, earlier: Sequence[Run] = ()) -> Self:
        """Return a new lesson with this run in it."""
        lesson = cls()
        lesson.restore(run, earlier)
        return lesson

    @classmethod
    def for_exercise(cls, **values: Any) -> Self:
        """Return the lesson that an exercise with these settings and data starts from."""
        return cls(**values)

    def adopted(self, run: Run, rules: Rules) -> tuple[Run, Sequence[str]]:
        """Return a run from elsewhere as an exercise takes it, with notes on what that changed."""
        return run, ()

    def handouts(self, exercise: str) -> dict[str, tuple[str, bytes]]:
        """Return the name and content of each file that a student needs, if it `takes_models`."""
        return {}

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Each layer's (W, b), read-only. Assign to `layers`, or call `edit`, to change them."""
        return self.network.layers

    @layers.setter
    def layers(self, value: Any) -> None:
        self.change(layers=value)

    @property
    def plane(self) -> Plane:
        return self.plane_kind(self)

    @property
    def run(self) -> Run:
        return replace(self._run, settings=self.settings, status=self.status)

    @property
    def timeline(self) -> History:
        """The history, ending with the run as it is now."""
        return self._history.extend(self.run)

    def trace(self) -> Trace:
        """Return the probe's forward pass, with NaN for values that an exercise hides."""
        Z, (inputs, *A) = self.network.forward(self.encode(self.probe[None]))
        return Trace([*map(self.shown, Z)], [inputs, *map(self.shown, A)])

    def shown(self, values: Array) -> Array:
        """Return these values of units, or NaN for each where an exercise hides them."""
        is_hidden = self.rules and "values" in self.rules.hide
        return np.full_like(values, np.nan) if is_hidden else values

    def value_of(self, part: object) -> float:
        """Return the number that `edit` sets: a weight, a unit's bias, or an input's value."""
        found = self._editable(part)
        if found.layer == 0:
            return float(self.probe[found.unit])
        return float(self.network.theta[found.place_in(self.architecture)])

    def scores_of(self, network: Network) -> dict[str, float]:
        """Return a network's scores. The last are cached, since several callers ask in turn."""
        if self._measured[0] is not network:
            scores = self.measure(network) if len(self.data.X) else {}
            self._measured = network, {name: float(value) for name, value in scores.items()}
        return self._measured[1]

    def status_of(self, network: Network) -> Status:
        is_solved = self.stops_when_solved and self.criterion().is_met(self.scores_of(network))
        return "solved" if is_solved else "paused"

    def curve_to(self, progress: Progress, curve: Array) -> Array:
        scores = self.scores_of(progress.network)
        return extend_curve(curve, progress.epoch, (scores.get(name, 0) for name in self.curves))

    def own_aside(self, dataset: str, name: str) -> Any:
        return self.aside[dataset].own[name] if dataset in self.aside else None

    def has_edits(self) -> bool:
        """Return whether weights were set by hand, so the settings would not give this run."""
        first = self._history.runs[0]
        if self._run.edited_after_start or first.time > 0:  # A file does not say how it began.
            return self._run.edited_after_start
        usual = changes.starting_network(self)
        return not np.array_equal(first.progress.network.theta, usual.theta)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run to a file, which any page of this lesson opens, and `--from` reads."""
        files.write_file(Path(path), self.as_file())

    def as_file(self, tell: Callable[[str], object] = lambda note: None) -> bytes:
        """Return what `save` writes. `tell` hears of any data that had to be left out."""
        return saved.write_file(self.timeline if self.saves_epochs else History((self.run,)), tell)

    def check_has_points(self) -> None:
        if not len(self.data.X):
            raise InputError("There are no points to train on. Pick a brush, and paint some.")

    def check_training(self) -> None:
        if self.rules and not self.rules.training:
            raise InputError("This exercise forbids training: set the weights by hand.")
        self.check_has_points()

    # Changing it -------------------------------------------------------------------------------

    def __setattr__(self, name: str, value: Any) -> None:
        if self.goes_through_change(name, value):
            self.change(**{name: value})
        else:
            super().__setattr__(name, value)

    def change(self, gesture: object = None, /, **values: Any) -> None:
        """Set settings, `layers`, `probe` and so on, together. On InputError nothing changes.

        Changes that share a gesture, as those of one drag do, are undone in one step. Whoever sets
        the weights for the student says so with `helped_by`, which replaces the run's own.
        """
        helped_by = values.pop("helped_by", None)
        layers, at_rest = values.pop("layers", UNCHANGED), values.pop("at_rest", False)
        names = [n for n in values if n in self.own_data or n in self.declared()]
        given = {name: changes.read_definition(self, name, values.pop(name)) for name in names}
        given = self.follow(given) if given else given
        changed = {name: value for name, value in given.items() if value != getattr(self, name)}
        starts_again = changes.need_new_weights(self, changed)
        plain = {n: changes.read_focus(self, n, v) for n, v in values.items() if is_plain(self, n)}
        after = self.twin(**changed, **plain) if changed else self
        focus = {name: changes.read_focus(after, name, value) for name, value in values.items()}

        run = after.run if starts_again else self.run
        if changed and not starts_again:
            run = changes.steered(run, after)
        if layers is not UNCHANGED:
            run = changes.with_layers(after, run, layers, at_rest)
            # These weights may be an edit of the present ones, even where the run starts again.
            helped_by = self._run.helped_by if helped_by is None else helped_by
        if helped_by is not None:
            run = replace(run, helped_by=frozenset(helped_by))
        is_a_step = bool(changed.keys() - self.with_role("display")) or helped_by is not None
        if is_a_step or changed:
            self._check(run)
        if focus.get("running"):
            self.check_training()
        # A new seed alone is a request for new weights, so their coming is no surprise.
        if self.is_whole and starts_again and layers is UNCHANGED and changed.keys() != {"seed"}:
            self.edits_replaced += self.has_edits()

        with batch_call_watchers(self):
            if is_a_step:
                self.undo_stack.record(self.timeline, gesture)
                history = (History() if starts_again else self._history).extend(run)
                self._enter(history, after._measured)
            self.publish(**changed, **focus)
            if focus.get("running") and self.status == "diverged":
                self.publish(status="paused")

    def edit(self, part: object, value: object, gesture: object = None) -> None:
        """Set one weight, the bias of one unit, or the value of one input."""
        found = self._editable(part)
        if found.layer == 0:
            probe, k = self.probe.copy(), found.unit
            probe[k] = read_number(value, self.notation.inputs[k], *self.plane.limits(k))
            self.change(probe=probe)
            return
        what = f"{'The bias of' if found.is_unit else 'The weight'} {self.notation.name(found)}"
        network, place = self.network.copy(), found.place_in(self.architecture)
        network.theta[place] = read_number(value, what, -MAX_WEIGHT, MAX_WEIGHT)
        self.change(gesture, layers=network.layers)

    def test(self, row: object) -> None:
        """Put the probe on one of the training points, counted from 0."""
        self.check_has_points()
        self.probe = self.train_points[read_whole(row, "The row", 0, len(self.data.X) - 1)]

    def take_help(self, kind: str, gesture: object = None, /, **values: Any) -> None:
        """Make a change for the student, and note in the run which kind of HELP it was."""
        self.change(gesture, helped_by=self._run.helped_by | {kind}, **values)

    def reset(self, gesture: object = None, /, **settings: Any) -> None:
        """Start again on the same data: from a new seed, unless an exercise locks that."""
        if not (self.rules and "seed" in self.rules.locked):
            seed = (self.seed + secrets.randbelow(9998)) % 9999 + 1  # Short, and never the same.
            self.change(gesture, seed=seed, **settings)
        elif settings:
            self.change(gesture, **settings)
        else:
            self.restore(self.twin().run)

    def restart(self) -> None:
        """Go back to the weights of epoch 0, and keep the settings as they are now."""
        first, run = self._history.runs[0], self.twin().run
        if first.time == 0:  # They may have been edited, or loaded from a file.
            run = changes.with_layers(self, run, first.progress.network.layers)
            run = replace(run, helped_by=first.helped_by)
        self.undo_stack.record(self.timeline, None)
        self._enter(History((run,)))

    def restore(self, run: Run, earlier: Sequence[Run] = ()) -> Sequence[str]:
        """Put back a run from a lesson of this kind, paused, with any runs that led to it.

        Return the notes for the user, if an exercise had to adapt the run.
        """
        if run.lesson != self.slug:
            raise InputError(f"This run belongs to the {run.lesson} lesson, not to {self.slug}.")
        run, notes = self.adopted(run, self.rules) if self.rules else (run, ())
        self._check(run)
        self.undo_stack.record(self.timeline, None)
        self._enter(History((*earlier, run)), running=False)
        return notes

    def rewind(self, epoch: float) -> None:
        """Go to the recorded epoch that is nearest, paused. Later ones stay until the run moves."""
        whole = self.ahead or self.timeline
        k = int(np.argmin([abs(run.time - epoch) for run in whole.runs]))
        is_last = k == len(whole.runs) - 1
        if not (self.ahead or is_last):
            self.undo_stack.record(whole, None)
        history = History((*whole.runs[:k], changes.as_seen_now(self, whole.runs[k])))
        self._enter(history, running=False, ahead=None if is_last else whole)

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
        count = self.usual_epochs() if epochs is None else epochs
        last = min(self.epoch + read_whole(count, "epochs", 0, MAX_EPOCHS), MAX_EPOCHS)
        if last > self.epoch:
            self._train_until(last, seconds, batch)
        if seconds == math.inf:
            for _ in self.refine_scores():
                pass

    def train_batches(self, batches: int, seconds: float = math.inf) -> None:
        """Train on the epoch's next batches, for at most so many of them and so many seconds."""
        self._train_until(self.epoch + 1, seconds, batches=read_whole(batches, "batches", 1, 2**53))

    def take_epoch(self, network: Network) -> None:
        """Take these weights, which were trained elsewhere, as the end of one more epoch."""
        if self.ahead:
            self.rewind(MAX_EPOCHS)
        training = Training(self, self._history)
        training.reach(Progress.fresh(network, training.recipe.optimizer, self.epoch + 1))
        self._take(training)

    def train_in_slices(self, epochs: int) -> Slices[None]:
        """Train in slices, changing the lesson only in the last. Stop if it changes meanwhile."""
        self.check_training()
        training, first = Training(self, self._history), self.run.time
        last, run = min(self.epoch + epochs, MAX_EPOCHS), self._run
        while self._run is run:
            training.go_until(last, perf_counter() + SLICE)
            if training.stopped or training.progress.epoch >= last:
                self._take(training)
                return
            yield (training.run.time - first) / (last - first)

    # Behind the one way in ---------------------------------------------------------------------

    def twin(self, **changed: Any) -> Self:
        """Return a new lesson at epoch 0 like this one, but with these settings changed."""
        twin = type(self).__new__(type(self))
        plain = [n for n in self.param if is_plain(self, n) and not type(self).param[n].readonly]
        param.Parameterized.__init__(twin, **{name: getattr(self, name) for name in plain})
        twin.rules, twin.undo_stack = self.rules, UndoStack()
        twin.publish(**self.settings | self.own | changed)
        twin._begin(twin.make_data() if changed.keys() & self.shaping_data() else self.data)
        return twin

    def publish(self, **values: Any) -> None:
        """Set parameters unchecked. This is for a lesson's own methods."""
        with batch_call_watchers(self):
            for name, value in values.items():
                if value is not getattr(self, name):
                    super().__setattr__(name, value)

    def goes_through_change(self, name: str, value: object) -> bool:
        """Return whether assigning this value must go through `change`.

        A subclass's plain parameters do not. Nor does `param.trigger`, which changes nothing.
        """
        is_ours = name in type(self).param and not is_plain(self, name)
        return is_ours and value is not getattr(self, name)

    def known_parameter(self, name: str) -> str:
        return name if name in self.param else self.setting(name).name

    def _editable(self, part: object) -> Part:
        """Read a part that can be edited. Layer 0 means the probe here, not the encoded inputs."""
        found = parse_part(part)
        if found.layer or not found.is_unit:
            return read_part(found, self.architecture)
        return Part(0, read_whole(found.unit, "The input", 0, len(self.probe) - 1))

    def _check(self, run: Run) -> None:
        if self.rules:
            self.rules.check(run)
        if self.guard:
            self.guard(run)

    def _train_until(
        self, epoch: int, seconds: float, batch: Array | None = None, batches: int | None = None
    ) -> None:
        self.check_training()
        training, began = Training(self, self._history), perf_counter()
        try:
            training.go_until(min(epoch, MAX_EPOCHS), began + seconds, batch, batches)
        finally:  # Also on Ctrl+C.
            # Time that was granted but not used counts, or a low speed would freeze the scores.
            self._scoring_debt -= max(perf_counter() - began, seconds)
            self._take(training)

    def _take(self, training: Training) -> None:
        run, has_moved = training.run, training.progress is not self._run.progress
        self._history, running = training.history, self.running and not training.stopped
        state = {"running": running, "ahead": None if has_moved else self.ahead}
        if not (self.long_epochs and run.progress.position):
            self._show(run, **state)
        elif running and self.estimated and self._scoring_debt > 0:
            self._show(run, scores=self.scores, **state)
        else:
            began, scores = perf_counter(), self.scores_of(run.progress.network)
            self._scoring_debt = TRAINING_TO_SCORING * (perf_counter() - began)
            point = [run.time, *(scores.get(name, 0) for name in self.curves)]
            self._show(run, within_epochs=with_point(self.within_epochs, point), **state)

    def _begin(self, data: Data) -> None:
        self.publish(data=data)
        self.publish(network=changes.starting_network(self))
        self.publish(notation=self.make_notation(), probe=frozen(self.make_probe()))
        self._history = History((changes.first_run(self),))
        self._show(self._history.runs[0])

    def _enter(self, history: History, measured: Measured = UNMEASURED, **more: Any) -> None:
        """Make the last run of a history the current one. It may come with its scores."""
        run, inputs = history.runs[-1], self.input_space()
        with batch_call_watchers(self):
            self._set_aside(run.settings.get("dataset"))
            self.publish(**{**run.settings, **run.own, "ahead": None, **more}, data=run.data)
            self.publish(network=run.progress.network)  # Scores may ask for its architecture.
            self._history, self._measured = history, measured
            self.publish(within_epochs=points_on(run, self._run, self.within_epochs))
            self._show(run, running=self.running and len(run.data.X) > 0)
            if (notation := self.make_notation()) != self.notation:
                self.publish(notation=notation, selection=None)
            if self.input_space() != inputs:
                self.publish(probe=frozen(self.make_probe()))

    def _show(self, run: Run, **more: Any) -> None:
        self._run, network = run, run.progress.network
        more["scores"] = more.get("scores") or self.scores_of(network)
        self.publish(
            network=network, epoch=run.progress.epoch, status=run.status, curve=run.curve,
            estimated=self.estimates_scores(), **more,
        )  # fmt: skip

    def _set_aside(self, next_dataset: object) -> None:
        """Set the user's table or painted points aside until they return to this data set."""
        if (dataset := self.settings.get("dataset")) != next_dataset:
            aside = {name: run for name, run in self.aside.items() if name != next_dataset}
            self.publish(aside=aside | ({str(dataset): self.run} if any(self.own.values()) else {}))

    def _travel(self, back: bool) -> None:
        if history := self.undo_stack.travel(self.timeline, back):
            self._enter(history, speed=self.speed, running=False)


# Set from outside, since param's metaclass reads `param` while it builds the class.
type.__setattr__(Lesson, "param", Namespace(vars(param.Parameterized)["param"].__get__))
