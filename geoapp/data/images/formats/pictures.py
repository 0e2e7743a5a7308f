"""Pictures such as PNG and JPEG, in a folder for each class. Reading them takes pillow."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from io import BytesIO

import numpy as np

from geoapp.data.images.formats.batch import (
    MIN_SIDE,
    Batch,
    check_amount,
    counted,
    inverted_note,
    is_dark_on_light,
)
from geoapp.data.images.formats.members import PARTS, Member
from geoapp.errors import InputError, at, quote
from geoapp.slices import Slices

PICTURE = re.compile(r"\.(png|jpe?g|jfif|bmp|gif|webp|p[bgp]m)$", re.IGNORECASE)
MAX_FILE = 50_000_000  # Bytes of one picture.
MOST_DECODED = 3_000_000_000  # Pixels of all pictures, before they are made smaller.


def read_pictures(members: Sequence[Member]) -> Slices[Batch]:
    if not find_spec("PIL"):
        raise InputError(
            "The browser edition reads CSV and IDX files, but no PNG or JPEG. To convert it, run "
            "geoapp train digits --data FILE --epochs 0 --save run.json, and open run.json here."
        )
    from geoapp.data.images.formats.greys import read_grey, resized  # noqa: PLC0415

    check_amount(len(members), MIN_SIDE)
    greys, changes, decoded = [], Counter[str](), 0
    for member in members:
        with at(quote(member.name[-60:], 60)), member.open() as file:
            if member.size > MAX_FILE:
                raise InputError(f"It is too large: a picture can have {MAX_FILE // 10**6} MB.")
            greys.append(grey := read_grey(BytesIO(file.read())))
        changes.update(grey.changes)
        check_amount(len(greys), len(grey.pixels))
        if (decoded := decoded + grey.size[0] * grey.size[1]) > MOST_DECODED:
            raise InputError("Its pictures are too large in all. Make them smaller, or fewer.")
        yield 0.95 * len(greys) / len(members)

    side = Counter(len(grey.pixels) for grey in greys).most_common(1)[0][0]
    pixels = np.empty((len(greys), side, side), np.uint8)
    for k, grey in enumerate(greys):
        pixels[k] = resized(grey.pixels, side)
        changes[f"scaled to {side} × {side}"] += grey.size != (side, side)
        yield None
    notes = [
        f"Of {counted(len(greys), 'picture')}, {n:,} {'was' if n == 1 else 'were'} {change}."
        for change, n in changes.items()
        if n
    ]
    opaque = np.array([not grey.is_clear for grey in greys])
    if is_dark_on_light(pixels[opaque]):
        pixels[opaque] ^= 255
        notes.append(inverted_note(opaque.sum()))
    return Batch(pixels, *_labels_and_parts([member.name for member in members]), notes)


def _labels_and_parts(names: Sequence[str]) -> tuple[list[str], list[int]]:
    """Return each picture's class and part, from its folders. One around others names no class."""
    folders = [name.rpartition("/")[0] for name in names]
    paths = {
        f: tuple(x for x in f.split("/") if x and x.lower() not in PARTS) for f in set(folders)
    }
    wrapping = {path[:k] for path in paths.values() for k in range(len(path))} | {()}
    labels = {f: "" if path in wrapping else path[-1] for f, path in paths.items()}
    parts = {f: [0, *(PARTS[x] for x in f.lower().split("/") if x in PARTS)][-1] for f in paths}
    return [labels[f] for f in folders], [parts[f] for f in folders]
