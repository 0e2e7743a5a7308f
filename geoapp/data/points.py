"""Labelled points."""

from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array, frozen

REACH = 3.0  # The usual plane is [−3, 3]².


@dataclass(frozen=True, eq=False)
class Data:
    X: Array  # (n_points, n_inputs)
    T: Array  # (n_points, n_outputs): the targets.

    def __post_init__(self) -> None:
        for name in ("X", "T"):  # A batch is picked fast only from rows that lie one after another.
            object.__setattr__(self, name, frozen(np.ascontiguousarray(getattr(self, name))))

    @property
    def nbytes(self) -> int:
        return self.X.nbytes + self.T.nbytes


def class_of(Y: Array, middle: float = 0.5) -> Array:
    """Return each row's class: argmax y, or for one output 1 above the middle and 0 otherwise."""
    return (Y[..., 0] > middle).astype(int) if Y.shape[-1] == 1 else Y.argmax(axis=-1)


def confusion_counts(true: Array, predicted: Array, n_classes: int) -> Array:
    """Return how often each class (a row) is predicted as each class (a column)."""
    pairs = true.astype(int) * n_classes + predicted
    return np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, n_classes)


def two_classes(first: Array, second: Array) -> Data:
    """Return data in which the first points have the target e₁, and the second e₂."""
    T = np.repeat(np.eye(2), [len(first), len(second)], axis=0)
    return Data(np.concatenate([first, second]), T)


def polar(radius: Array | float, turns: Array) -> Array:
    """Return points in the plane from radii, and angles in whole turns."""
    angle = 2 * np.pi * turns
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
