"""Reading a user's files into labelled images, whichever format they have."""

import math
import re
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.images.formats.batch import (
    Batch,
    check_amount,
    inverted_note,
    is_dark_on_light,
)
from geoapp.data.images.formats.idx import holds_labels, is_idx, read_idx
from geoapp.data.images.formats.members import (
    Inflation,
    Member,
    Stream,
    members_of,
    refusing_damage,
)
from geoapp.data.images.formats.pictures import PICTURE, read_pictures
from geoapp.data.images.formats.pixel_rows import read_pixel_rows
from geoapp.data.own import NamedFile
from geoapp.errors import InputError, at, counted, quote
from geoapp.slices import Slices, stretch

MAX_CLASSES, MAX_NAME = 64, 100
MOST_FILES = 20  # Of CSV or IDX.
CSV = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
NO_LABEL = "unlabelled"


class Unsplit(NamedTuple):
    pixels: Array
    labels: Array
    classes: tuple[str, ...]
    notes: list[str]
    parts: Array


def read_files(files: Sequence[NamedFile]) -> Slices[Unsplit]:
    with refusing_damage():
        members = members_of(files)
        yield None
        if pictures := [member for member in members if PICTURE.search(member.name)]:
            batches = [(yield from read_pictures(pictures))]
            used = {picture.name for picture in pictures}
        else:
            batches, used = yield from _read_arrays(members, Inflation(files))
    notes = list(dict.fromkeys(note for batch in batches for note in batch.notes))
    if others := [member.name for member in members if member.name not in used]:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        notes.append(f"Left out, as holding no images: {quote(others[0])}{more}.")
    if len(sides := sorted({batch.pixels.shape[1] for batch in batches})) > 1:
        raise InputError(f"Its files have images of different sides: {sides[0]} and {sides[1]}.")
    check_amount(sum(len(batch.pixels) for batch in batches), sides[0])
    yield None
    found = _labelled(batches, notes)
    yield None
    if not pictures and is_dark_on_light(found.pixels):
        np.invert(found.pixels, out=found.pixels)
        notes.append(inverted_note(len(found.pixels)))
    return found


def _read_arrays(
    members: Sequence[Member], inflation: Inflation
) -> Slices[tuple[list[Batch], set[str]]]:
    """Read the IDX files, or else the CSV files. Return their images and their names."""
    if len(members) > MOST_FILES:
        raise InputError(f"It has no PNG or JPEG pictures, and over {MOST_FILES} other files.")
    streams = [Stream(member, inflation) for member in members]
    labels = [stream for stream in streams if is_idx(stream) and holds_labels(stream)]
    chosen = [stream for stream in streams if is_idx(stream) and stream not in labels]
    if labels and not chosen:
        raise InputError("It holds only labels. Give the IDX file of images along with it.")
    chosen = chosen or [s for s in streams if CSV.search(s.member.name) or not streams[1:]]
    chosen = [s for s in chosen if "submission" not in s.member.name or not chosen[1:]]  # Kaggle's.
    if not chosen:
        raise InputError("It has no PNG or JPEG pictures, and no CSV or IDX file.")
    batches: list[Batch] = []
    for k, stream in enumerate(chosen):
        reader = (
            read_idx(stream, labels, not chosen[1:]) if is_idx(stream) else read_pixel_rows(stream)
        )
        with at(quote(stream.member.name)) if chosen[1:] else nullcontext():
            batch = yield from stretch(reader, k / len(chosen), (k + 1) / len(chosen))
        # Downloads often hold a file twice, as with and without gzip. Both copies would be split
        # into parts, and the network would be tested on images that it had learned.
        if any(_is_copy(each, batch) for each in batches):
            note = f"Left out, as a copy of another file: {quote(stream.member.name, 60)}."
            batch = Batch(batch.pixels[:0], [], [], [note])
        batches.append(batch)
    return batches, {stream.member.name for stream in (*chosen, *labels)}


def _is_copy(one: Batch, other: Batch) -> bool:
    return one.labels == other.labels and np.array_equal(one.pixels, other.pixels)


def _labelled(batches: Sequence[Batch], notes: list[str]) -> Unsplit:
    """Join the batches and number their classes. If some images have labels, the rest must go."""
    texts = [text for batch in batches for text in batch.labels]
    names = {text: _class_name(text) for text in set(texts)}
    classes = sorted(set(names.values()) - {""}, key=_class_order)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"It has {len(classes):,} different labels: the limit is {MAX_CLASSES}.")
    numbers = {text: classes.index(name) if name else -1 for text, name in names.items()}
    labels = np.array([numbers[text] for text in texts], int)
    pixels = np.concatenate([b.pixels for b in batches]) if batches[1:] else batches[0].pixels
    parts = np.concatenate([np.array(batch.parts, int) for batch in batches])
    if not classes:
        notes.append("The images have no labels.")
        return Unsplit(pixels, labels + 1, (NO_LABEL,), notes, parts)
    if not (kept := labels >= 0).all():
        notes.append(f"Left out, as having no label: {counted((~kept).sum(), 'image')}.")
        pixels, labels, parts = pixels[kept], labels[kept], parts[kept]
    return Unsplit(pixels, labels, tuple(classes), notes, parts)


def _class_name(text: str) -> str:
    """Return a label without the spaces around it, and a number such as 7.0 or 7e+00 as 7."""
    name = "".join(c if c.isprintable() else " " for c in text[:MAX_NAME]).strip()
    if re.fullmatch(r"-?\d+[.,]\d+(e[+-]\d\d)?", name):
        return f"{float(name.replace(',', '.')):.15g}"
    return name


def _class_order(name: str) -> tuple[float, str]:
    return float(name) if re.fullmatch(r"-?\d+(\.\d+)?", name) else math.inf, name
