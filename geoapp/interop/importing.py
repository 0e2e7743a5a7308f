"""Importing a model with its points, and checking that the copy gives what the model gives."""

import sys
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.interop.arguments import name_of
from geoapp.interop.imported import ImportedModel, Scaler

CHECKED = 256  # Points on which the copy is compared with the model.
TOLERANCE = {np.dtype(np.float32): 2e-4, np.dtype(np.float64): 1e-9}  # Of the largest output.


def read_model(model: Any, X: Array) -> ImportedModel:
    """Return the layers and weights of a PyTorch or scikit-learn model that takes rows like X's."""
    torch = sys.modules.get("torch")
    if torch and isinstance(model, torch.nn.Module):
        from geoapp.interop.from_torch import read_torch  # noqa: PLC0415

        return read_torch(model, X)
    if hasattr(model, "get_params") and "sklearn" in sys.modules:
        from geoapp.interop.from_sklearn import read_sklearn  # noqa: PLC0415

        return read_sklearn(model)
    advice = " Load the state_dict into its module, and give that." * isinstance(model, dict)
    raise InputError(
        "The model must be a torch.nn.Module, or scikit-learn's MLP or a Pipeline that ends in "
        f"one, not a {type(model).__name__}.{advice}"
    )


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
    rows = X.take(np.linspace(0, len(X) - 1, CHECKED, dtype=int), axis=0)
    ours, theirs = predict(rows), imported.outputs(rows)
    allowed = TOLERANCE[ours.dtype] * max(1.0, np.abs(theirs).max())
    if ours.shape != theirs.shape or not np.abs(ours - theirs).max() <= allowed:
        raise InputError(
            "geoapp's copy of this model does not give the model's outputs, so it is not shown. "
            f"It read these layers: {imported.blueprint}."
        )
