"""Importing a model with its points, and checking that the copy gives what the model gives."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import zip_longest
from os import PathLike
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.interop.arguments import name_of
from geoapp.interop.imported import ForwardError, ImportedModel, Scaler

CHECKED, BATCH = 256, 64  # Points on which the copy is checked: in all, and at once.
TOLERANCE = {np.dtype(np.float32): 2e-4, np.dtype(np.float64): 1e-9}  # Of the largest output.


def read_model(model: Any, X: Array) -> ImportedModel:
    """Return the layers and weights of a PyTorch or scikit-learn model that takes rows like X's."""
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Give the model that you made from it.")
    torch = sys.modules.get("torch")
    if torch and isinstance(model, torch.nn.Module):
        from geoapp.interop.from_torch import read_torch  # noqa: PLC0415

        return read_torch(model, X)
    if hasattr(model, "get_params") and "sklearn" in sys.modules:
        from geoapp.interop.from_sklearn import read_sklearn  # noqa: PLC0415

        return read_sklearn(model)
    if isinstance(model, str | PathLike):
        raise InputError("geoapp never loads a pickle. Load the model yourself, and give that.")
    advice = " Load the state_dict into its module, and give that." * isinstance(model, dict)
    raise InputError(
        "The model must be a torch.nn.Module, or scikit-learn's MLP or a Pipeline that ends in "
        f"one, not a {type(model).__name__}.{advice}"
    )


def read_again(model: Any, earlier: ImportedModel | None, X: Array) -> ImportedModel:
    """Return a model after more training. If it can, this fetches only the weights."""
    if earlier and (arrays := earlier.later_arrays(model)):
        return earlier._replace(arrays=arrays)
    try:
        return read_model(model, X)
    except ForwardError as error:
        raise InputError(f"This model does not take the lesson's points. {error}") from None


def check_same(
    imported: ImportedModel, blueprint: str, scaler: Scaler | None, classes: Sequence[str]
) -> None:
    """Raise an InputError unless a model differs from a lesson's in its weights alone."""
    scales = [each and each.to_fields() for each in (imported.scaler, scaler)]
    pairs = zip_longest(imported.blueprint.split(", "), blueprint.split(", "), fillvalue="nothing")
    if unlike := next((pair for pair in pairs if pair[0] != pair[1]), None):
        fault = "has other layers than the lesson's: {} in place of {}".format(*map(quote, unlike))
    elif scales[0] != scales[1]:
        fault = "scales its inputs otherwise than the lesson's"
    elif imported.classes and list(map(name_of, imported.classes)) != list(classes):
        fault = "has other classes than the lesson's"
    else:
        return
    raise InputError(f"This model {fault}. Make a new lesson for it with geoapp.from_model.")


def check_exact(imported: ImportedModel, predict: Callable[[Array], Array], X: Array) -> None:
    """Raise an InputError unless `predict` gives what the model gives, to within rounding."""
    n_batches = min(math.ceil(len(X) / BATCH), CHECKED // BATCH)
    rows = X.take(np.linspace(0, len(X) - 1, n_batches * BATCH, dtype=int), axis=0)
    batches = np.split(rows, n_batches)
    ours, theirs = predict(rows), np.concatenate([imported.outputs(each) for each in batches])
    allowed = TOLERANCE[ours.dtype] * max(1.0, np.abs(theirs).max())
    if ours.shape != theirs.shape or not np.abs(ours - theirs).max() <= allowed:
        raise InputError(
            "geoapp's copy of this model does not give the model's outputs, so it is not shown. "
            f"It read these layers: {imported.blueprint}."
        )
