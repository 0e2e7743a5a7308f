"""Pictures such as PNG and JPEG, in a folder for each class."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from geoapp.data.images.formats.batch import (
    MIN_SIDE,
    Batch,
    check_amount,
    inverted_note,
    is_dark_on_light,
)
from geoapp.data.images.formats.greys import (
    Decoded,
    Grey,
    grey_square,
    has_grey_paper,
    levelled,
    resized,
)
from geoapp.data.images.formats.members import PARTS, Member
from geoapp.errors import InputError, at, counted, quote
from geoapp.slices import Slices

PICTURE = re.compile(r"\.(png|jpe?g|jfif|bmp|gif|webp|p[bgp]m)$", re.IGNORECASE)
MAX_FILE = 50_000_000  # Bytes of one picture.
MOST_DECODED = 3_000_000_000  # Pixels of all pictures, before they are made smaller.
LOT, LOT_BYTES = 200, 500_000

Decoder = Callable[[list[bytes]], Slices[list[Decoded | None]]]  # None is for a damaged picture.

decoders: list[Decoder] = []  # The browser edition's, which takes the place of pillow.


def read_pictures(members: Sequence[Member]) -> Slices[Batch]:
    check_amount(len(members), MIN_SIDE)
    greys, changes, n_pixels = list[Grey](), Counter[str](), 0
    for lot in _lots(members):
        ready = (yield from decoders[0](list(map(_content, lot)))) if decoders else None
        for k, member in enumerate(lot):
            with at(quote(member.name[-60:], 60)):
                if not (picture := ready[k] if ready else _with_pillow(member)):
                    raise InputError("It is damaged, or is not a picture.")
            greys.append(grey := grey_square(picture.rgba))
            changes.update(grey.changes)
            check_amount(len(greys), len(grey.pixels))
            if (n_pixels := n_pixels + picture.n_pixels) > MOST_DECODED:
                raise InputError("Its pictures are too large in all. Make them smaller, or fewer.")
            yield 0.95 * len(greys) / len(members)
    return (yield from _batch(greys, changes, members))


def _lots(members: Sequence[Member]) -> Iterator[list[Member]]:
    """Yield the pictures in lots that a browser can decode at once."""
    lot, size = [], 0
    for member in members:
        if member.size > MAX_FILE:
            raise InputError(f"{quote(member.name[-60:], 60)} has over {MAX_FILE // 10**6} MB.")
        lot.append(member)
        if (size := size + member.size) > LOT_BYTES or len(lot) == LOT or member is members[-1]:
            yield lot
            lot, size = [], 0


def _content(member: Member) -> bytes:
    with member.open() as file:
        return file.read(MAX_FILE)


def _with_pillow(member: Member) -> Decoded | None:
    from geoapp.data.images.formats.with_pillow import decode  # noqa: PLC0415

    return decode(_content(member))


def _batch(
    greys: Sequence[Grey], changes: Counter[str], members: Sequence[Member]
) -> Slices[Batch]:
    """Bring the pictures to one size, with light ink on dark paper."""
    side = Counter(len(grey.pixels) for grey in greys).most_common(1)[0][0]
    pixels = np.empty((len(greys), side, side), np.uint8)
    for k, grey in enumerate(greys):
        pixels[k] = resized(grey.pixels, side)
        changes[f"scaled to {side} × {side}"] += grey.is_scaled or len(grey.pixels) != side
        yield None
    done = [f"{n:,} {'was' if n == 1 else 'were'} {change}" for change, n in changes.items() if n]
    notes = [f"Of {counted(len(greys), 'picture')}, {'; '.join(done)}."] if done else []
    opaque = np.array([not grey.is_clear for grey in greys])
    if is_dark_on_light(pixels[opaque]) or (opaque.all() and has_grey_paper(~pixels)):
        pixels[opaque] ^= 255
        notes.append(inverted_note(opaque.sum()))
    if has_grey_paper(pixels):
        for picture in pixels:
            picture[...] = levelled(picture)
            yield None
        notes.append("The paper was grey, so each picture is levelled: paper to 0, and ink to 1.")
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
