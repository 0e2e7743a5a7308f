"""The 5,000 MNIST digits that come with geoapp. Their credit and terms lie beside them."""

from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np

from geoapp.data.images.images import ImageSet
from geoapp.data.shipped import read_shipped
from geoapp.slices import finish

DIGITS_FILE = Path(__file__).with_name("digits.npz")
TRAINING_DIGITS = 4000


@cache
def digits() -> ImageSet:
    """Return the digits, which each process reads once, when they are first asked for."""
    with np.load(BytesIO(read_shipped(DIGITS_FILE))) as arrays:
        return finish(ImageSet.splitting(arrays["pixels"], arrays["labels"], "0123456789"))
