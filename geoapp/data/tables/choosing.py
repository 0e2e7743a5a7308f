"""Choosing a table's target, its inputs, and the rows that can be used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.tables.encoding import most_telling, unit_names
from geoapp.data.tables.gaps import has_word_gaps, spellings, with_gaps_named
from geoapp.data.tables.kinds import Kind, kind_of, kind_with_gaps, words_of
from geoapp.data.tables.table import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_INPUTS,
    MAX_NAME,
    Column,
    Table,
    counts_rows,
)
from geoapp.errors import InputError, counted, quote

# The likeliest first: the Titanic's passengers have a class too.
TARGET_NAMES = ("target", "label", "survived", "outcome", "diagnosis", "class", "species")
FEW_CLASSES = 8  # More whole numbers than this are as likely to be counts or marks.

Judge = Callable[[Column], Kind]


@dataclass(frozen=True, eq=False)
class Chosen:
    columns: tuple[Column, ...]  # The inputs.
    rows: Array  # Those that can be used, as indices into the table.
    y: Array  # For each of them, the target's value or an index into `classes`.
    classes: tuple[str, ...]  # Empty for regression.
    target: str
    left_out: Mapping[str, str]  # Each other column, with the reason.
    notes: tuple[str, ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def problem(self) -> str:
        return "classification" if self.classes else "regression"

    def most_telling(self) -> tuple[str, ...]:
        T = np.eye(len(self.classes))[self.y.astype(int)] if self.classes else self.y[:, None]
        return most_telling(self.columns, self.rows, T)


def choose(
    table: Table,
    inputs: tuple[str, ...],
    target: str,
    problem: str,
    fills: bool = True,
    *,
    names_gaps: bool = True,
    keeps_rows: bool = False,
) -> Chosen:
    """Choose a table's target, inputs and usable rows, or raise an InputError.

    Empty `inputs` or `target` stand for the defaults.

    Unless their gaps are to be filled, rows with a missing input are left out. With `names_gaps`,
    gaps among an input's words are categories instead of being filled. With `keeps_rows`, gaps
    among the target's words are classes.
    """
    goal = table.column(target) if target else default_target(table)
    names_gaps = names_gaps and fills
    others = [column for column in table.columns if column is not goal]
    judge = kind_with_gaps if names_gaps else kind_of
    most = min(MAX_INPUTS, MAX_CELLS // max(table.n_rows, 1))
    usual, reasons = default_inputs(others, judge, names_gaps, most)
    sources = [*map(table.column, inputs)] or usual
    _refuse_unusable(sources, goal, reasons)
    left_out = {
        c.name: reasons.get(c.name, "it was not chosen") for c in others if c not in sources
    }

    notes = _passed_over(others)
    if names_gaps and (gappy := [column for column in sources if has_word_gaps(column)]):
        notes.append(
            f"Read gaps as categories of their own: {_gaps_in(gappy)}. To give them the commonest "
            "category instead, set word_gaps=fill."
        )
        sources = [*map(with_gaps_named, sources)]
    _refuse_too_many(sources, most)
    goal = with_gaps_named(goal) if keeps_rows else goal
    complete, lost = _complete_rows([] if fills else sources, goal)
    notes += lost
    y = goal.values[complete]
    if problem == "auto":
        problem = "classification" if goal.labels or _look_like_labels(y) else "regression"

    classes: tuple[str, ...] = ()
    if problem == "classification":
        distinct = np.unique(y)
        classes = _classes(goal, distinct, len(y))
        y = np.searchsorted(distinct, y).astype(np.float64)
        if len({label.casefold() for label in classes}) < len(classes):
            notes.append(f"Some classes in {quote(goal.name)} differ only in capital letters.")
    elif goal.labels:
        raise InputError(
            goal.fault
            or f"Regression needs numbers, but column {quote(goal.name)} holds text such as "
            f"{quote(goal.labels[0])}. Choose classification, or another target."
        )
    rows = frozen(np.flatnonzero(complete))
    return Chosen(tuple(sources), rows, frozen(y), classes, goal.name, left_out, tuple(notes))


def listed(names: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(map(quote, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def default_target(table: Table, judge: Judge = kind_of) -> Column:
    """Return the column that is named like a target, or else the last that could be one."""
    able = [c for c in table.columns if not judge(c).reason]
    for name in TARGET_NAMES:
        for column in reversed(able):
            if _is_named(column, name):
                return column
    # With one column left, the table's mistake is in the last, and should be named.
    return able[-1] if able[1:] else table.columns[-1]


def _is_named(column: Column, name: str) -> bool:
    return words_of(column.name) in ([name], [f"{name}s"], ["class", name], [name, "class"])


def _passed_over(others: list[Column]) -> list[str]:
    """Return a note on each column that is named like a target but could not be one."""
    notes = []
    for column in others:
        if any(_is_named(column, n) for n in TARGET_NAMES) and (why := kind_of(column).reason):
            advice = ""
            if kind_with_gaps(column) != kind_of(column):
                advice = " To predict it, make it the target and set target_gaps=keep."
            name = quote(column.name)
            notes.append(f"Passed over {name} as the target: {why.rstrip('.')}.{advice}")
    return notes


def default_inputs(
    others: list[Column], judge: Judge, names_gaps: bool = False, most: int = MAX_INPUTS
) -> tuple[list[Column], dict[str, str]]:
    """Return every usable column that there is room for, and why each other is left out."""
    reasons = {c.name: judge(c).reason for c in others if not judge(c).usable}
    sources = [column for column in others if column.name not in reasons]
    while len(unit_names([*map(with_gaps_named, sources)] if names_gaps else sources)) > most:
        widest = max(sources, key=lambda column: len(column.labels))
        if len(widest.labels) <= 2:
            break
        sources.remove(widest)
        reasons[widest.name] = (
            f"its {len(widest.labels)} categories would pass the limit of {most:,} inputs"
        )
    # With nothing else to go by, x = 1, 2, 3, … is meant as the input.
    last_resort = [c for c in others if judge(c).name in ("identifier", "constant")]
    return sources or [c for c in last_resort if c.numeric][-1:], reasons


def _refuse_unusable(sources: list[Column], goal: Column, reasons: Mapping[str, str]) -> None:
    for column in [*sources, goal]:
        if kind_of(column).name == "unusable":
            raise InputError(column.fault)
    if not sources:
        why = "".join(f"{quote(n)}: {reasons[n].rstrip('.')}. " for n in list(reasons)[:3])
        raise InputError(
            f"No column can be an input for the target {quote(goal.name)}. {why}"
            "Add one, or choose another target."
        )
    for column in sources:
        name = quote(column.name)
        if column is goal:
            raise InputError(f"Column {name} is the target. Take it out of the inputs.")
        if sources.count(column) > 1:
            raise InputError(f"Column {name} is among the inputs twice. Name it once.")
        if len(column.labels) > MAX_INPUTS or any(len(each) > MAX_NAME for each in column.labels):
            raise InputError(
                f"Column {name} cannot be an input, since {reasons[column.name]}. Leave it out."
            )


def _refuse_too_many(sources: list[Column], most: int) -> None:
    if (count := len(unit_names(sources))) > most:
        why = " for so many rows" * (most < MAX_INPUTS)
        raise InputError(
            f"These columns make {count:,} inputs, and the limit is {most:,}{why}. "
            "Choose which columns to use."
        )


def _complete_rows(sources: list[Column], goal: Column) -> tuple[Array, list[str]]:
    """Return a mask of the rows with a value in all of these columns, and a note on the rest."""
    columns = [*sources, goal]
    gaps = np.array([np.isnan(column.values) for column in columns])
    complete = np.asarray(~gaps.any(axis=0))
    gappy = [column for column, gap in zip(columns, gaps, strict=True) if gap.any()]
    n_kept, n_rows = int(complete.sum()), len(complete)
    if n_kept < 2:
        names = listed([column.name for column in gappy])
        advice = f"Fill in or leave out {names}." if gappy else "Add more rows."
        raise InputError(f"Training needs at least 2 complete rows, but found {n_kept}. {advice}")
    if n_kept == n_rows:
        return complete, []
    lost = counted(n_rows - n_kept, "row")
    note = f"Left out {lost} of {n_rows:,} for missing values: {_gaps_in(gappy)}."
    return complete, [note + _how_to_keep(goal)]


def _gaps_in(columns: list[Column], most: int = 5) -> str:
    """Describe how these columns' gaps are spelt, as in: “NA” in “region”."""
    named = [f"{listed(spellings(c), 3)} in {quote(c.name)}" for c in columns[:most]]
    return "; ".join(named) + f"; and those in {len(columns) - most} more" * (len(columns) > most)


