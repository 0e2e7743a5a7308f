"""Activations that are a stack of images, and the windows that slide over them."""

from types import EllipsisType
from typing import NamedTuple

from geoapp.arrays import Array

Index = tuple[slice | EllipsisType, ...]


class Maps(NamedTuple):
    """The form of a layer's units when they are images. They lie in one column, row after row."""

    channels: int
    height: int
    width: int

    @property
    def size(self) -> int:
        return self.channels * self.height * self.width

    def images(self, a: Array) -> Array:
        """Return columns of units in the shape (..., channels, height, width, n_points)."""
        return a.reshape(*a.shape[:-2], *self, -1)

    def columns(self, images: Array) -> Array:
        return images.reshape(*images.shape[:-4], self.size, -1)


def n_windows(length: int, window: int, stride: int) -> int:
    """Return how many places a window has along a side. Any cells left over are ignored."""
    return (length - window) // stride + 1


def cells(length: int, window: int, stride: int) -> list[slice]:
    """Return, for each cell of a window, the places along a side that it visits as it slides."""
    return [slice(cell, length - window + cell + 1, stride) for cell in range(window)]
