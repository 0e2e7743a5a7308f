"""What every lesson shares: its state, and the one way to change it."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from time import perf_counter
from typing import Any, ClassVar

import numpy as np
import param
from param.parameterized import batch_call_watchers

from geoapp.arrays import Array, frozen
from geoapp.data.grid import PLANE, Grid
from geoapp.data.points import REACH, Data
from geoapp.errors import InputError, quote, suggest
from geoapp.lessons import history as records
from geoapp.lessons.history import History, Run, Status, UndoStack
from geoapp.lessons.notation import Notation
from geoapp.lessons.parts import Part, read_part
from geoapp.lessons.settings import Setting, Speed, Whole, read_number, read_whole
from geoapp.lessons.weights import read_array, read_layers
from geoapp.nn.descent import MAX_WEIGHT, DivergedError, Progress, Recipe, descend
from geoapp.nn.network import Architecture, Layer, Network

MAX_SEED = 2**32 - 1
MAX_EPOCHS = 10**12
EPOCH_GRACE = 0.02  # Seconds past its budget that training may take to finish an epoch.
UNCHANGED = object()

# These steer a run on its way. Any other setting defines the run, so changing it starts again.
STEERING = {
    "speed", "learning_rate", "optimizer", "batch_size", "shuffle", "loss", "stop_accuracy",
}  # fmt: skip


def state(default: object, doc: str) -> Any:
    """A parameter that is no setting."""
    return param.Parameter(default, doc=doc)


class Lesson(param.Parameterized):
    """A network, the data that it learns from, and what the user is looking at.

    Assigning to a parameter calls `change`, which checks the value and updates all that follows
    from it. Watchers hear of the result once, when it is whole.
    """

    slug: ClassVar[str]
    default_epochs: ClassVar[int]
    curves: ClassVar[tuple[str, ...]] = ("loss",)  # The scores that are recorded over time.
    input_range: ClassVar[tuple[float, float]] = (-REACH, REACH)
    grid: ClassVar[Grid] = PLANE  # The part of the input plane that is drawn.

    seed = Whole(1, bounds=(0, MAX_SEED), label="Seed", doc="Picks the starting weights.")
    speed = Speed(30.0, label="Speed", doc="The most epochs that a page trains in a second.")

    data: Data = state(None, "The training points and their targets.")
    notation: Notation = state(None, "The names of the units and matrices.")
    network: Network = state(None, "The weights and biases.")
    epoch: int = state(0, "Finished passes over the data.")
    scores: dict[str, float] = state(None, "Loss, accuracy and the like, for these weights.")
    curve: Array = state(None, "Rows of (epoch, loss, ...), thinned as the run grows.")
    status: Status = state("paused", "paused, solved or diverged.")

    running: bool = state(False, "Whether a page that shows this lesson trains it.")
    selection: Part | None = state(None, "The unit or weight that is selected.")
    probe: Array = state(None, "The input that the pictures follow through the network.")
    anchor: Array | None = state(None, "The point near which a line's normal is drawn.")
    camera: Array = state(frozen(np.array([0.42, 0.42])), "Turn and tilt of 3D views, in radians.")
    zoom: float = state(1.0, "How far the output plane is magnified.")

    _progress: Progress
    _history: History

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self.undo_stack = UndoStack()
        self._restart()
        self.change(**values)
        self.undo_stack.clear()

    # What a lesson defines ---------------------------------------------------------------------

    def make_data(self) -> Data:
        raise NotImplementedError

    def make_architecture(self) -> Architecture:
        raise NotImplementedError

    def make_notation(self) -> Notation:
        raise NotImplementedError

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """The starting weights for this seed."""
        raise NotImplementedError

    def make_probe(self) -> Array:
        raise NotImplementedError

    def make_recipe(self) -> Recipe:
        raise NotImplementedError

    def measure(self, network: Network) -> dict[str, float]:
        """The scores to show, among them "loss"."""
        raise NotImplementedError

    def is_solved(self, network: Network) -> bool:
        """Training stops by itself at the epoch when this becomes true."""
        return False

    def facts(self) -> dict[str, object]:
        """What this lesson adds to a report."""
        return {}

    # Reading -----------------------------------------------------------------------------------

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """The settings by name: the lesson's own first, then those that all lessons have."""
        names = [name for base in cls.__mro__ for name in vars(base) if name in cls.param]
        return {name: kind for name in names if isinstance(kind := cls.param[name], Setting)}

    @classmethod
    def setting(cls, name: str) -> Setting:
        if name not in cls.declared():
            known = suggest(name, cls.declared())
            raise InputError(f"The {cls.slug} lesson has no setting {quote(name)}. {known}")
        return cls.declared()[name]

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Each layer's (W, b), read-only. Assign to `layers`, or call `edit`, to change them."""
        return self.network.layers

    @layers.setter
    def layers(self, value: Any) -> None:
        self.change(layers=value)

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.network.architecture.sizes

    @property
    def run(self) -> Run:
        return Run(self.slug, self.settings, self._progress, self.status, self.curve)

    @property
    def timeline(self) -> History:
        """The history, ending with the run as it is now."""
        return self._history.extend(self.run)

    def status_of(self, network: Network) -> Status:
        return "solved" if self.is_solved(network) else "paused"

    def curve_to(self, progress: Progress, curve: Array) -> Array:
        scores = self.measure(progress.network)
        return records.extend_curve(curve, progress.epoch, (scores[n] for n in self.curves))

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
        names = [name for name in values if name in self.declared() or name not in self.param]
        given = {n: self.setting(n).read(values.pop(n)) for n in names if n != "layers"}
        changed = {name: value for name, value in given.items() if value != getattr(self, name)}
        run = None
        if changed.keys() - {"speed"} or "layers" in values:
            run = self._run_with(changed, values.pop("layers", UNCHANGED))
        sizes = run.progress.network.architecture.sizes if run else self.sizes
        view = {name: self._read_view(name, value, sizes) for name, value in values.items()}

        with batch_call_watchers(self):
            if run:
                self.undo_stack.record(self.timeline, gesture)
                restarted = bool(changed.keys() - STEERING)
                self._enter((History() if restarted else self._history).extend(run))
            if view.get("selection", self.selection) != self.selection:
                self._set(anchor=None)
            self._set(**changed, **view)
            if view.get("running") and self.status == "diverged":
                self._set(status="paused")

    def edit(self, part: object, value: object, gesture: object = None) -> None:
        """Set one weight, the bias of one unit, or the value of one input."""
        layer, unit, source = part = read_part(part, self.sizes)
        name = self.notation.name(part)
        if layer == 0:
            probe = self.probe.copy()
            probe[unit] = read_number(value, name, *self.input_range)
            self.change(probe=probe)
            return
        layers = self.network.copy().layers
        W, b = layers[layer - 1]
        if source is None:
            b[unit] = read_number(value, f"The bias of {name}", -MAX_WEIGHT, MAX_WEIGHT)
        else:
            W[unit, source] = read_number(value, f"The weight {name}", -MAX_WEIGHT, MAX_WEIGHT)
        self.change(gesture, layers=layers)

    def reset(self, gesture: object = None, /, **settings: Any) -> None:
        """Start again from a new seed, on the same data."""
        seed = (self.seed + secrets.randbelow(9998)) % 9999 + 1  # Short, and never the same.
        self.change(gesture, seed=seed, **settings)

    def restore(self, run: Run) -> None:
        """Put back a run that was taken from a lesson of this kind, paused."""
        if run.lesson != self.slug:
            raise InputError(f"This run belongs to the {run.lesson} lesson, not to {self.slug}.")
        self.undo_stack.record(self.timeline, None)
        self._enter(History((run,)), running=False)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def train(self, epochs: int | None = None, seconds: float = math.inf) -> None:
        """Train for at most so many epochs and seconds. It stops early if solved or diverged."""
        count = self.default_epochs if epochs is None else epochs
        last = min(self.epoch + read_whole(count, "epochs", 0, MAX_EPOCHS), MAX_EPOCHS)
        deadline = perf_counter() + seconds
        recipe, settings, data = self.make_recipe(), self.settings, self.data
        progress, status, curve, running = self._progress, self.status, self.curve, self.running
        try:
            while progress.epoch < last:
                progress = descend(progress, recipe, data.X, data.T, deadline + EPOCH_GRACE)
                if progress.position:
                    break
                was_solved, status = status == "solved", self.status_of(progress.network)
                if records.is_due(progress.epoch, records.CURVE_POINTS):
                    curve = self.curve_to(progress, curve)
                if records.is_due(progress.epoch, records.HISTORY_RUNS):
                    run = Run(self.slug, settings, progress, status, curve)
                    self._history = self._history.extend(run)
                if status == "solved" and not was_solved:
                    running = False
                    break
                if perf_counter() > deadline:
                    break
        except DivergedError:
            status, running = "diverged", False
        finally:  # Also on Ctrl+C, so that the epochs done so far are kept.
            self._advance(progress, status=status, curve=curve, running=running)

    # Behind the one way in ---------------------------------------------------------------------

    def _set(self, **values: Any) -> None:
        with batch_call_watchers(self):
            for name, value in values.items():
                if value is not getattr(self, name):
                    super().__setattr__(name, value)

    def _advance(self, progress: Progress, **more: Any) -> None:
        self._progress = progress
        scores = self.measure(progress.network)
        self._set(network=progress.network, epoch=progress.epoch, scores=scores, **more)

    def _restart(self) -> None:
        """Build the data and the starting weights from the settings."""
        self._set(data=self.make_data())
        architecture = self.make_architecture()
        network = architecture.network(self.make_layers(architecture))
        progress = Progress.fresh(network, self.make_recipe().optimizer)
        curve = self.curve_to(progress, np.empty((0, 1 + len(self.curves))))
        self._advance(progress, status=self.status_of(network), curve=curve)
        self._set(notation=self.make_notation(), probe=frozen(self.make_probe()))
        self._history = History((self.run,))

    def _run_with(self, changed: Mapping[str, Any], layers: object) -> Run:
        """The run that a change leads to. It is worked out on a twin, in case it is refused."""
        twin = self
        if changed:
            twin = type(self).__new__(type(self))
            param.Parameterized.__init__(twin)
            twin._set(**self.settings | dict(changed))
            twin._restart()
        run = twin.run if changed.keys() - STEERING else self.run
        progress, curve = run.progress, run.curve
        if "optimizer" in changed:
            optimizer = twin.make_recipe().optimizer
            progress = Progress.fresh(
                progress.network, optimizer, progress.epoch, progress.position
            )
        if layers is not UNCHANGED:
            progress = replace(progress, network=read_layers(layers, progress.network.architecture))
            curve = twin.curve_to(progress, curve)
        return Run(self.slug, twin.settings, progress, twin.status_of(progress.network), curve)

    def _enter(self, history: History, **more: Any) -> None:
        """Make the last run of a history the current one."""
        run, before = history.runs[-1], self.notation
        redefined = any(run.settings[n] != v for n, v in self.settings.items() if n not in STEERING)
        with batch_call_watchers(self):
            self._set(**{**run.settings, **more})
            if redefined:
                self._set(data=self.make_data())
                self._set(notation=self.make_notation())
            self._history = history
            self._advance(run.progress, status=run.status, curve=run.curve)
            if self.notation != before:
                self._set(selection=None, anchor=None)
            if self.notation.units[0] != before.units[0]:
                self._new_inputs()

    def _new_inputs(self) -> None:
        self._set(probe=frozen(self.make_probe()))

    def _travel(self, back: bool) -> None:
        if history := self.undo_stack.travel(self.timeline, back):
            self._enter(history, speed=self.speed, running=False)

    def _read_view(self, name: str, value: Any, sizes: tuple[int, ...]) -> object:
        match name:
            case "running":
                return bool(value)
            case "selection":
                return None if value is None else read_part(value, sizes)
            case "probe":
                return read_array(value, "The probe", sizes[:1], MAX_WEIGHT)
            case "zoom":
                return read_number(value, "zoom", 1 / 64, 64)
            case "anchor" | "camera":
                return read_array(value, f"The {name}", (2,), MAX_WEIGHT)
        raise InputError(f"{name} follows from the settings and weights, and cannot be set.")
