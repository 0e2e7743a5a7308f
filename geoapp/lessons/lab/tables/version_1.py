"""Version 1's defaults for a table, as the settings that bring them back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from geoapp.data.tables import Table
from geoapp.data.tables.table import Column, counts_rows

PREPARATION = {"gaps": "drop", "split": "random", "scale_target": "large"}
MOST_CLASSES = 8


def choices(table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return version 1's target, inputs, problem and drawn inputs, where `given` has none."""
    goal = table.column(given["target"]) if given.get("target") else table.columns[-1]
    sources = [*map(table.column, given.get("inputs", ()))] or _inputs(table, goal)
    found = {"target": goal.name, "inputs": tuple(column.name for column in sources)}
    if sources and not any(column.labels for column in sources):
        found["plot"] = found["inputs"][:2]
    if not any(column.fault for column in (*sources, goal)):
        found["problem"] = "classification" if _has_classes(goal, sources) else "regression"
    return {name: value for name, value in found.items() if not given.get(name)}


def _inputs(table: Table, goal: Column) -> list[Column]:
    """Return the numeric columns before the target, or those after it if there are none before."""
    place, first = table.columns.index(goal), table.columns[0]
    sources = [column for column in table.columns[:place] if column.numeric]
    sources = sources or [column for column in table.columns[place + 1 :] if column.numeric]
    counts = sources[1:] and first is sources[0] and table.n_rows >= 10
    return sources[1:] if counts and counts_rows(first.values) else sources


def _has_classes(goal: Column, sources: list[Column]) -> bool:
    if not goal.numeric:
        return True
    y = goal.values[~np.isnan([column.values for column in (*sources, goal)]).any(axis=0)]
    distinct = np.unique(y)
    if len(distinct) > MOST_CLASSES or np.any(distinct != np.round(distinct)):
        return False
    return counts_rows(distinct) or set(distinct) <= {-1, 0, 1} or len(y) >= 3 * len(distinct)
