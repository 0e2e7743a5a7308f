"""Images as a network's inputs: a row of float32 for each, which all lessons and visitors share."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.images.images import ImageSet
from geoapp.data.points import Data
from geoapp.nn.randomness import uniform


@lru_cache(maxsize=8)
def scrambling(n_pixels: int) -> Array:
    """Return the one permutation that scrambles all images of this size."""
    return frozen(uniform(0, "scramble", n_pixels).argsort())


def scrambled(X: Array, undo: bool = False) -> Array:
    """Return flat images with their pixels in the scrambled order, or back in their own."""
    order = scrambling(X.shape[-1])
    return X.take(order.argsort() if undo else order, axis=-1)


def shifted(X: Array, right: int) -> Array:
    """Return flat images moved some pixels to the right, with blank paper coming in behind."""
    side = math.isqrt(X.shape[-1])
    moved = np.roll(X.reshape(*X.shape[:-1], side, side), right, axis=-1)
    moved[..., slice(right) if right >= 0 else slice(right, None)] = 0
    return moved.reshape(X.shape)


def inputs(images: ImageSet, scramble: bool, first: int = 0, shift: int = 0) -> Array:
    """Return the images from `first` on as rows of numbers from 0 to 1, which lessons share."""
    key = (scramble, first, shift)
    if (X := images.made.get(key)) is None:
        rows = images.pixels[first:].reshape(-1, images.side**2)
        rows = shifted(rows, shift) if shift else rows
        X = np.divide(scrambled(rows) if scramble else rows, 255, dtype=np.float32)
        images.made[key] = frozen(X)
    return X


@dataclass(frozen=True, eq=False)
class ImageData(Data):
    """The training images and the two parts that are held back, all as views of shared arrays."""

    validation: Data
    test: Data
    images: ImageSet
    is_scrambled: bool
    upright: Array  # The training images before any scrambling.

    @classmethod
    def of(cls, images: ImageSet, examples: int, scramble: bool, labelled: bool) -> "ImageData":
        """Return the first so many training images. Unless labelled, each is its own target."""
        X = inputs(images, scramble)
        T = images.one_hot if labelled else X
        n, middle = min(examples, images.n_train), images.first_test
        validation = Data(X[images.n_train : middle], T[images.n_train : middle])
        test, upright = Data(X[middle:], T[middle:]), inputs(images, False)[:n]
        return cls(X[:n], T[:n], validation, test, images, scramble, upright)

    def shifted_test(self, shift: int) -> Data:
        """Return the test images moved to the right, which is done before any scrambling."""
        if not shift:
            return self.test
        X = inputs(self.images, self.is_scrambled, self.images.first_test, shift)
        return Data(X, self.test.T)

    @property
    def nbytes(self) -> int:
        """Nothing, since the memory belongs to the images."""
        return 0
