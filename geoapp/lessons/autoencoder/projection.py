"""The best projection of some points to a few numbers, which principal component analysis finds."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.randomness import uniform


class Projection(NamedTuple):
    """The points' mean, and some mean squared errors for each of their coordinates."""

    mean: Array
    floor: float  # What the best projection leaves. No linear autoencoder of its width leaves less.
    on_sample: float  # What it leaves of some of the points.
    variance: float  # The error of answering the mean every time.


def best_projection(X: Array, width: int, sample: Array | slice = slice(None)) -> Projection:
    """Return the errors of keeping the `width` directions along which the rows of X vary most.

    Those are the leading eigenvectors of the covariance C, which is dear to form for large images.
    So they are sought among a random block V and CV, C²V, …: the block Lanczos method.
    """
    (n, d), mean = X.shape, X.mean(axis=0, dtype=float)
    basis, products = np.empty((d, 0)), np.empty((d, 0))  # The products are C @ basis.
    block = uniform(0, "projection", d, width, low=-1)
    for _ in range(6 + 24 // width):
        fresh = np.linalg.qr(np.hstack([basis, block]))[0][:, basis.shape[1] :]
        heights = X @ fresh.astype(X.dtype)
        block = X.T @ (heights - heights.mean(axis=0)) / n
        basis, products = np.hstack([basis, fresh]), np.hstack([products, block])
    variances, vectors = np.linalg.eigh(basis.T @ products)
    total = max(np.einsum("ij,ij->i", X, X).mean(dtype=float) - mean @ mean, 0)
    left = max(total - variances[-width:].sum(), 0)
    centred = X[sample] - mean
    missed = (centred**2).sum() - ((centred @ basis @ vectors[:, -width:]) ** 2).sum()
    return Projection(mean, float(left / d), float(missed / centred.size), float(total / d))
