"""One decoded picture as a small grey square."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.images.formats.batch import MAX_SIDE, MIN_SIDE, edge_of

DECODED_SIDE = 224  # A decoder scales any larger picture down to this.
USUAL_SIDE = 28  # For pictures that are too large to stay as they are.
FAINTEST_INK = 32  # In greys from its paper. Anything fainter is a stain or a shadow.
BRIGHTNESS = np.array([0.299, 0.587, 0.114])  # Of red, green and blue (ITU-R BT.601).


class Decoded(NamedTuple):
    rgba: Array  # (height, width, 4) of uint8.
    n_pixels: int  # Before it was scaled down.


class Grey(NamedTuple):
    pixels: Array
    is_scaled: bool
    is_clear: bool  # It has a transparent background, which is now 0.
    changes: list[str]


def grey_square(rgba: Array) -> Grey:
    grey, alpha = rgba[..., :3] @ BRIGHTNESS, rgba[..., 3]
    changes = ["turned from colour to grey"] * bool((rgba[..., :2] != rgba[..., 1:3]).any())
    is_clear = bool(alpha.min() < 128 and np.median(edge_of(alpha)) < 128)
    if is_clear:
        changes.append("given blank paper for a transparent background")
        is_dark = (grey * alpha).sum() < 128.0 * alpha.sum()
        grey = (255 - grey if is_dark else grey) * alpha / 255
    else:
        grey = 255 - (255 - grey) * alpha / 255  # Any holes show white paper.
    if grey.shape[0] != grey.shape[1]:
        spare = max(grey.shape) - np.array(grey.shape)
        margins = np.column_stack([spare // 2, spare - spare // 2])
        grey = np.pad(grey, margins, constant_values=np.median(edge_of(grey)))
        changes.append("padded to a square")
    side = len(grey) if MIN_SIDE <= len(grey) <= MAX_SIDE else USUAL_SIDE
    return Grey(resized(grey, side), side != len(grey), is_clear, changes)


def has_grey_paper(pixels: Array) -> bool:
    """Return whether a stack of pictures shows ink on plain paper that is not quite 0.

    A photograph of writing does, and a network hardly learns from it: the paper drowns the ink.
    """
    few = pixels[:: len(pixels) // 500 + 1]
    paper = np.median(edge_of(few), axis=1)
    above = few.reshape(len(few), -1) - paper[:, None]
    is_plain = 8 * np.median(np.abs(above), axis=1) < above.max(axis=1)
    is_grey = paper > 2 * np.median(np.abs(edge_of(few) - paper[:, None]), axis=1) + 4
    return bool((is_plain & is_grey & (above.max(axis=1) > -2 * above.min(axis=1))).mean() > 0.5)


def levelled(picture: Array) -> Array:
    """Return a picture with its paper at 0, and its strongest ink at 255."""
    above = (picture - np.median(edge_of(picture))).clip(0)
    return np.rint(255 * above / max(above.max(), FAINTEST_INK)).astype(np.uint8)


def resized(square: Array, side: int) -> Array:
    """Return a square at another size, in bytes. Each pixel is the mean of the area it covers."""
    if len(square) != side:
        shares = _shares(len(square), side)
        square = shares @ square @ shares.T
    return np.asarray(np.rint(square), np.uint8)


@lru_cache(maxsize=32)
def _shares(old: int, new: int) -> Array:
    """Return the matrix whose row k has the share of new pixel k that each old pixel covers."""
    edges = np.arange(old + 1) * new / old
    return np.diff(np.clip(edges - np.arange(new)[:, None], 0, 1))
