"""Splitting a table's rows into those that train and those that are kept for the test."""

import math
from collections.abc import Sequence

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.randomness import mix, uniform

FEW_VALUES = 16
FEW_GROUPS = 10


def split_at_random(n: int, seed: int, fraction: float) -> Array:
    """Return a mask that is True for the random share of n rows that train."""
    trains = np.zeros(n, bool)
    trains[uniform(seed, "split", n).argsort()[: _share(n, fraction)]] = True
    return trains


def split_fairly(groups: Array, classes: Array, seed: int, fraction: float) -> Array:
    """Return a mask of the training rows that keeps groups whole and classes in proportion.

    Every class gets at least one group to train on.
    """
    _, first, group_of, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    drawn = uniform(seed, "split", len(groups))[first].argsort()
    place = np.zeros(len(sizes))  # How far through its class each group stands, from 0 to 1.
    for each in np.unique(classes):
        own = drawn[classes[first[drawn]] == each]
        place[own] = (sizes[own].cumsum() - sizes[own] / 2) / max(sizes[own].sum(), 1)
        place[own[:1]] = 0
    order = drawn[place[drawn].argsort(kind="stable")]
    trains = np.zeros(len(sizes), bool)
    trains[order] = sizes[order].cumsum() <= _share(len(groups), fraction)
    return np.asarray((trains | (place == 0))[group_of])


def copies(columns: Sequence[Array]) -> Array:
    """Return a group for each row, shared by rows with equal inputs unless repeats are natural."""
    n = len(columns[0])
    hashes = np.zeros(n, np.uint64)
    for values in columns:
        hashes = mix(hashes + mix(np.nan_to_num(values + 0.0, nan=np.inf).view(np.uint64)))
    n_groups = len(np.unique(hashes))
    if n_groups == n or n_groups < FEW_GROUPS or _must_repeat(columns):
        return np.arange(n)
    return hashes


def _must_repeat(columns: Sequence[Array]) -> bool:
    """Return whether there are so few combinations that new rows would repeat old ones too."""
    combinations = 1
    for values in columns:
        combinations *= (count := len(np.unique(values)))
        if count > FEW_VALUES or combinations > 2 * len(values):
            return False
    return True


def _share(n: int, fraction: float) -> int:
    return max(1, math.floor(n * fraction + 1e-9))
