"""The lab's settings, and how some of them follow others."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from geoapp.data.features import FEATURES, PLAIN
from geoapp.data.lab_sets import LAB_SETS
from geoapp.data.paint import Paint
from geoapp.data.tables import MAX_CLASSES, MAX_ROWS, Table, choose
from geoapp.errors import InputError
from geoapp.lessons.base import MAX_EPOCHS, MAX_SEED, Lesson
from geoapp.lessons.blueprint import state
from geoapp.lessons.geometry import optimizer_choice
from geoapp.lessons.settings import Names, Number, Speed, Switch, Text, Whole, Widths, choice
from geoapp.nn.activations import ACTIVATIONS
from geoapp.nn.losses import LOSSES
from geoapp.nn.penalties import PENALTIES

MAX_LAYERS = 8
TABLE = "table"
TABLE_COLUMNS = {"inputs": (), "target": "", "plot": ()}
FIRST_SETS = {"classification": "circle", "regression": "reg-plane"}


class Option(NamedTuple):
    label: str


class Start(NamedTuple):
    """Weights start at U(±reach(n_out, n_in)), and every bias at the same value."""

    label: str
    reach: Callable[[int, int], float]
    bias: float


STARTS = {
    "uniform": Start("Uniform ±0.5", lambda n_out, n_in: 0.5, 0.1),
    "xavier": Start("Xavier", lambda n_out, n_in: math.sqrt(6 / (n_in + n_out)), 0),
    "he": Start("He", lambda n_out, n_in: math.sqrt(6 / n_in), 0),
    "zero": Start("All zero", lambda n_out, n_in: 0, 0),
}

RECIPE = (
    "features", "init", "frozen", "off", "learning_rate", "batch_size", "regularization",
    "regularization_rate", "optimizer", "shuffle", "train_fraction", "hide",
)  # fmt: skip
HIDABLE = (
    "train", "step", "reset", "layers", "text", "dataset", "problem", "noise", "train_fraction",
    "activation", "learning_rate", "batch_size", "regularization", "regularization_rate",
    "show_test", "discretize", *FEATURES,
)  # fmt: skip


class LabSettings(Lesson):
    own_data: ClassVar = {"table": Table, "paint": Paint}
    display = Lesson.display | {"show_test", "discretize", "hide", "plot", "stop_epoch"}
    steering = Lesson.steering | {"regularization", "regularization_rate", "frozen", "off"}
    shaping_data = Lesson.shaping_data | {
        "table", "inputs", "target", "problem", "classes", "noise", "train_fraction", "features",
        "standardize",
    }  # fmt: skip

    dataset = choice(
        "circle", {**LAB_SETS, TABLE: Option("Your table")}, "Data", "The points to learn from."
    )
    problem = choice(
        "classification",
        {problem: Option(problem.title()) for problem in FIRST_SETS},
        "Problem",
        "Predict a class, or a number.",
    )
    classes = Whole(
        3, bounds=(3, MAX_CLASSES), step=1, label="Classes", doc="For the blobs and the pinwheel."
    )
    noise = Number(0.0, bounds=(0, 80), step=5, label="Noise", doc="Blurs a built-in set.")
    train_fraction = Number(
        0.5,
        bounds=(0.01, 1),
        step=0.01,
        label="Training share",
        doc="The other points are the test set.",
    )
    data_seed = Whole(
        1, bounds=(0, MAX_SEED), label="Data seed", doc="Picks the points, and the split."
    )
    standardize = Switch(
        False,
        label="Standardise",
        doc="Give each input mean 0 and spread 1 on the training points. On for a new table.",
    )
    inputs = Names(label="Inputs", doc="The table's columns that go in.")
    target = Text("", label="Target", doc="The table's column to predict.")
    plot = Names(label="Drawn inputs", doc="The two inputs of a table that the picture shows.")
    features = Names(PLAIN, FEATURES, label="Features", doc="What is made of two inputs.")

    hidden = Widths(
        (4, 2),
        depths=(0, MAX_LAYERS),
        widths=(1, 32),
        label="Hidden layers",
        doc="The units in each layer.",
    )
    activation = choice(
        "tanh", ACTIVATIONS, "Activation", "What each hidden unit applies to its sum."
    )
    init = choice(
        "uniform", STARTS, "Start", "Xavier suits deep tanh networks, and He deep ReLU ones."
    )
    frozen = Names(label="Frozen layers", doc="Layers that do not learn, counted from 1.")
    off = Names(label="Units off", doc="Hidden units held at 0, as layer.unit, counted from 1.")

    learning_rate = Number(
        0.03, bounds=(1e-5, 10), label="Learning rate", doc="The size of each step downhill."
    )
    batch_size = Whole(10, bounds=(1, MAX_ROWS), label="Batch", doc="The points in each update.")
    regularization = choice(
        "none",
        {"none": Option("None"), **PENALTIES},
        "Regularisation",
        "A penalty on large weights.",
    )
    regularization_rate = Number(
        0.0, bounds=(0, 10), label="Penalty rate", doc="How much the penalty counts."
    )
    optimizer = optimizer_choice("sgd")
    loss = choice(
        "auto",
        {"auto": Option("Automatic"), **LOSSES},
        "Loss",
        "Automatic is squared error for one output, and cross-entropy for several.",
    )
    shuffle = Switch(True, label="Shuffle", doc="Visit the points in a new order each epoch.")
    stop_epoch = Whole(0, bounds=(0, MAX_EPOCHS), label="Stop at epoch", doc="0 never stops.")
    speed = Speed(60.0)

    show_test = Switch(False, label="Test points", doc="Draw the test points too, with an outline.")
    discretize = Switch(False, label="Discretise", doc="Colour by the class alone.")
    hide = Names(
        known=HIDABLE, label="Hidden controls", doc="Controls that an exercise leaves out."
    )

    table: Table | None = state(None, "The user's table, from `read_table`.")
    paint: Paint | None = state(None, "The points that were painted in and erased.")

    def usual_recipe(self) -> dict[str, Any]:
        """The defaults of those settings that were tuned to a built-in set, and suit no table."""
        usual = {name: self.setting(name).default for name in RECIPE}
        return {name: value for name, value in usual.items() if value != getattr(self, name)}

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("dataset") == TABLE and TABLE in self.aside and "table" not in given:
            left = self.aside[TABLE]
            choices = {name: left.settings[name] for name in (*DERIVED, "standardize")}
            given = choices | {"table": left.own["table"]} | given
        moved = {name for name, value in given.items() if value != getattr(self, name)}
        table = given.get("table", self.table)
        if table and "table" not in moved and given.get("dataset", TABLE) != TABLE:
            table = None
        values = self._follow_table(table, given, moved) if table else self._follow_set(given)
        if values["dataset"] != self.dataset:
            values["paint"] = self.own_aside(values["dataset"], "paint")
        if "hidden" in moved:
            values |= {"frozen": (), "off": ()}
        if not given.get("features", self.features):
            raise InputError("features needs at least one entry: the network must have an input.")
        return values | {name: value for name, value in given.items() if name not in DERIVED}

    def _follow_set(self, given: dict[str, Any]) -> dict[str, Any]:
        """A built-in set has its own kind of problem, so choosing either one chooses the other."""
        wanted = [name for name in TABLE_COLUMNS if given.get(name)]
        if given.get("dataset") == TABLE or wanted:
            name = wanted[0] if wanted else "dataset=table"
            raise InputError(f"{name} needs a table. Load one under “Your table”, or with --data.")
        problem, dataset = given.get("problem"), given.get("dataset", self.dataset)
        if dataset == TABLE or problem not in (None, LAB_SETS[dataset].problem):
            if "dataset" in given:
                raise InputError(f"The data set {dataset} is not a {problem} problem.")
            dataset = FIRST_SETS[problem or self.problem]
        values = {"table": None, "dataset": dataset, "problem": LAB_SETS[dataset].problem}
        return values | TABLE_COLUMNS | ({"standardize": False} if self.table else {})

    def _follow_table(self, table: Table, given: dict[str, Any], moved: set[str]) -> dict[str, Any]:
        """Fill in the columns and the problem, so that the settings say what is really used."""
        is_new = "table" in moved
        if given.get("dataset", TABLE) != TABLE:
            raise InputError(f"Give a table or the data set {given['dataset']}, not both.")
        if not (is_new or moved & {"inputs", "target", "problem", "plot"}):
            return {"dataset": TABLE}
        target = given.get("target", "" if is_new else self.target)
        inputs = given.get("inputs", () if is_new else tuple(n for n in self.inputs if n != target))
        problem = given.get("problem", "auto" if is_new or "target" in moved else self.problem)
        chosen = choose(table, inputs, target, problem)
        plot = given.get("plot") or (() if is_new else self.plot)
        if len(plot) != len(chosen.inputs[:2]) or not set(plot) <= set(chosen.inputs):
            if given.get("plot"):
                raise InputError("plot must name two different inputs.")
            plot = chosen.inputs[:2]
        return ({"standardize": True} if is_new else {}) | {
            "dataset": TABLE,
            "inputs": chosen.inputs,
            "target": chosen.target,
            "problem": chosen.problem,
            "plot": plot,
        }


DERIVED = {"dataset", "problem", *TABLE_COLUMNS}  # `follow` has the last word on these.
