"""The lab's data: a built-in set or a table, split, scaled and turned into features."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Coding, Encoding, Scale
from geoapp.data.paint import Paint
from geoapp.data.points import Data
from geoapp.data.sampling import sample
from geoapp.data.tables import Chosen, Table
from geoapp.data.tables.encoding import encode, learn_codings, unit_names
from geoapp.data.tables.splitting import copies, split_at_random, split_fairly
from geoapp.data.tables.suspects import suspicions
from geoapp.data.tables.table import Column
from geoapp.nn.randomness import uniform

from .sets import REACH, LabSet

UNEXPLAINED = 0.1  # Of the targets' variance, by a run that counts as solved.
LARGE_TARGET = 10  # What scale_target=large means.


class Points(NamedTuple):
    """Points in the user's units, each with a value or the index of its class."""

    inputs: Array
    y: Array

    def rows(self, which: Array) -> "Points":
        return Points(self.inputs[which], self.y[which])

    def join(self, more: "Points") -> "Points":
        return Points(np.vstack([self.inputs, more.inputs]), np.append(self.y, more.y))


class Shares(NamedTuple):
    """How the points are split. Validation points come out of the training share.

    A smaller share always picks some of a larger one's points, so the test points stay the same.
    """

    train: float
    validation: float

    def split(self, pick: Callable[[float], Array]) -> tuple[Array, Array, Array]:
        """Mark the training, validation and test points, given a way to mark a share of all."""
        known = pick(self.train)
        trains = pick(self.train * (1 - self.validation)) if self.validation else known
        return trains, known & ~trains, ~known


class Source(NamedTuple):
    train: Points
    validation: Points
    test: Points
    names: tuple[str, ...]
    classes: tuple[str, ...]  # Empty for regression.
    # Only a table has the rest.
    target: str = ""
    notes: tuple[str, ...] = ()
    codings: tuple[Coding, ...] = ()  # One for each column that goes in.
    train_rows: Array = np.empty(0, int)  # Indices into the table.
    validation_rows: Array = np.empty(0, int)
    test_rows: Array = np.empty(0, int)
    left_out: Mapping[str, str] = MappingProxyType({})  # Columns, each with its reason.
    filled: Mapping[str, int] = MappingProxyType({})  # The gaps in each column that has any.
    columns: tuple[Column, ...] = ()  # Those that go in, with their gaps named if they are to be.
    suspicions: tuple[str, ...] = ()  # Notes on what makes the scores suspect.

    @property
    def parts(self) -> tuple[Points, Points, Points]:
        return self.train, self.validation, self.test


def from_set(
    kind: LabSet, seed: int, noise: float, n_classes: int, shares: Shares, paint: Paint | None
) -> Source:
    inputs, y = kind.sample(seed, noise / 100, n_classes)
    mixed = Points(inputs, y.astype(float)).rows(uniform(seed, "mix", len(y)).argsort())
    parts = [mixed.rows(rows) for rows in shares.split(partial(split_at_random, len(y), seed))]
    classes = tuple("ABCDEFGH"[:n_classes]) if kind.many_classes else ("−1", "+1")
    if paint:
        added = paint.added_of(len(classes))
        values = 2 * added[:, 2] - 1 if kind.problem == "regression" else added[:, 2]
        painted = Points(added[:, :2], values)
        sides = shares.split(partial(paint.trains, len(classes), seed))
        parts = [
            part.rows(paint.spares(part.inputs, 2 * REACH)).join(painted.rows(rows))
            for part, rows in zip(parts, sides, strict=True)
        ]
    train, validation, test = parts
    classes = () if kind.problem == "regression" else classes
    return Source(train, validation, test, ("x₁", "x₂"), classes)


