"""The target densities p, against the uniform density u on the same square."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.grid import PLANE
from geoapp.data.points import REACH, Data, polar
from geoapp.nn.randomness import normal, uniform


@dataclass(frozen=True, eq=False)
class Density:
    """An equal mixture of round Gaussians, cut off at the edge of the plane."""

    label: str
    centres: Array
    sigma: float

    @cached_property
    def ratio(self) -> Array:
        """The ratio p/u at each point of the grid. Both integrate to 1, so its mean is 1."""
        squared = ((PLANE.points[:, None] - self.centres) ** 2).sum(axis=-1)
        p = np.exp(-squared / (2 * self.sigma**2)).sum(axis=1)
        return frozen(p / p.mean())

    @cached_property
    def best(self) -> Array:
        """The best output f* = p / (p + u) on the grid: the chance that a point is a positive."""
        return frozen(self.ratio / (self.ratio + 1))

    @cached_property
    def floor(self) -> float:
        return self.expected_loss(self.best)

    def expected_loss(self, f: Array) -> float:
        """Return the expected loss ∫ ½p · ½(f − 1)² + ½u · ½f², for f given on the grid."""
        return float((self.ratio * (f - 1) ** 2 + f**2).mean() / 4)

    def sample(self, seed: int, n_each: int = 300) -> Data:
        """Return positives (t = 1) drawn from p, then as many negatives (t = 0) from u."""
        n_drawn = 2 * n_each  # A few fall outside the plane and are passed over.
        chosen = uniform(seed, "component", n_drawn, high=len(self.centres)).astype(int)
        drawn = self.centres[chosen] + self.sigma * normal(seed, "positives", n_drawn, 2)
        positives = drawn[np.abs(drawn).max(axis=1) <= REACH][:n_each]
        negatives = uniform(seed, "negatives", n_each, 2, low=-REACH, high=REACH)
        return Data(np.concatenate([positives, negatives]), np.repeat([[1.0], [0.0]], n_each, 0))


_ALONG = np.arange(120) / 120

DENSITIES = {
    "blob": Density("One blob", np.array([[0.4, 0.3]]), 0.65),
    "two_blobs": Density("Two blobs", np.array([[-1.3, -1.0], [1.3, 1.0]]), 0.5),
    "three_blobs": Density("Three blobs", polar(1.7, np.arange(3) / 3 + 1 / 4), 0.4),
    "ring": Density("Ring", polar(1.8, _ALONG), 0.22),
    "spiral": Density("Spiral", polar(0.3 + 2.3 * _ALONG**0.6, 1.5 * _ALONG**0.6), 0.16),
}
