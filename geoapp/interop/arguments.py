"""Reading X and y as students have them: arrays, tensors, data frames or a DataLoader."""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.interop.point_set import MOST_CLASSES, PointSet

MOST_NUMBERS = 200_000_000  # In X. All of CIFAR-10's training images hold 154 million.
NETWORK_ALONE = "You can give a pipeline's network alone: model[-1], with model[:-1].transform(X)."


class Given(NamedTuple):
    X: Array
    y: Array
    columns: tuple[str, ...] = ()


def as_array(values: Any, name: str) -> Array:
    values = values.detach().cpu() if hasattr(values, "detach") else values
    try:
        return np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} cannot be read as an array: {error}") from None


def as_inputs(X: Any, columns: Sequence[str] = ()) -> Array:
    """Return X as an array of numbers. A data frame with these columns is put in their order."""
    given, columns = list(getattr(X, "columns", ())), list(map(name_of, columns))
    if given and columns and list(map(name_of, given)) != columns:
        names = {name_of(name): name for name in given}
        if missing := [name for name in columns if name not in names]:
            raise InputError(f"X has no column {quote(missing[0])}.")
        X = X[[names[name] for name in columns]]
    array = as_array(X, "X")
    try:
        return array if array.dtype.kind in "fiu" else array.astype(float)
    except (ValueError, TypeError) as error:
        advice = f" {NETWORK_ALONE}" * ("sklearn.pipeline" in sys.modules and bool(given))
        raise InputError(f"X must hold only numbers: {error}.{advice}") from None


def read_given(X: Any, y: Any, columns: Sequence[str] = ()) -> Given:
    """Return the inputs and targets. A DataLoader or a Dataset brings its own targets."""
    data = getattr(sys.modules.get("torch"), "utils", None)
    if data and isinstance(X, data.data.DataLoader | data.data.Dataset):
        if y is not None:
            raise InputError("A DataLoader brings its own targets. Name a second one as X_test.")
        X, y = _drained(X)
    if X is None or y is None:
        raise InputError("Give both inputs and targets: X with y, and any X_test with y_test.")
    frame = getattr(X, "columns", ())
    columns = tuple(columns) or tuple(frame if all(isinstance(n, str) for n in frame) else ())
    X, y = as_inputs(X, columns), as_array(y, "y")
    if y.dtype == object and all(isinstance(each, Real) for each in y.flat):
        y = np.array(y.tolist())
    if not (X.ndim and y.ndim and 0 < len(X) == len(y)):
        raise InputError(
            f"X and y need a row for each point. Their shapes are {X.shape} and {y.shape}."
        )
    if X.size > MOST_NUMBERS:
        raise InputError(f"X holds over {MOST_NUMBERS:,} numbers. Give a part of it.")
    return Given(X, y, columns)


@contextmanager
def same_random_numbers(*generators: Any) -> Iterator[None]:
    """Afterwards, put back these generators' state, and PyTorch's, numpy's and Python's."""
    every = (sys.modules["torch"].default_generator, *generators)
    states = {each: each.get_state() for each in every if hasattr(each, "get_state")}
    numpys, pythons = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        for generator, state in states.items():
            generator.set_state(state)
        np.random.set_state(numpys)
        random.setstate(pythons)


def _drained(loader: Any) -> tuple[Array, Array]:
    """Return all of a loader's batches, leaving the order of its next epoch as it would be."""
    torch, batches, size = sys.modules["torch"], [], 0
    if isinstance(loader, torch.utils.data.Dataset):
        loader = torch.utils.data.DataLoader(loader, 256)
    samplers = loader, loader.sampler, getattr(loader.batch_sampler, "sampler", None)
    with same_random_numbers(*(getattr(each, "generator", None) for each in samplers)):
        for batch in loader:
            if not isinstance(batch, list | tuple) or len(batch) != 2:
                raise InputError(
                    "Each of the DataLoader's batches must be a pair: inputs, targets."
                )
            batches.append((as_array(batch[0], "X"), as_array(batch[1], "y")))
            if (size := size + batches[-1][0].size) > MOST_NUMBERS:
                break
    if not batches:
        raise InputError("The DataLoader gives no batches.")
    try:
        X, y = map(np.concatenate, zip(*batches, strict=True))
    except ValueError:
        raise InputError("The DataLoader must give batches of points of one shape.") from None
    return X, y


def point_set(parts: Sequence[Given], n_outputs: int, known: Sequence[Any], dtype: Any) -> PointSet:
    """Return the training and any test points, with their targets read as classes or as numbers."""
    if len({(part.X.shape[1:], part.y.size // len(part.y)) for part in parts}) > 1:
        raise InputError("The test points must have the same shape as the training points.")
    X = np.concatenate([part.X for part in parts], dtype=dtype, casting="unsafe")
    y = np.concatenate([part.y.reshape(len(part.y), -1) for part in parts])
    notes = []
    if not known and y.shape[1] == 1 and n_outputs == X[0].size > 4 * len(set(y[:, 0].tolist())):
        y = X.reshape(len(X), -1)  # As when an autoencoder's loader has labels that it ignores.
        notes.append("The model gives as many numbers as it takes, so its inputs are its targets.")
    classes, y = _targets(y, n_outputs, known)
    names = tuple(map(name_of, classes))
    columns = tuple(map(name_of, parts[0].columns))
    X = X if X.ndim > 1 else X[:, None]
    return PointSet(X, y, len(parts[0].X), names, columns, tuple(notes))


def name_of(value: object) -> str:
    """Return the text that a page shows for a class or a column."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return "".join(each if each.isprintable() else " " for each in text[:1000])


def _targets(y: Array, n_outputs: int, known: Sequence[Any]) -> tuple[Sequence[Any], Array]:
    """Return the classes and each point's index among them, or no classes and the numbers."""
    is_numeric = y.dtype.kind in "fiub"
    if y.shape[1] == 1 and (classes := known or _classes(y[:, 0].tolist(), n_outputs, is_numeric)):
        index = {name: k for k, name in enumerate(classes)}
        try:
            return classes, np.array([index[label] for label in y[:, 0].tolist()], np.int32)
        except KeyError as error:
            raise InputError(
                f"y has the class {quote(error.args[0])}, unknown to the model."
            ) from None
    if y.dtype.kind in "iu" and 1 < y.shape[1] < n_outputs and not n_outputs % y.shape[1]:
        raise InputError(
            f"y has {y.shape[1]:,} classes for each point, and geoapp shows one. For a sequence, "
            "return only the last place's scores, as in scores[:, -1], and give y[:, -1]."
        )
    if not is_numeric or y.shape[1] != n_outputs:
        raise InputError(
            f"The model has {n_outputs:,} outputs. So y must hold that many numbers for each "
            f"point, or one of {max(n_outputs, 2):,} classes. It has {y.shape[1]:,} for each "
            f"point, and {len(set(y.ravel().tolist())):,} different values."
        )
    if 1 < n_outputs <= MOST_CLASSES and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        return range(n_outputs), y.argmax(axis=1).astype(np.int32)
    return (), y.astype(np.float32 if y.dtype == np.float32 else float)


def _classes(labels: list[Any], n_outputs: int, is_numeric: bool) -> Sequence[Any]:
    """Return the class of each output, or the two of a single one, if the labels are classes."""
    found, n = set(labels), max(n_outputs, 2)
    if n > MOST_CLASSES:
        return ()
    if is_numeric and found <= set(range(n)):
        return range(n)
    are_names = not is_numeric or n_outputs > 1 or found == {-1, 1}
    return sorted(found, key=None if is_numeric else str) if are_names and len(found) == n else ()