def _how_to_keep(goal: Column) -> str:
    return " To keep the target's gaps as a class, set target_gaps=keep." * has_word_gaps(goal)


def _look_like_labels(y: Array) -> bool:
    """Return whether numeric targets look like codes for classes.

    They do if they are a few whole numbers that recur or are the usual codes, or more that are
    evenly shared.
    """
    distinct, counts = np.unique(y, return_counts=True)
    if len(distinct) > MAX_CLASSES or np.any(distinct != np.round(distinct)):
        return False
    if len(distinct) > FEW_CLASSES:
        return counts_rows(distinct) and counts.min() >= max(3, counts.max() / 3)
    usual = counts_rows(distinct) or set(distinct) <= {-1, 0, 1}
    return usual or len(y) >= 3 * len(distinct)


def _classes(goal: Column, distinct: Array, n_rows: int) -> tuple[str, ...]:
    name = quote(goal.name)
    if len(distinct) > min(MAX_CLASSES, max(n_rows / 2, 2 * FEW_CLASSES)):
        why = f"the limit is {MAX_CLASSES} classes"
        if len(distinct) <= MAX_CLASSES:  # It names the rows, more than it sorts them.
            why = f"only {n_rows} rows to learn them from"
        raise InputError(
            f"Column {name} has {len(distinct):,} different values, and {why}. "
            f"{'Merge some, or choose' if goal.labels else 'Choose regression, or'} another target."
        )
    classes = tuple(
        # Adding 0.0 turns -0.0 into 0.0.
        goal.labels[int(value)] if goal.labels else str(value + 0.0).removesuffix(".0")
        for value in distinct.tolist()
    )
    if len(longest := max(classes, key=len)) > MAX_NAME:
        raise InputError(
            f"In column {name}, {quote(longest)} cannot be a class: the limit is {MAX_NAME} "
            "characters. Shorten it, or choose another target."
        )
    if len(classes) < 2:
        raise InputError(
            f"Column {name} is {quote(classes[0])} in every complete row, so there is nothing to "
            f"tell apart. Add rows of another class, or choose another target.{_how_to_keep(goal)}"
        )
    return classes
