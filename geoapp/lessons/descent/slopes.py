"""The loss at any weights, its slopes and curvatures, and what those allow the rate to be."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.nn.losses import Loss
from geoapp.nn.network import Architecture, Network

APART = 1e-4  # The distance over which a change of slope is measured.


def network_at(architecture: Architecture, place: Array) -> Network:
    """Return the network at a place: (w, b), or (w₁, w₂) with no bias.

    Places of shape (..., 2) give a stack of networks.
    """
    zero_bias = np.zeros((*place.shape[:-1], 0 if architecture.biased else 1))
    return Network(architecture, np.concatenate([place, zero_bias], axis=-1))


class Landscape(NamedTuple):
    architecture: Architecture
    data: Data
    loss: Loss

    def height(self, place: Array) -> Array:
        return network_at(self.architecture, place).loss(self.data.X, self.data.T, self.loss)

    def pulls(self, place: Array) -> Array:
        """Return the gradient of each point's own loss, by backprop: shape (..., n_points, 2)."""
        X, T = self.data.X[:, None], self.data.T[:, None]
        each = network_at(self.architecture, np.repeat(place[..., None, :], len(X), axis=-2))
        return each.backward(X, T, self.loss).by_theta[..., :2]

    def gradient(self, place: Array) -> Array:
        return np.asarray(self.pulls(place).mean(axis=-2))

    def curvatures(self, place: Array) -> tuple[Array, Array]:
        """Return the Hessian's eigenvalues, the gentle one first, and their directions as rows."""
        ahead, behind = self.gradient(place + APART * np.array([np.eye(2), -np.eye(2)]))
        values, directions = np.linalg.eigh((ahead - behind) / (2 * APART))
        return values, directions.T


def stable_rate(steepest: float, beta: float) -> float:
    """Return the rate below which descent on a bowl converges, and above which it diverges."""
    return (2 + 2 * beta) / steepest


def error_factor(rate: Array, curvature: Array, beta: float) -> Array:
    """Return what a step multiplies the error by, in the long run, along one axis of a bowl.

    The error follows e′ = (1 + β − rate·λ)e − β·e_before, and so goes as its larger root.
    """
    half = (1 + beta - rate * curvature) / 2
    return np.asarray(np.maximum(np.abs(half) + np.sqrt(np.maximum(half**2 - beta, 0)), beta**0.5))
