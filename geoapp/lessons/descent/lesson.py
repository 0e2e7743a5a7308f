"""Descent: θ ← θ − rate · ∇L, for a θ of just two numbers."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.errors import InputError
from geoapp.model import changes
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.history import History, Run, Status
from geoapp.model.lesson import Lesson
from geoapp.model.measures import COMMON, Measure, score
from geoapp.model.plane import Plane
from geoapp.model.settings import Choice, Number, Speed, Switch, Whole, choice
from geoapp.nn.descent import Progress, Recipe, epoch_order
from geoapp.nn.losses import LOSSES, PERCEPTRON, SQUARED
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS, with_momentum
from geoapp.nn.randomness import uniform

from . import perceptron, routes, slopes
from .guide import DescentGuide
from .problems import PLACEMENTS, PROBLEMS, Problem, bottom_of, data_of
from .slopes import Landscape, network_at

NEAR = 0.001  # To the lowest loss.
LOW_OUTPUT = 0.1
TRIAL = 100  # Steps in which a recipe must show that it gets to the bottom and stays.


def recipe_of(settings: Mapping[str, Any]) -> Recipe:
    problem, name = settings["problem"], settings["optimizer"]
    loss = {"neuron": LOSSES[settings["loss"]], "perceptron": PERCEPTRON}.get(problem, SQUARED)
    optimizer = with_momentum(settings["momentum"]) if name == "momentum" else OPTIMIZERS[name]
    size = min(settings["batch_size"], len(data_of(problem, settings["placement"]).X))
    seed = None if problem == "perceptron" else settings["seed"]  # Its rule takes them in turn.
    return Recipe(loss, optimizer, settings["learning_rate"], size, seed)


def steps_needed(lesson: "DescentLesson") -> float:
    """Return how many steps the present recipe needs to reach the bottom and stay there.

    They are counted from the start of seed 1, so that dragging the weights to the bottom does not
    help.
    """
    if lesson.bottom is None:
        return np.nan
    return _steps_needed(lesson.task, lesson.landscape, lesson.make_recipe(), lesson.floor)


@lru_cache(maxsize=256)
def _steps_needed(task: Problem, landscape: Landscape, recipe: Recipe, floor: float) -> int:
    start = Progress.fresh(network_at(task.architecture, np.array(task.start)), recipe.optimizer)
    places = routes.Route(start, recipe, landscape.data).places(TRIAL)
    last_outside = int(np.flatnonzero(landscape.height(places) >= floor + NEAR)[-1])
    return TRIAL if last_outside == len(places) - 1 else last_outside + 1


class SignedPlane(Plane):
    def leaning(self, Y: Array) -> Array:
        return Y[..., 0]


class DescentLesson(Lesson):
    """A lesson that walks down the loss of a model that has two numbers."""

    order = 6
    exercises = ("tune-the-rate", "run-the-valley", "find-the-wedge")
    guide = DescentGuide
    plane_kind = SignedPlane
    default_epochs = 300
    hidable = ("update",)
    measures = COMMON | {
        "output": Measure("The neuron's output", score("output")),
        "steps_needed": Measure("Steps to the bottom", steps_needed, "count"),
    }

    problem = choice(
        "line", PROBLEMS, label="Problem",
        doc="The model and its data. A new one brings its usual rate, optimiser and batch size.",
    )  # fmt: skip
    placement = choice(
        "measured", PLACEMENTS, label="Inputs",
        doc="Where the line's inputs lie, which shapes the bowl. Each brings its usual rate.",
    )  # fmt: skip
    loss = choice("squared", LOSSES, label="Loss", doc="How the neuron's error is measured.")
    learning_rate = Number(
        0.7, bounds=(0.001, 10), label="Learning rate", doc="A step is this times the gradient."
    )
    optimizer = optimizer_choice("sgd")
    momentum = Number(
        0.6,
        bounds=(0, 0.99),
        step=0.01,
        label="β",
        doc="The share of its last step that momentum keeps. Adam has its own, of 0.9.",
        role="steering",
    )
    batch_size = Whole(
        12, bounds=(1, 24), label="Batch", doc="The most points that one step looks at."
    )
    race = Switch(
        False, label="Race", doc="Shows all three optimisers, from the same start.", role="display"
    )
    look_ahead = Switch(
        True, label="Look ahead", doc="While paused, shows the steps to come.", role="display"
    )
    arrows = Switch(
        True, label="Arrows", doc="Shows the way downhill, and the next step.", role="display"
    )
    nudged = Choice(
        default="first",
        objects={"First weight": "first", "Second weight": "second"},
        label="Nudge",
        doc="The first weight runs across the landscape, and the second up.",
        role="display",
    )
    epsilon = Number(
        0.5, bounds=(1e-4, 1), label="ε", doc="How far the weight is nudged.", role="display"
    )
    speed = Speed(10.0)

    _path: tuple[Run, Array] | None = None

    @property
    def task(self) -> Problem:
        return PROBLEMS[self.problem]

    @property
    def landscape(self) -> Landscape:
        return Landscape(self.task.architecture, self.data, self.make_recipe().loss)

    @property
    def place(self) -> Array:
        """The model's two numbers, which are its place on the landscape."""
        return self.network.theta[:2]

    @property
    def bottom(self) -> Array | None:
        return bottom_of(self.problem, self.placement)

    @property
    def floor(self) -> float:
        return 0.0 if self.bottom is None else _height(self.landscape, *self.bottom.tolist())

    @property
    def beta(self) -> float:
        """The share β of its last step that momentum keeps, or 0 for the other optimisers."""
        return float(self.momentum) if self.optimizer == "momentum" else 0.0

    @property
    def has_small_batches(self) -> bool:
        return bool(self.batch_size < len(self.data.X))

    def stable_rate(self) -> float | None:
        """Return the highest stable learning rate at the bottom, or None if there is no such limit.

        Adam has none, and small batches have no sharp one.
        """
        if self.bottom is None or self.optimizer == "adam" or self.has_small_batches:
            return None
        return slopes.stable_rate(float(self.landscape.curvatures(self.bottom)[0][1]), self.beta)

    # Where it has been, and where it is going ---------------------------------------------------

    def path(self) -> Array:
        """Return the places visited so far. They are cached, as several pictures ask each frame."""
        if self._path is None or self._path[0] is not self._run:
            self._path = self._run, routes.path_through(self.timeline.runs, recipe_of)
        return self._path[1]

    def way_ahead(self, steps: int) -> Array:
        return routes.route(self._run.progress, self.make_recipe(), self.data).places(steps)

    def racers(self) -> dict[str, routes.Route]:
        """Return each optimiser's route from this run's start, under the present settings."""
        start, settings = self.timeline.runs[0].progress, self.settings
        return {
            name: routes.route(start, recipe_of(settings | {"optimizer": name}), self.data)
            for name in OPTIMIZERS
        }

    def batches(self) -> list[Array]:
        """Return the rows of the next batches, for an epoch's worth of steps."""
        progress, recipe, n = self._run.progress, self.make_recipe(), len(self.data.X)
        size, found = recipe.batch_size, []
        for epoch, first in ((progress.epoch, progress.position), (progress.epoch + 1, 0)):
            order = epoch_order(recipe, epoch, n)
            found += [order[k : k + size] for k in range(first, n, size)]
        return found[: -(-n // size)]

    def idle_steps(self) -> int | None:
        """Return how many steps will pass before one moves the weights, or None if none would."""
        steps = len(self.batches()) if self.problem == "perceptron" else 1
        moved = np.flatnonzero((self.way_ahead(steps) != self.place).any(axis=1))
        return int(moved[0]) - 1 if len(moved) else None

    def mistakes(self) -> int | None:
        """Return how many mistakes the perceptron's rule has corrected, or None for other training.

        A run that was opened from a file or a link holds too little of its past to count them.
        """
        runs = self.timeline.runs
        if runs[0].time or not all(map(perceptron.follows_the_rule, runs)):
            return None
        return perceptron.count_mistakes(runs, recipe_of)

    def take_update(self) -> None:
        """Train on one batch. The perceptron goes on to its next mistake."""
        idle = self.idle_steps()
        if idle is None and self.scores.get("accuracy") == 1:
            raise InputError("Every point is right, so the rule has nothing to correct.")
        self.running = False
        for batch in self.batches()[: (idle or 0) + 1]:
            self.train(1, batch=batch)

    def start_at(self, place: Array, gesture: object = None) -> None:
        """Begin the run again from here, at rest."""
        layers = network_at(self.task.architecture, place).layers
        run = changes.with_layers(self, changes.first_run(self), layers)
        run = replace(run, helped_by=self.run.helped_by)
        self._check(run)
        self.undo_stack.record(self.timeline, gesture)
        self._enter(History((run,)))

    # What every lesson declares -----------------------------------------------------------------

    def make_data(self) -> Data:
        return data_of(self.problem, self.placement)

    def make_architecture(self) -> Architecture:
        return self.task.architecture

    def make_notation(self) -> Notation:
        if self.problem == "perceptron":
            return Notation((numbered("x", 2), ("y",)), matrices=("w",), biases=())
        return Notation((("x",), ("y",)), matrices=("w",), biases=("b",))

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Return the usual starting weights for seed 1, or else any within the picture."""
        low, high = self.task.corners
        anywhere = low + (high - low) * uniform(self.seed, "start", 2, low=0.1, high=0.9)
        place = np.array(self.task.start, float) if self.seed == 1 else anywhere
        return list(network_at(architecture, place).layers)

    def make_recipe(self) -> Recipe:
        return recipe_of(self.settings)

    def make_probe(self) -> Array:
        return np.asarray(self.data.X[len(self.data.X) // 2])

    def input_space(self) -> object:
        return self.data

    def measure(self, network: Network) -> dict[str, float]:
        scores, (X, T) = super().measure(network), (self.data.X, self.data.T)
        if self.problem == "perceptron":
            return scores | {"accuracy": float((network(X) * T > 0).mean())}
        if self.problem == "neuron":
            return scores | {"output": network(X).item()}
        return scores | {"floor": self.floor}

    def criterion(self) -> Criterion:
        if self.problem == "perceptron":
            return Criterion("every point right", Bound("accuracy", at_least=1))
        if self.problem == "neuron":
            return Criterion(f"an output below {LOW_OUTPUT}", Bound("output", below=LOW_OUTPUT))
        return Criterion(
            f"loss within {NEAR} of the lowest", Bound("loss", below=self.floor + NEAR)
        )

    def status_of(self, network: Network) -> Status:
        """Return "solved" once the perceptron has every point right, and otherwise "paused".

        The other losses can always fall a little more, so their training never ends.
        """
        is_over = self.problem == "perceptron" and self.criterion().is_met(self.scores_of(network))
        return "solved" if is_over else "paused"

    def facts(self) -> dict[str, Any]:
        if self.problem != "line" or self.bottom is None:
            return {}
        curvatures, _ = self.landscape.curvatures(self.bottom)
        return {"curvatures": curvatures.tolist(), "stable_rate": self.stable_rate()}

    def usual_steps(self, problem: str, placement: str) -> dict[str, Any]:
        rate = PLACEMENTS[placement].rate if problem == "line" else PROBLEMS[problem].rate
        size = PROBLEMS[problem].batch_size
        return {"learning_rate": rate, "optimizer": "sgd", "batch_size": size}

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        problem, placement = (given.get(n, getattr(self, n)) for n in ("problem", "placement"))
        usual = self.usual_steps(problem, placement)
        if problem == self.problem:
            has_moved = problem == "line" and placement != self.placement
            usual = {"learning_rate": usual["learning_rate"]} if has_moved else {}
        locked = self.rules.locked if self.rules else ()
        return {name: value for name, value in usual.items() if name not in locked} | given

    def idle_settings(self) -> set[str]:
        idle = {
            "placement": self.problem != "line",
            "loss": self.problem != "neuron",
            "batch_size": self.problem == "neuron",
            "momentum": self.optimizer != "momentum" and not self.race,
        }
        return {name for name, is_idle in idle.items() if is_idle}

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return self.shaping_data() | ({"loss"} if "loss" in kinds_of_goal else set())


@lru_cache(maxsize=32)
def _height(landscape: Landscape, *place: float) -> float:
    return float(landscape.height(np.array(place)))
