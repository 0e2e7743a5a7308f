"""IDX files, in which MNIST was published: one holds the images, and another their labels."""

import math
import re
import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from geoapp.arrays import Array
from geoapp.data.images.formats.batch import MAX_IMAGES, Batch, check_amount
from geoapp.data.images.formats.members import Stream, part_named
from geoapp.errors import InputError
from geoapp.slices import Slices

BYTES = b"\0\0\x08"  # A file starts with two zeros, its type, and its number of axes.
TYPES = range(0x08, 0x0F)
BLOCK = 400_000


def is_idx(stream: Stream) -> bool:
    return len(stream.head) == 4 and stream.head[:2] == b"\0\0" and stream.head[2] in TYPES


def holds_labels(stream: Stream) -> bool:
    return stream.head[3] == 1


def pair_name(name: str) -> str:
    """Return what the names of a file of images and of its labels have in common."""
    return re.sub(r"images?|labels?|idx\d|ubyte|\.gz$|[\W_]", "", name.lower())


def other_of_pair(path: Path) -> list[Path]:
    """Return the file of labels beside a file of images, or the other way round, if it is there."""
    name = path.name.lower()
    if not re.search("image|label", name) or re.search(r"\.(csv|tsv|txt|zip)", name):
        return []
    wanted = "*[lL]abel*" if "image" in name else "*[iI]mage*"
    beside = (p for p in sorted(path.parent.glob(wanted)) if p.is_file() and p != path)
    return [p for p in beside if pair_name(p.name) == pair_name(name)][:1]


def read_idx(images: Stream, label_files: Sequence[Stream], is_alone: bool) -> Slices[Batch]:
    """Read a file of images, with the labels whose name goes with it, or else the only ones."""
    name = images.member.name
    matching = [each for each in label_files if pair_name(each.member.name) == pair_name(name)]
    pixels = yield from _array(images)
    labels = [""] * len(pixels)
    for stream in (matching or (label_files if is_alone and not label_files[1:] else []))[:1]:
        stream.rewind()  # Another copy of the images may have read it.
        labels = list(map(str, (yield from _array(stream)).tolist()))
        if len(labels) != len(pixels):
            raise stream.refusal(f"has {len(labels):,} labels, for {len(pixels):,} images.")
    return Batch(pixels, labels, [part_named(name)] * len(pixels))


def _array(stream: Stream) -> Slices[Array]:
    axes = stream.head[3]
    if not stream.head.startswith(BYTES) or not 1 <= axes <= 3:
        raise stream.refusal("is an IDX file, but not of grey images or labels in single bytes.")
    if len(header := stream.read(4 + 4 * axes)) < 4 + 4 * axes:
        raise stream.refusal("was cut short.")
    n, *shape = struct.unpack(f">{axes}I", header[4:])
    side = math.isqrt(math.prod(shape))
    if shape and shape not in ([side, side], [side**2]):
        raise stream.refusal(f"has images of {' × '.join(map(str, shape))}, which is not square.")
    if shape:
        check_amount(n, side)
    elif n > MAX_IMAGES:
        raise InputError(f"It has too many labels: the limit is {MAX_IMAGES:,}.")
    content, size = bytearray(), n * side**2
    while len(content) <= size and (block := stream.read(BLOCK)):
        content += block
        yield stream.share
    if len(content) != size:
        raise stream.refusal("was cut short." if len(content) < size else "is longer than it says.")
    return np.frombuffer(content, np.uint8).reshape((n, side, side) if shape else n)
