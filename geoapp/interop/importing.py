"""Importing a model with its points, and checking that the copy gives what the model gives."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.interop.imported import ImportedModel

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
