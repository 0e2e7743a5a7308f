"""The lab's options, and how some of its settings follow others."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from geoapp.data.features import FEATURES
from geoapp.data.tables import Chosen, Table, choose
from geoapp.data.tables.choosing import listed
from geoapp.data.tables.encoding import unit_names
from geoapp.data.tables.reading import rereading
from geoapp.errors import InputError
from geoapp.slices import finish

from .sets import LAB_SETS
from .tables.recipe import TABLE_RECIPE, Size, table_recipe

if TYPE_CHECKING:
    from .lesson import LabLesson

MAX_LAYERS, MAX_UNITS = 8, 256
MAX_WEIGHTS = 300_000  # With the biases. That is room for 1024-256-64, and it fits a saved run.
TABLE = "table"
TABLE_COLUMNS = {"inputs": (), "target": "", "plot": (), "header": "", "first_row": ""}
DERIVED = {"dataset", "problem", *TABLE_COLUMNS}  # `follow` has the last word on these.
GAP_SETTINGS = ("gaps", "word_gaps", "target_gaps")
PREPARING = (*GAP_SETTINGS, "split", "scale_target")  # How a table's rows become points.
FIRST_SETS = {"classification": "circle", "regression": "reg-plane"}


class Option(NamedTuple):
    label: str


GAPS = {"fill": Option("Fill them in"), "drop": Option("Drop their rows")}
WORD_GAPS = {"category": Option("Own category"), "fill": Option("Commonest")}
TARGET_GAPS = {"drop": Option("Drop the rows"), "keep": Option("Own class")}
SPLITS = {"fair": Option("Fair"), "random": Option("Plain random")}
TARGET_SCALES = {"always": Option("Always"), "large": Option("Only if large")}


class Start(NamedTuple):
    """A way to start the weights: from U(±reach(n_out, n_in)), with every bias at one value."""

    label: str
    reach: Callable[[int, int], float]
    bias: float


STARTS = {
    "uniform": Start("Uniform ±0.5", lambda n_out, n_in: 0.5, 0.1),
    "xavier": Start("Xavier", lambda n_out, n_in: math.sqrt(6 / (n_in + n_out)), 0),
    "he": Start("He", lambda n_out, n_in: math.sqrt(6 / n_in), 0),
    "small": Start("Small ±0.05", lambda n_out, n_in: 0.05, 0),
    "large": Start("Large ±3", lambda n_out, n_in: 3, 0),
    "zero": Start("All zero", lambda n_out, n_in: 0, 0),
}

RECIPE = (
    "features", "init", "frozen", "off", "learning_rate", "batch_size", "regularization",
    "regularization_rate", "optimizer", "shuffle", "train_fraction", "hide", "dropout", "schedule",
    "schedule_period", "validation_fraction",
)  # fmt: skip
HIDABLE = (
    "train", "step", "reset", "layers", "text", "dataset", "problem", "noise", "train_fraction",
    "activation", "learning_rate", "batch_size", "regularization", "regularization_rate",
    "show_test", "discretize", *FEATURES,
)  # fmt: skip


def choose_with(table: Table, settings: Mapping[str, Any]) -> Chosen:
    """Return the columns and rows of a table that the lab's settings pick."""
    return choose(
        table,
        settings["inputs"],
        settings["target"],
        settings["problem"],
        fills=settings["gaps"] == "fill",
        names_gaps=settings["word_gaps"] == "category",
        keeps_rows=settings["target_gaps"] == "keep",
    )


def follow(lesson: LabLesson, given: dict[str, Any]) -> dict[str, Any]:
    left = None
    if given.get("dataset") == TABLE and TABLE in lesson.aside and "table" not in given:
        left = lesson.aside[TABLE]
        choices = {name: left.settings[name] for name in (*DERIVED, *PREPARING, "standardize")}
        given = choices | {"table": left.own["table"]} | given
    given = _follow_start(given.get("table", lesson.table), given)
    moved = {name for name, value in given.items() if value != getattr(lesson, name)}
    table = given.get("table", lesson.table)
    if table and "table" not in moved and given.get("dataset", TABLE) != TABLE:
        table = None
    values = _follow_table(lesson, table, given, moved) if table else _follow_set(lesson, given)
    if values["dataset"] != lesson.dataset:
        values["paint"] = lesson.own_aside(values["dataset"], "paint")
    if lesson.table and table is not lesson.table:
        values |= {name: lesson.setting(name).default for name in PREPARING}
    if left:
        values |= {name: left.settings[name] for name in TABLE_RECIPE if name in values}
    if (values | given).get("hidden", lesson.hidden) != lesson.hidden:
        values |= {"frozen": (), "off": ()}
    if not given.get("features", lesson.features):
        raise InputError("features needs at least one entry: the network must have an input.")
    return values | {name: value for name, value in given.items() if name not in DERIVED}


