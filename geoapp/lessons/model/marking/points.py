"""An exercise's points: made from an instructor's table, and handed out without the test points."""

import io
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from geoapp.data.tables import Table, choose
from geoapp.data.tables.encoding import encode, learn_codings, unit_names
from geoapp.data.tables.splitting import copies, split_fairly
from geoapp.errors import InputError, quote
from geoapp.interop.point_set import PointSet
from geoapp.model.declarations import MAX_SEED
from geoapp.model.settings import Names, read_number, read_whole

TABLE_KEYS = ("target", "inputs", "problem", "train_fraction", "data_seed")  # As the lab has them.
PROBLEMS = ("auto", "classification", "regression")
STARTER = Path(__file__).with_name("starter.ipynb")
STARTERS_EXERCISE = "digits-on-a-budget"  # The name that its text has for the files.


class MarkedPoints(PointSet):
    """Points whose test part stays out of every saved run, link, hand-in and browser."""

    @classmethod
    def of(cls, points: PointSet) -> Self:
        return cls(*(getattr(points, field.name) for field in fields(PointSet)))

    @cached_property
    def public(self) -> PointSet:
        n = self.n_train
        return PointSet(self.X[:n], self.y[:n], n, self.classes, self.columns, self.notes)

    @cached_property
    def digest(self) -> bytes:
        return self.public.digest

    def to_fields(self) -> str:
        return self.public.to_fields()


def starting_values(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return an exercise's settings and data for the lesson, with any table turned into points."""
    values = dict(given)
    keys = {key: values.pop(key) for key in TABLE_KEYS if key in values}
    points = _from_table(values.pop("table"), keys) if "table" in values else values.get("examples")
    if not points:
        if keys:
            raise InputError(f'{min(keys)} needs a table, as in table = "flowers.csv".')
        return values
    n_outputs = len(points.classes) or points.y.shape[1]
    simplest = f"inputs {points.X[0].size}, dense {n_outputs}"
    return {"model": simplest, **values, "examples": MarkedPoints.of(points)}


def _from_table(table: Table, keys: Mapping[str, Any]) -> PointSet:
    """Return a table's rows as numbers, chosen, filled in and split as the lab does it."""
    inputs, problem = Names().read(keys.get("inputs", ())), keys.get("problem", "auto")
    if problem not in PROBLEMS:
        raise InputError(f"problem must be classification or regression, not {quote(problem)}.")
    share = read_number(keys.get("train_fraction", 0.8), "train_fraction", 0.01, 1)
    seed = read_whole(keys.get("data_seed", 1), "data_seed", 0, MAX_SEED)

    chosen = choose(table, inputs, str(keys.get("target", "")), problem)
    columns, rows = chosen.columns, chosen.rows
    groups = copies([column.values[rows] for column in columns])
    trains = split_fairly(groups, chosen.y if chosen.classes else 0 * rows, seed, share)
    order = np.argsort(~trains, kind="stable")
    X = encode(columns, learn_codings(columns, rows[trains]), rows[order])
    y = chosen.y[order].astype(np.int32) if chosen.classes else chosen.y[order, None]
    notes = (f"The target is {quote(chosen.target)}.",)
    return PointSet(X, y, int(trains.sum()), chosen.classes, unit_names(columns), notes).for_page()


def arranged(points: PointSet, columns: tuple[str, ...], classes: tuple[str, ...]) -> PointSet:
    """Return the points with just these columns, and with their classes in this order."""
    if not set(columns) <= set(points.columns):
        raise InputError("model_inputs must name columns of the points.")
    if classes and sorted(classes) != sorted(points.classes):
        raise InputError("model_outputs must name each of the points' classes.")
    if columns:
        X = points.X.reshape(len(points.X), -1)[:, [*map(points.columns.index, columns)]]
        points = replace(points, X=X, columns=columns)
    if classes:
        y = np.array([*map(classes.index, points.classes)], np.int32)[points.y]
        points = replace(points, y=y, classes=classes)
    return points


def handouts(points: PointSet, exercise: str) -> dict[str, tuple[str, bytes]]:
    """Return the name and content of the training points' file, and of a notebook that reads it."""
    stem, file, n = re.sub(r"[^\w-]", "-", exercise), io.BytesIO(), points.n_train
    np.savez_compressed(
        file,
        X=points.X[:n],
        y=points.y[:n].astype(np.int64) if points.classes else points.y[:n],
        classes=np.array(points.classes, str),
        columns=np.array(points.columns, str),
    )
    notebook = STARTER.read_text("utf-8").replace(STARTERS_EXERCISE, stem).encode()
    return {"data": (f"{stem}.npz", file.getvalue()), "notebook": (f"{stem}.ipynb", notebook)}
