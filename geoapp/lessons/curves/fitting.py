"""The last layer by least squares, and what that gives on fresh samples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.nn.activations import ACTIVATIONS, LINEAR
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.randomness import normal

from .targets import GRID, Curve
from .units import starting_layers

SAMPLES = 100
CANDIDATES = range(1, 41)  # The seeds among which a typical one is looked for.
# Directions of H that are fainter than this share of its strongest are left out. A later one is
# used only where the weights would otherwise be larger than a network may hold.
CUTOFFS = (1e-14, 1e-12, 1e-10, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-2, 1)


def features(network: Network, x: Array) -> Array:
    """Return H, whose row for each x holds the last hidden layer's values and a 1 for the bias."""
    return np.column_stack([network.forward(x[:, None]).A[-2], np.ones(len(x))])


def least_squares(H: Array, t: Array, cutoff: float = CUTOFFS[0]) -> Array:
    """Return H⁺t, the smallest of the weights that fit best. Each column of t is one sample."""
    return np.asarray(np.linalg.pinv(H, cutoff) @ t)


def solved(network: Network, x: Array, t: Array) -> list[Layer]:
    """Return the network's hidden layers, followed by the best last layer for these points."""
    H = features(network, x)
    tries = (least_squares(H, t, cutoff) for cutoff in CUTOFFS)
    weights = next(each for each in tries if np.abs(each).max() <= MAX_WEIGHT)
    return [*network.layers[:-1], Layer(weights[None, :-1], weights[-1:])]


class Sampler(NamedTuple):
    """A source of samples, which have the same evenly spaced x each time, with new noise."""

    target: Curve
    points: int
    noise: float

    @property
    def x(self) -> Array:
        return np.linspace(-1, 1, self.points)

    def samples(self, seed: int, purpose: str, n: int) -> Array:
        """Return the targets of n samples, one sample in each row."""
        return self.target(self.x) + self.noise * normal(seed, purpose, n, self.points)

    def test_loss(self, fit: Array) -> float:
        """Return the mean of ½(f − t)² over endless new points, given f on the grid."""
        return float(np.mean((fit - self.target(GRID)) ** 2) + self.noise**2) / 2


class Refits(NamedTuple):
    fits: Array  # (n_samples, len(GRID))
    bias_squared: float
    variance: float


def spread(network: Network, source: Sampler, seed: int) -> Refits:
    """Solve this network's last layer for each of many fresh samples."""
    weights = least_squares(features(network, source.x), source.samples(seed, "fresh", SAMPLES).T)
    fits = (features(network, GRID) @ weights).T
    bias = fits.mean(axis=0) - source.target(GRID)
    return Refits(fits, float(np.mean(bias**2)), float(fits.var(axis=0).mean()))


def _hidden_units(activation: str, width: int, seed: int) -> Network:
    architecture = Architecture((1, width, 1), ACTIVATIONS[activation], LINEAR)
    return architecture.network(starting_layers(seed, architecture.shapes, activation))


def trials(
    source: Sampler, activation: str, width: int, seed: int
) -> Iterator[tuple[float, float]]:
    """Yield the training and test loss on each of many fresh samples, with new hidden units."""
    for k, t in enumerate(source.samples(seed, "fresh", SAMPLES)):
        network = _hidden_units(activation, width, seed + k)
        H = features(network, source.x)
        weights = least_squares(H, t)
        loss = float(np.mean((H @ weights - t) ** 2)) / 2
        yield loss, source.test_loss(features(network, GRID) @ weights)


def typical_seed(source: Sampler, data: Data, activation: str, width: int, median: float) -> int:
    """Return the seed whose units, solved for these points, give the test loss nearest `median`."""

    def distance(seed: int) -> float:
        network = _hidden_units(activation, width, seed)
        fit = network.architecture.network(solved(network, data.X[:, 0], data.T[:, 0]))
        loss = source.test_loss(fit(GRID[:, None])[:, 0])
        return abs(loss - median) / max(loss + median, 1e-300)

    return min(CANDIDATES, key=distance)