def _follow_start(table: Table | None, given: dict[str, Any]) -> dict[str, Any]:
    """Return the changes, with the table read again if its header or first row has changed."""
    if not table or given.get("dataset", TABLE) != TABLE:
        return given
    start = table.start._replace(**{n: given[n] for n in table.start._fields if n in given})
    return given if start == table.start else given | {"table": finish(rereading(table, start))}


def _follow_recipe(
    lesson: LabLesson, given: dict[str, Any], size: Size | None, is_new: bool
) -> dict[str, Any]:
    """Return the training settings that change to the new data's recipe.

    Those that the user has moved from the last data's recipe stay as they are.

    With other columns of the same table, only the penalty's rate follows.
    """
    source, was_plain = lesson.data.source, lesson.optimizer == "sgd"
    had = Size(sum(len(part.y) for part in source.parts), len(source.names), len(source.classes))
    before = [table_recipe(had, plain) for plain in {False, was_plain} if lesson.table]
    plain = given.get("optimizer", None if is_new else lesson.optimizer) == "sgd"
    after, values = table_recipe(size, plain) if size else {}, {}
    for name in TABLE_RECIPE if is_new else ["regularization_rate"]:
        now, default = getattr(lesson, name), lesson.setting(name).default
        if any(now == recipe[name] for recipe in before) or (is_new and now == default):
            values[name] = after.get(name, default)
    return values


def _follow_set(lesson: LabLesson, given: dict[str, Any]) -> dict[str, Any]:
    """Return the changes, with the built-in set and the problem matched to each other.

    Each set has its own kind of problem, so choosing either one chooses the other.
    """
    wanted = [name for name in TABLE_COLUMNS if given.get(name)]
    if given.get("dataset") == TABLE or wanted:
        name = wanted[0] if wanted else "dataset=table"
        raise InputError(f"{name} needs a table. Load one under “Your table”, or with --data.")
    problem, dataset = given.get("problem"), given.get("dataset", lesson.dataset)
    if dataset == TABLE or problem not in (None, LAB_SETS[dataset].problem):
        if "dataset" in given:
            raise InputError(f"The data set {dataset} is not a {problem} problem.")
        dataset = FIRST_SETS[problem or lesson.problem]
    values = {"table": None, "dataset": dataset, "problem": LAB_SETS[dataset].problem}
    if lesson.table:
        values |= _follow_recipe(lesson, given, None, is_new=True)
    return values | TABLE_COLUMNS | ({"standardize": False} if lesson.table else {})


def _follow_table(
    lesson: LabLesson, table: Table, given: dict[str, Any], moved: set[str]
) -> dict[str, Any]:
    """Fill in the columns and the problem, so that the settings say what is really used."""
    is_new = "table" in moved
    if given.get("dataset", TABLE) != TABLE:
        raise InputError(f"Give a table or the data set {given['dataset']}, not both.")
    if not (is_new or moved & {"inputs", "target", "problem", "plot", *GAP_SETTINGS}):
        return {"dataset": TABLE}
    target = given.get("target", "" if is_new else lesson.target)
    inputs = given.get("inputs", () if is_new else tuple(n for n in lesson.inputs if n != target))
    problem = given.get("problem", "auto" if is_new or "target" in moved else lesson.problem)
    gaps = {n: getattr(lesson, n) for n in GAP_SETTINGS}
    if is_new and lesson.table:
        gaps = {n: lesson.setting(n).default for n in GAP_SETTINGS}
    columns = {"inputs": inputs, "target": target, "problem": problem}
    chosen = choose_with(table, gaps | given | columns)
    units = unit_names(chosen.columns)
    plot = given.get("plot") or (() if is_new else lesson.plot)
    if len(plot) != len(units[:2]) or not set(plot) <= set(units):
        if given.get("plot"):
            raise InputError(f"plot must name two different inputs, of {listed(units)}.")
        plot = chosen.most_telling()
    values: dict[str, Any] = {"standardize": True} if is_new else {}
    if is_new or moved & {"inputs", "target", "problem", *GAP_SETTINGS}:
        values |= _follow_recipe(lesson, given, Size.of(chosen), is_new)
    return values | {
        "dataset": TABLE,
        "inputs": chosen.inputs,
        "target": chosen.target,
        "problem": chosen.problem,
        "plot": plot,
        **table.start._asdict(),
    }
