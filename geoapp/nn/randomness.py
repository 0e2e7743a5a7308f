"""Random numbers that keep no state: each is a hash of a seed, a purpose and a position.

So an epoch's order does not depend on what ran before it, and a saved run needs no generator.
numpy's own generators do not promise the same stream from one version to the next.
"""

import math
import zlib
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array, frozen

Seed = int | tuple[int, ...]  # Several, for a stack of networks.

SHUFFLED_AT_ONCE = 2048  # Short epochs are shuffled several at a time, which saves calls.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mix(x: Array) -> Array:
    """Scramble an array of uint64 with SplitMix64's finaliser (Steele, Lea and Flood, 2014)."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    return x ^ (x >> 31)


def _for_purpose(seeds: Array, purpose: str) -> Array:
    return mix(seeds[..., None] + (zlib.crc32(purpose.encode()) << 32))


@lru_cache(maxsize=1024)
def origin(seed: Seed, purpose: str) -> Array:
    """Return the number from which a seed's hashes for one purpose are counted."""
    return _for_purpose(np.array(seed, dtype=np.uint64), purpose)


def _hashes(seed: Seed, purpose: str, start: int, count: int) -> Array:
    return mix(origin(seed, purpose) + GOLDEN * np.arange(start, start + count, dtype=np.uint64))


def _fractions(hashes: Array) -> Array:
    return (hashes >> 11) * 2.0**-53


def uniform(seed: int, purpose: str, *shape: int, low: float = 0.0, high: float = 1.0) -> Array:
    """Return numbers from U(low, high). Different purposes give independent numbers."""
    fractions = _fractions(_hashes(seed, purpose, 0, math.prod(shape)))
    return low + (high - low) * fractions.reshape(shape)


def uniform_at(seed: int, purpose: str, points: Array) -> Array:
    """Return a number from U(0, 1) for each point of the plane, whatever the other points are."""
    across, up = (points + 0.0).view(np.uint64).T
    return _fractions(mix(mix(origin(seed, purpose) + across) + up))


def uniform_in_step(seeds: Array, purpose: str, step: Array, shape: tuple[int, ...]) -> Array:
    """Return numbers from U(0, 1) that are new in each step of training. Both arrays are uint64."""
    places = GOLDEN * np.arange(math.prod(shape), dtype=np.uint64)
    hashes = mix(mix(_for_purpose(seeds, purpose) + GOLDEN * step[..., None]) + places)
    return _fractions(hashes).reshape(*seeds.shape, *shape)


def normal(seed: int, purpose: str, *shape: int) -> Array:
    """Return numbers from N(0, 1), by the Box–Muller transform."""
    radius = np.sqrt(-2 * np.log1p(-uniform(seed, f"{purpose} radius", *shape)))
    return np.asarray(radius * np.cos(2 * np.pi * uniform(seed, f"{purpose} angle", *shape)))


def shuffled(seed: Seed, epoch: int, n: int) -> Array:
    """Return the order in which an epoch visits n points. Several seeds get a row each."""
    together = max(1, SHUFFLED_AT_ONCE // n) if isinstance(seed, int) else 1
    return _orders(seed, epoch - epoch % together, together, n)[..., epoch % together, :]


@lru_cache(maxsize=16)  # A long epoch asks again after each pause.
def _orders(seed: Seed, first: int, epochs: int, n: int) -> Array:
    hashes = _hashes(seed, "order", first * n, epochs * n)
    return frozen(hashes.reshape(*hashes.shape[:-1], epochs, n).argsort())
