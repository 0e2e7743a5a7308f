"""What mere counting says of the next letter, and the lowest loss that it allows."""

import numpy as np

from geoapp.analysis.limits import remembered
from geoapp.arrays import Array, frozen
from geoapp.data.points import Data


@remembered
def pair_counts(data: Data) -> Array:
    """Return how often each letter (a row) comes straight after each letter (a column)."""
    n = data.T.shape[1]
    pairs = data.T.argmax(axis=1) * n + data.X[:, -1]
    return frozen(np.bincount(pairs, minlength=n * n).reshape(n, n))


def shares(counts: Array) -> Array:
    """Return each count's share of its column. A column of zeros stays so."""
    return np.asarray(counts / counts.sum(axis=0).clip(1))


def entropy(counts: Array) -> float:
    """Return −Σ p ln p for the shares p of these counts."""
    p = counts[counts > 0] / counts.sum()
    return float(-(p * np.log(p)).sum())


def blind_loss(data: Data) -> float:
    """Return the lowest loss of a guess that looks at no letter."""
    return entropy(pair_counts(data).sum(axis=1))


def pair_loss(data: Data) -> float:
    """Return the lowest loss of a guess that looks at one letter: that of the table of pairs."""
    return max(0.0, entropy(pair_counts(data)) - entropy(pair_counts(data).sum(axis=0)))


@remembered
def floor(data: Data) -> float:
    """Return the loss of a table that counts what follows each context. No network does better."""
    contexts = data.X @ (128 ** np.arange(1, data.X.shape[1] + 1, dtype=np.int64))  # As one number.
    both, alone = (
        entropy(np.unique(keys, return_counts=True)[1])
        for keys in (contexts + data.T.argmax(axis=1), contexts)
    )
    return max(0.0, both - alone)
