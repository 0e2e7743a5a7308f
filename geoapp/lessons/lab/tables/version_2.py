"""Version 2's defaults for a table, as the settings that bring them back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from geoapp.data.tables import Table
from geoapp.data.tables.choosing import default_inputs, default_target
from geoapp.data.tables.kinds import COUNTS_UP, Kind, kind_of
from geoapp.data.tables.table import Column

PREPARATION = {"word_gaps": "fill"}
MOST_INPUTS, MOST_CLASSES = 128, 16


def choices(table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return version 2's target and inputs, where `given` leaves them open."""
    goal = table.column(given["target"]) if given.get("target") else default_target(table, _target)
    sources, _ = default_inputs(
        [c for c in table.columns if c is not goal], _kind, most=MOST_INPUTS
    )
    found: dict[str, Any] = {
        "target": goal.name,
        "inputs": tuple(column.name for column in sources),
    }
    if not goal.labels and len(np.unique(goal.values[~np.isnan(goal.values)])) > MOST_CLASSES:
        found["problem"] = "regression"
    return {name: value for name, value in found.items() if not given.get(name)}


def _target(column: Column) -> Kind:
    """Return a column's kind as a target, which could have fewer classes then."""
    return Kind("text", "too many classes") if len(column.labels) > MOST_CLASSES else _kind(column)


def _kind(column: Column) -> Kind:
    """Return a column's kind as version 2 judged it.

    A count was an identifier only if it started from 0 or 1, or was named like one.
    """
    return Kind("number") if kind_of(column).reason == COUNTS_UP else kind_of(column)
