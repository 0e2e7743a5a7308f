"""From a table to the points that a network learns from."""

from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.tables.table import MAX_CLASSES, MAX_INPUTS, Column, Table, counts_rows
from geoapp.errors import InputError, quote, suggest

PROBLEMS = ("auto", "classification", "regression")


@dataclass(frozen=True, eq=False)
class Chosen:
    X: Array  # (n, n_inputs), the rows in the file's order.
    y: Array  # (n,): the target's values, or indices into `classes`.
    classes: tuple[str, ...]  # Empty for regression.
    inputs: tuple[str, ...]
    target: str
    problem: str  # "classification" or "regression".
    notes: tuple[str, ...]


def choose(table: Table, inputs: tuple[str, ...], target: str, problem: str) -> Chosen:
    """Empty `inputs` or `target` stand for the defaults. Raises InputError if unusable."""
    if problem not in PROBLEMS:
        raise InputError(f"There is no problem {quote(problem)}. {suggest(problem, PROBLEMS)}")
    goal = table.column(target) if target else table.columns[-1]
    sources, notes = ([*map(table.column, inputs)], []) if inputs else _default_inputs(table, goal)
    _refuse_unusable(sources, goal)

    complete, left_out = _complete_rows([*sources, goal])
    X = np.array([column.values for column in sources]).T[complete]
    y = goal.values[complete]
    distinct = np.unique(y)
    if problem == "auto":
        has_classes = not goal.numeric or _look_like_labels(distinct, len(y))
        problem = "classification" if has_classes else "regression"

    classes: tuple[str, ...] = ()
    if problem == "classification":
        classes = _classes(goal, distinct)
        y = np.searchsorted(distinct, y).astype(np.float64)
        if len({label.casefold() for label in classes}) < len(classes):
            notes.append(f"Some classes in {quote(goal.name)} differ only in capital letters.")
    elif not goal.numeric:
        raise InputError(
            f"Regression needs numbers, but column {quote(goal.name)} holds text such as "
            f"{quote(goal.labels[0])}. Choose classification, or another target."
        )
    names = tuple(column.name for column in sources)
    return Chosen(frozen(X), frozen(y), classes, names, goal.name, problem, (*left_out, *notes))


def _listed(columns: list[Column]) -> str:
    names = ", ".join(quote(column.name) for column in columns[:5])
    return names if len(columns) <= 5 else f"{names} and {len(columns) - 5} more"


def _default_inputs(table: Table, goal: Column) -> tuple[list[Column], list[str]]:
    """The numeric columns before the target; or after it, if the table starts with its target."""
    place = table.columns.index(goal)
    others = table.columns[:place]
    if not any(column.numeric for column in others):
        others += table.columns[place + 1 :]
    sources = [column for column in others if column.numeric]
    notes = []
    if text := [column for column in others if not column.numeric]:
        notes.append(f"Passed over as text: {_listed(text)}.")
    # In a table sorted by class, a row's number would give its class away.
    first = table.columns[0]
    if sources[1:] and first is sources[0] and table.n_rows >= 10 and counts_rows(first.values):
        del sources[0]
        notes.append(
            f"Passed over {quote(first.name)}, which counts the rows. Choose it to use it."
        )
    return sources, notes


def _refuse_unusable(sources: list[Column], goal: Column) -> None:
    if not sources:
        raise InputError(
            f"No column of numbers can be an input for the target {quote(goal.name)}. "
            "Add one, or choose another target."
        )
    if len(sources) > MAX_INPUTS:
        raise InputError(
            f"There are {len(sources)} inputs, and the limit is {MAX_INPUTS}. "
            "Choose which columns to use."
        )
    for column in sources:
        name = quote(column.name)
        if column is goal:
            raise InputError(f"Column {name} is the target. Take it out of the inputs.")
        if sources.count(column) > 1:
            raise InputError(f"Column {name} is among the inputs twice. Name it once.")
        if not column.numeric:
            raise InputError(f"Column {name} holds text, so cannot be an input. Leave it out.")
    for column in [*sources, goal]:
        if column.fault:
            raise InputError(column.fault)


def _complete_rows(columns: list[Column]) -> tuple[Array, list[str]]:
    """Which rows have a value in all of these columns, and a note on the rest."""
    gaps = np.array([np.isnan(column.values) for column in columns])
    complete = np.asarray(~gaps.any(axis=0))
    gappy = _listed([column for column, gap in zip(columns, gaps, strict=True) if gap.any()])
    n_kept, n_rows = int(complete.sum()), len(complete)
    if n_kept < 2:
        advice = f"Fill in or leave out {gappy}." if gappy else "Add more rows."
        raise InputError(f"Training needs at least 2 complete rows, but found {n_kept}. {advice}")
    if n_kept == n_rows:
        return complete, []
    lost = "1 row" if n_rows - n_kept == 1 else f"{n_rows - n_kept:,} rows"
    return complete, [f"Left out {lost} of {n_rows:,} for missing values in {gappy}."]


def _look_like_labels(distinct: Array, n_rows: int) -> bool:
    """A few whole numbers that either recur, or are the usual codes: ±1, 0 and 1, or 1, 2, 3."""
    if len(distinct) > MAX_CLASSES or np.any(distinct != np.round(distinct)):
        return False
    usual = counts_rows(distinct) or set(distinct) <= {-1, 0, 1}
    return usual or n_rows >= 3 * len(distinct)


def _classes(goal: Column, distinct: Array) -> tuple[str, ...]:
    name = quote(goal.name)
    if len(distinct) > MAX_CLASSES:
        raise InputError(
            f"Column {name} has {len(distinct):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose regression, or another target."
        )
    classes = tuple(
        # Adding 0.0 turns -0.0 into 0.0.
        str(value + 0.0).removesuffix(".0") if goal.numeric else goal.labels[int(value)]
        for value in distinct.tolist()
    )
    if len(classes) < 2:
        raise InputError(
            f"Column {name} is {quote(classes[0])} in every complete row, so there is nothing to "
            "tell apart. Add rows of another class, or choose another target."
        )
    return classes