def from_table(table: Table, chosen: Chosen, seed: int, shares: Shares, fair: bool) -> Source:
    columns, rows, notes = chosen.columns, chosen.rows, table.notes + chosen.notes
    cells = [column.values[rows] for column in columns]
    if fair:
        groups = copies(cells)
        classes = chosen.y if chosen.classes else np.zeros(len(rows))
        sides = shares.split(partial(split_fairly, groups, classes, seed))
        if repeats := len(rows) - len(np.unique(groups)):
            notes += (
                f"Rows that repeat another's inputs ({repeats:,}) stay on its side of the split.",
            )
    else:
        sides = shares.split(partial(split_at_random, len(rows), seed))
    trains, validates, tests = sides
    codings = learn_codings(columns, rows[trains])
    train, validation, test = (
        Points(encode(columns, codings, rows[side]), chosen.y[side]) for side in sides
    )
    gaps = (int(np.isnan(values).sum()) for values in cells)
    filled = {name: count for name, count in zip(chosen.inputs, gaps, strict=True) if count}
    return Source(
        train, validation, test, unit_names(columns), chosen.classes, chosen.target, notes, codings,
        rows[trains], rows[validates], rows[tests], chosen.left_out, filled, columns,
        suspicions(table, chosen),
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class LabData(Data):
    """The lab's data, whose X and T are the training points as the network sees them."""

    validation: Data
    test: Data
    source: Source
    encoding: Encoding
    target_scale: Scale

    @classmethod
    def build(
        cls, source: Source, features: tuple[str, ...], standardize: bool, any_target: bool
    ) -> "LabData":
        """Return a source's points, scaled and encoded for the network.

        With `any_target`, a table's target is standardised even if it is not large.
        """
        inputs, y = source.train
        n = len(source.names)
        scale = Scale.standard(inputs) if standardize and len(y) else Scale.none(n)
        encoding = Encoding(scale, features if n == 2 else None)
        target_scale = Scale.none(1)
        is_wanted = (any_target and source.target) or np.abs(y).max(initial=0) > LARGE_TARGET
        if standardize and not source.classes and is_wanted:
            target_scale = Scale.standard(y[:, None])
            note = "The target is standardised. Losses are in those units, and errors in its own."
            source = source._replace(notes=(*source.notes, note))

        def targets(y: Array) -> Array:
            if len(source.classes) > 2:
                return np.eye(len(source.classes))[y.astype(int)]
            return 2 * y[:, None] - 1 if source.classes else target_scale.apply(y[:, None])

        train, validation, test = (Data(encoding(p.inputs), targets(p.y)) for p in source.parts)
        return cls(train.X, train.T, validation, test, source, encoding, target_scale)

    @property
    def parts(self) -> dict[str, Data]:
        """The training, validation and test points, under the prefix that their scores have."""
        return {"": self, "validation_": self.validation, "test_": self.test}

    @property
    def nbytes(self) -> int:
        own = super().nbytes + self.validation.nbytes + self.test.nbytes
        return 2 * own  # The source is about as large.

    @property
    def judged(self) -> Data:
        """The test points, or the training points if there are no others."""
        return self.test if len(self.test.X) else self

    @property
    def legend(self) -> dict[int, str]:
        """Each class's name, in the order of the colours. Of two, +1 has the first colour."""
        names = dict(enumerate(self.source.classes or ("−1", "+1")))
        return names if len(names) > 2 else dict(reversed(names.items()))

    @cached_property
    def loss_of_mean(self) -> float:
        """The loss of a network that answers every point with the mean of the targets."""
        return 0.5 * float(self.T[sample(len(self.T))].var())

    @cached_property
    def variances(self) -> dict[str, float]:
        """The variance of the targets in each part of the data, by its scores' prefix."""
        parts = {prefix: part.T for prefix, part in self.parts.items()}
        return {prefix: float(T.var()) for prefix, T in parts.items() if len(T) and np.ptp(T)}

    @cached_property
    def baseline(self) -> dict[str, float]:
        """The score of always answering with the training rows' commonest class, or their mean."""
        train = self.source.train.y
        judged = self.source.test.y if len(self.test.X) else train
        if self.source.classes:
            commonest = np.bincount(train.astype(int)).argmax()
            return {"baseline_accuracy": float((judged == commonest).mean())}
        return {"baseline_error": float(np.sqrt(((judged - train.mean()) ** 2).mean()))}

    @cached_property
    def to_picture(self) -> Scale:
        """The scale from the user's units to the picture's plane, which a table fills."""
        if not self.source.target:
            return Scale.none(2)
        return Scale.fitting(np.vstack([part.inputs for part in self.source.parts]), 0.92 * REACH)

    @cached_property
    def to_colour(self) -> Scale:
        """The scale from an output to the colours' range, which runs from −1 to 1."""
        if self.source.classes or not self.source.target:
            return Scale.none(1)
        return Scale.fitting(np.vstack([part.T for part in self.parts.values()]), 1)
