"""The images of one source as they were read, and the limits on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError

MAX_IMAGES = 120_000
MAX_PIXELS = 100_000_000  # Of all images together.
MIN_SIDE, MAX_SIDE = 2, 64
MAX_BYTES = 600_000_000  # Of a file, and of what a compressed one holds.


class Batch(NamedTuple):
    pixels: Array  # (n, side, side) of uint8.
    labels: Sequence[str]  # As the file has them, with "" where there is none.
    parts: Sequence[int]  # What the files' names say: 0 is training, 1 validation and 2 the test.
    notes: Sequence[str] = ()


def check_amount(n: int, side: int) -> None:
    if not MIN_SIDE <= side <= MAX_SIDE:
        raise InputError(
            f"Its images are {side} × {side} pixels. A side can be {MIN_SIDE} to {MAX_SIDE}."
        )
    if n > (most := min(MAX_IMAGES, MAX_PIXELS // side**2)):
        raise InputError(f"It has too many images: the limit is {most:,} of {side} × {side}.")


def edge_of(pixels: Array) -> Array:
    """Return the outermost pixels of an image, or of each of a stack."""
    sides = (pixels[..., 0, :], pixels[..., -1, :], pixels[..., 0], pixels[..., -1])
    return np.concatenate(sides, axis=-1)


def is_dark_on_light(pixels: Array) -> bool:
    """Return whether a stack of images has light edges and darker middles, as ink on paper has."""
    few = pixels[:: len(pixels) // 500 + 1]
    return bool(len(few) and np.median(edge_of(few)) > 150 and edge_of(few).mean() > few.mean() + 2)


def inverted_note(n: int) -> str:
    return f"{n:,} images were dark on light, and are inverted, so that ink counts as more."
