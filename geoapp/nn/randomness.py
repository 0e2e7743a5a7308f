"""Random numbers that keep no state: each is a hash of a seed, a purpose and a position.

So an epoch's order does not depend on what ran before it, and a saved run needs no generator.
numpy's own generators do not promise the same stream from one version to the next.
"""

import math
import zlib
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array

Seed = int | tuple[int, ...]  # Several, for a stack of networks.

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mix(x: Array) -> Array:
    """SplitMix64's finaliser (Steele, Lea and Flood, 2014), on an array of uint64."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    return x ^ (x >> 31)


@lru_cache(maxsize=1024)
def _origin(seed: Seed, purpose: str) -> Array:
    return mix(np.array(seed, dtype=np.uint64)[..., None] + (zlib.crc32(purpose.encode()) << 32))


def _hashes(seed: Seed, purpose: str, start: int, count: int) -> Array:
    return mix(_origin(seed, purpose) + GOLDEN * np.arange(start, start + count, dtype=np.uint64))


def _fractions(hashes: Array) -> Array:
    return (hashes >> 11) * 2.0**-53


def uniform(seed: int, purpose: str, *shape: int, low: float = 0.0, high: float = 1.0) -> Array:
    """Numbers from U(low, high). Different purposes give independent numbers."""
    fractions = _fractions(_hashes(seed, purpose, 0, math.prod(shape)))
    return low + (high - low) * fractions.reshape(shape)


def uniform_at(seed: int, purpose: str, points: Array) -> Array:
    """A number from U(0, 1) for each point of the plane, whichever others come with it."""
    across, up = (points + 0.0).view(np.uint64).T
    return _fractions(mix(mix(_origin(seed, purpose) + across) + up))


def normal(seed: int, purpose: str, *shape: int) -> Array:
    """Numbers from N(0, 1), by the Box–Muller transform."""
    radius = np.sqrt(-2 * np.log1p(-uniform(seed, f"{purpose} radius", *shape)))
    return np.asarray(radius * np.cos(2 * np.pi * uniform(seed, f"{purpose} angle", *shape)))


def shuffled(seed: Seed, epoch: int, n: int) -> Array:
    """The order in which an epoch visits n points. Several seeds get a row each."""
    return _hashes(seed, "order", epoch * n, n).argsort()
