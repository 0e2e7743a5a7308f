"""One picture as a small grey square. Only this module imports pillow, which browsers lack."""

import warnings
from typing import IO, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from geoapp.arrays import Array
from geoapp.data.images.formats.batch import MAX_SIDE, MIN_SIDE, edge_of
from geoapp.errors import InputError

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "PPM")
MOST_PIXELS = 16_000_000  # A JPEG is decoded at an eighth of its size, so it can have more.
USUAL_SIDE = 28  # For pictures that are too large to stay as they are.
TOO_LARGE = f"It is too large: a picture can have {MOST_PIXELS // 10**6} million pixels."


class Grey(NamedTuple):
    pixels: Array
    size: tuple[int, int]  # As it was decoded.
    is_clear: bool  # It has a transparent background, which is now 0.
    changes: list[str]


def read_grey(file: IO[bytes]) -> Grey:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of a large picture, or of flawed notes in one.
            picture = Image.open(file, formats=FORMATS)
            picture.draft(None, (2 * MAX_SIDE, 2 * MAX_SIDE))
            if picture.width * picture.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return _square(picture)
    except Image.DecompressionBombError:
        raise InputError(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError("It is damaged, or is not a picture.") from None


def resized(pixels: Array, side: int) -> Array:
    if len(pixels) == side:
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((side, side), Image.Resampling.BILINEAR))


def _square(picture: Image.Image) -> Grey:
    size, longest = picture.size, max(picture.size)
    changes = ["turned from colour to grey"] * (Image.getmodebase(picture.mode) == "RGB")
    if picture.mode.startswith("I"):  # It has 16 bits, which pillow would clip to 8.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    picture = (
        picture.convert("RGBA").convert("LA")
        if picture.has_transparency_data
        else picture.convert("L")
    )
    if not MIN_SIDE <= longest <= MAX_SIDE:
        smaller = [max(1, round(each * USUAL_SIDE / longest)) for each in size]
        picture = picture.resize(
            (smaller[0], smaller[1]), Image.Resampling.BILINEAR, reducing_gap=3
        )
    grey, *alphas = map(np.asarray, picture.split())
    is_clear = bool(alphas) and bool(np.median(edge_of(alphas[0])) < 128)
    if alphas:
        grey = _flattened(grey, alphas[0] / 255, is_clear)
        changes += ["given blank paper for a transparent background"] * is_clear
    if grey.shape[0] != grey.shape[1]:
        spare = max(grey.shape) - np.array(grey.shape)
        margins = np.column_stack([spare // 2, spare - spare // 2])
        grey = np.pad(grey, margins, constant_values=np.median(edge_of(grey)))
        changes.append("padded to a square")
    return Grey(grey, size, is_clear, changes)


def _flattened(grey: Array, alpha: Array, is_clear: bool) -> Array:
    """Return a picture without its transparency. On a clear background, any ink comes out light."""
    if is_clear and (grey * alpha).sum() < 128 * alpha.sum():
        grey = 255 - grey
    return np.asarray(np.rint(grey * alpha), np.uint8)
