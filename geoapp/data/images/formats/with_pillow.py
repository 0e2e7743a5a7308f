"""Decoding pictures with pillow. Only this module imports it, as the browser edition lacks it."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from geoapp.data.images.formats.greys import DECODED_SIDE, Decoded
from geoapp.errors import InputError

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "PPM")
MOST_PIXELS = 16_000_000  # A JPEG is decoded at an eighth of its size, so it can have more.


def decode(content: bytes) -> Decoded | None:
    """Return a picture upright and small, or None if it is damaged."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of a large picture, or of flawed notes in one.
            picture: Image.Image = Image.open(BytesIO(content), formats=FORMATS)
            picture.draft(None, (DECODED_SIDE, DECODED_SIDE))
            if (n_pixels := picture.width * picture.height) > MOST_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            if picture.mode.startswith("I"):  # It has 16 bits, which pillow would clip to 8.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
            picture.thumbnail((DECODED_SIDE, DECODED_SIDE), Image.Resampling.BOX)
            return Decoded(np.asarray(picture), n_pixels)
    except Image.DecompressionBombError:
        most = MOST_PIXELS // 10**6
        raise InputError(f"It is too large: a picture can have {most} million pixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        return None
