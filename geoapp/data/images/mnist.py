"""The 5,000 MNIST digits that come with geoapp. digits.txt has their credit and terms."""

from functools import cache
from pathlib import Path

import numpy as np

from geoapp.data.images.images import Images

DIGITS_FILE = Path(__file__).with_name("digits.npz")
TRAINING_DIGITS = 4000


@cache
def digits() -> Images:
    """Return the digits, which each process reads once, when they are first asked for."""
    with np.load(DIGITS_FILE) as arrays:
        return Images.split(arrays["pixels"], arrays["labels"], "0123456789")
