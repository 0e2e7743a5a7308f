"""Reading scikit-learn's multi-layer perceptron, alone or at the end of a pipeline."""

import warnings
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.interop.arguments import NETWORK_ALONE
from geoapp.interop.imported import ImportedModel, Scaler

ACTIVATIONS = {"identity": [], "logistic": ["sigmoid"], "tanh": ["tanh"], "relu": ["relu"]}
ENDINGS = ACTIVATIONS | {"softmax": ["softmax"]}
SCALERS = StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler


def read_sklearn(model: Any) -> ImportedModel:
    *before, mlp = _steps(model)
    if not isinstance(mlp, MLPClassifier | MLPRegressor):
        raise InputError(f"geoapp takes MLPClassifier and MLPRegressor, not {type(mlp).__name__}.")
    if not hasattr(mlp, "coefs_"):
        raise InputError("This model has no weights yet. Call its fit or partial_fit first.")
    if mlp.out_activation_ not in ENDINGS:
        raise InputError(f"geoapp has no output activation {mlp.out_activation_}.")
    scaler = None
    for step in before:
        scaler = Scaler.after(scaler, *_centre_and_spread(step))

    words = ["float32"] * (mlp.coefs_[0].dtype == np.float32) + [f"inputs {len(mlp.coefs_[0])}"]
    for b in mlp.intercepts_[:-1]:
        words += [f"dense {len(b)}", *ACTIVATIONS[mlp.activation]]
    words += [f"dense {mlp.n_outputs_}", *_ending(mlp)]
    arrays = [array for W, b in zip(mlp.coefs_, mlp.intercepts_, strict=True) for array in (W.T, b)]
    is_classifier = isinstance(mlp, MLPClassifier)

    def outputs(X: Array) -> Array:
        X = X.astype(float)  # A scaler would round to float32 if it were given that.
        with warnings.catch_warnings(action="ignore"):  # That these rows have no column names.
            return model.predict_proba(X) if is_classifier else model.predict(X)

    is_multilabel = mlp.out_activation_ == "logistic" and mlp.n_outputs_ > 1
    classes = tuple(mlp.classes_.tolist()) if is_classifier and not is_multilabel else ()
    return ImportedModel(", ".join(words), arrays, scaler, outputs, classes)


def _steps(model: Any) -> list[Any]:
    """Return the estimators that a row passes through, inside any pipelines and searches."""
    if isinstance(model, Pipeline):
        steps = (step for _, step in model.steps if step not in (None, "passthrough"))
        return [each for step in steps for each in _steps(step)]
    return _steps(model.best_estimator_) if hasattr(model, "best_estimator_") else [model]


def _ending(mlp: Any) -> list[str]:
    if mlp.n_outputs_ > 1:
        return ENDINGS[mlp.out_activation_]
    return ["both_chances" if isinstance(mlp, MLPClassifier) else "reshape"]


def _centre_and_spread(step: Any) -> tuple[Array, Array]:
    if not isinstance(step, SCALERS) or getattr(step, "clip", False):
        raise InputError(
            f"geoapp has no {type(step).__name__}{' that clips' * isinstance(step, SCALERS)}: a "
            f"pipeline may hold {', '.join(each.__name__ for each in SCALERS)}. {NETWORK_ALONE}"
        )
    if not hasattr(step, "n_features_in_"):
        raise InputError(f"Its {type(step).__name__} has not been fitted. Call fit first.")
    if isinstance(step, MinMaxScaler):
        return -step.min_ / step.scale_, 1 / step.scale_
    centre = step.mean_ if getattr(step, "with_mean", False) else getattr(step, "center_", None)
    ones = np.ones(step.n_features_in_)
    return 0 * ones if centre is None else centre, ones if step.scale_ is None else step.scale_
