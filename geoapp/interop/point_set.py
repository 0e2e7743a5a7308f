"""The points that came with a model, and their form in a saved run."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.own import FileData, NamedFile, short_texts
from geoapp.data.sampling import sample
from geoapp.errors import InputError
from geoapp.slices import Slices

SAVED_BYTES = 8_000_000  # Of points in a saved run.
WITH_WEIGHTS = 17_500_000  # Of points and weights together. As text they take a third more.
LARGEST = 1e18
MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class PointSet(FileData):
    """Inputs and their targets: first the training points, and then any test points."""

    prefix = "points1:"
    formats = "A file that `lesson.save` wrote."
    most_bytes = 0

    X: Array  # (n_points, ...), in the shape and units that the model takes.
    y: Array  # With classes, each point's index among them. Otherwise (n_points, n_outputs).
    n_train: int
    classes: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # The inputs' names, if they came in a data frame.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        X, y = frozen(self.X), frozen(self.y)
        are_numbers = X.dtype.kind == "f" and y.dtype.kind == ("i" if self.classes else "f")
        are_shaped = X.ndim > 1 and y.ndim == 2 - bool(self.classes) and X.size and y.size
        if not (are_numbers and are_shaped and 0 < self.n_train <= len(X) == len(y)):
            raise InputError("The points and their targets do not belong together.")
        for name, values in ("X", X), ("y", y):
            if not -LARGEST <= values.min() <= values.max() <= LARGEST:
                raise InputError(f"{name} has a gap (NaN), or a number beyond ±{LARGEST:g}.")
        if self.classes and not 0 <= y.min() <= y.max() < len(self.classes):
            raise InputError("A point has a class that is not listed.")
        if len(self.columns) not in (0, X[0].size):
            raise InputError("The columns' names do not match the points.")

    @classmethod
    def reading(cls, files: Sequence[NamedFile]) -> Slices[Self]:
        raise InputError("A model's points come with it, from geoapp.from_model(model, X, y).")

    @property
    def nbytes(self) -> int:
        return 2 * (self.X.nbytes + self.y.nbytes)  # A lesson may hold a scaled copy.

    @cached_property
    def levels(self) -> Array | None:
        """The values in X, if there are few enough for a byte to tell, as with images."""
        found = np.unique(self.X[sample(len(self.X), 200)])
        if len(found) <= 256:
            found = np.unique(np.append(found, self.X[~np.isin(self.X, found)]))
        return found if len(found) <= 256 else None

    def for_page(self, weight_bytes: int = 0) -> Self:
        room = min(SAVED_BYTES, max(WITH_WEIGHTS - weight_bytes, SAVED_BYTES // 40))

        def part(n: int, share: float, size: int) -> Array:
            return np.arange(n)[sample(n, max(1, int(share * room / size)))]

        n_test, points = len(self.X) - self.n_train, self
        for itemsize in 1, self.X.itemsize:
            size = points.X[0].size * itemsize + points.y[0].nbytes
            if len(points.X) * size <= room or (itemsize > 1 and points.levels is not None):
                continue
            test = part(n_test, 0.3, size)
            train = part(self.n_train, 1 - len(test) * size / room, size)
            rows = np.append(train, self.n_train + test)
            note = (
                f"This is a sample of {len(train):,} of the {self.n_train:,} training points"
                + f", and {len(test):,} of the {n_test:,} test points" * bool(n_test)
            )
            points = replace(
                self,
                X=self.X[rows],
                y=self.y[rows],
                n_train=len(train),
                notes=(*self.notes, note + "."),
            )
        return points

    def to_bytes(self) -> bytes:
        levels, file = self.levels, io.BytesIO()
        X = self.X if levels is None else levels.searchsorted(self.X).astype(np.uint8)
        names = (np.array(each, str) for each in (self.classes, self.columns))
        for array in (X, np.zeros(0) if levels is None else levels, self.y, self.n_train, *names):
            np.save(file, array, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, notes: tuple[str, ...]) -> Self:
        file = io.BytesIO(content)
        X, levels, y, n_train, classes, columns = (
            _read_array(file, len(content)) for _ in range(6)
        )
        return cls(
            levels[X] if levels.size else X,
            y,
            int(n_train),
            short_texts(classes.tolist(), MOST_CLASSES, 1000),
            short_texts(columns.tolist(), 100_000, 1000),
            notes,
        )


def _read_array(file: io.BytesIO, most_bytes: int) -> Array:
    """Read one array in numpy's format, without making room for more than the file can hold."""
    start = file.tell()
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if np.prod(shape, dtype=float) * max(dtype.itemsize, 1) > most_bytes:
        raise ValueError
    file.seek(start)
    return np.lib.format.read_array(file, allow_pickle=False)
