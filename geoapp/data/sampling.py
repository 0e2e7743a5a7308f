"""A sample of many rows, for work that has to be quick."""

from functools import lru_cache

import numpy as np

from geoapp.arrays import Array, frozen

SAMPLE = 2000  # Rows that a score looks at while there is a frame to draw.


@lru_cache(maxsize=32)
def sample(n: int, most: int = SAMPLE) -> Array | slice:
    """Pick at most `most` of n rows, each once, by the golden ratio so as to follow no pattern."""
    if n <= most:
        return slice(None)
    phases = np.arange(n) * 0.6180339887498949 % 1
    return frozen(np.sort(phases.argpartition(most)[:most]))
