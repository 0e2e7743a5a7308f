"""A set of labelled square grey images, split for training, validation and test."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.images.formats.batch import MAX_BYTES, MAX_SIDE, check_amount
from geoapp.data.images.formats.idx import other_of_pair
from geoapp.data.images.reading import MAX_CLASSES, MAX_NAME, read_files
from geoapp.data.images.splitting import arrange
from geoapp.data.own import FileData, NamedFile, short_texts
from geoapp.slices import Slices

PAGE_IMAGES = 10_000
PAGE_PIXELS = PAGE_IMAGES * 28 * 28
COPIED_AT_ONCE = 4000  # Images.


@dataclass(frozen=True, eq=False)
class ImageSet(FileData):
    """Images in a fixed order: those for training, those for validation, and those for the test.

    The classes take turns within each part, so its first few images are a fair sample of it.
    """

    prefix = "images1:"
    formats = (
        "A CSV file with a label and a square number of pixels on each line; IDX files of images "
        f"and labels, chosen together; or a zip with a folder of pictures for each class. Up to "
        f"{MAX_SIDE} × {MAX_SIDE} pixels and {MAX_CLASSES} classes."
    )
    most_bytes = MAX_BYTES

    pixels: Array  # (n, side, side) of uint8, top row first. 0 is paper, and 255 is ink.
    labels: Array  # (n,) of uint8: indices into `classes`.
    classes: tuple[str, ...]
    n_train: int
    n_validation: int
    notes: tuple[str, ...] = ()
    # What has been made of the pixels, for as long as any lesson uses it.
    made: WeakValueDictionary[Hashable, Array] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )

    @classmethod
    def splitting(
        cls,
        pixels: Array,
        labels: Array,
        classes: Sequence[str],
        notes: Sequence[str] = (),
        parts: Array | None = None,
    ) -> Slices[Self]:
        """Return these images in their order, keeping any parts that their files gave them."""
        order, n_train, n_validation, said = arrange(labels, parts)
        ordered = np.empty_like(pixels)
        for start in range(0, len(order), COPIED_AT_ONCE):
            yield None
            ordered[start : start + COPIED_AT_ONCE] = pixels[order[start : start + COPIED_AT_ONCE]]
        labels = frozen(labels[order].astype(np.uint8))
        return cls(frozen(ordered), labels, tuple(classes), n_train, n_validation, (*notes, *said))

    @classmethod
    def reading(cls, files: Sequence[NamedFile]) -> Slices[Self]:
        return (yield from cls.splitting(*(yield from read_files(files))))

    @classmethod
    def companions(cls, path: Path) -> list[Path]:
        return other_of_pair(path)

    def __len__(self) -> int:
        return len(self.pixels)

    @property
    def side(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def first_test(self) -> int:
        return self.n_train + self.n_validation

    @cached_property
    def one_hot(self) -> Array:
        """A row for each image, with 1 for its class and 0 for the others."""
        return frozen(np.eye(len(self.classes), dtype=np.float32)[self.labels])

    @property
    def nbytes(self) -> int:
        made = sum(array.nbytes for array in list(self.made.values()))
        return self.pixels.nbytes + made + 4 * len(self) * len(self.classes) + len(self._text)

    def summary(self) -> str:
        classes = f", in {len(self.classes)} classes" if self.classes[1:] else ""
        return (
            f"{len(self):,} images of {self.side} × {self.side}{classes}: {self.n_train:,} for "
            f"training, {self.n_validation:,} for validation and {len(self) - self.first_test:,} "
            "for the test."
        )

    def for_page(self) -> Self:
        """Return the same share of each part, so that no image changes sides."""
        most = min(PAGE_IMAGES, PAGE_PIXELS // self.side**2)
        if len(self) <= most:
            return self
        n_validation, n_test = (
            max(1, n * most // len(self)) for n in (self.n_validation, len(self) - self.first_test)
        )
        n_train = min(self.n_train, max(1, most - n_validation - n_test))
        rows = np.r_[
            :n_train, self.n_train + np.arange(n_validation), self.first_test + np.arange(n_test)
        ]
        note = (
            f"This is a sample of {len(rows):,} of the {len(self):,} images, as many as a page "
            "takes, with each class’s share kept. The command line takes them all."
        )
        pixels, labels = frozen(self.pixels[rows]), frozen(self.labels[rows])
        return type(self)(pixels, labels, self.classes, n_train, n_validation, (note, *self.notes))

    def to_bytes(self) -> bytes:
        head = json.dumps([self.classes, self.side, len(self), self.n_train, self.n_validation])
        return b"".join([head.encode(), b"\n", self.labels.data, self.pixels.data])

    @classmethod
    def from_bytes(cls, content: bytes, notes: tuple[str, ...]) -> Self:
        start = content.index(b"\n") + 1
        names, *counts = json.loads(content[:start])
        classes, (side, n, n_train, n_validation) = (
            short_texts(names, MAX_CLASSES, MAX_NAME),
            counts,
        )
        if not all(type(each) is int and each > 0 for each in counts):
            raise ValueError
        check_amount(n, side)
        labels, pixels = np.split(np.frombuffer(content, np.uint8, offset=start), [n])
        if n_train + n_validation >= n or labels.max() >= len(set(classes)):
            raise ValueError
        return cls(pixels.reshape(n, side, side), labels, classes, n_train, n_validation, notes)


def read_images(*paths: str | Path) -> ImageSet:
    """Return all the images in a CSV file, in IDX files, or in a zip with a folder for each class.

    The labels of an IDX file are found beside it by their name, unless they are named too.
    """
    return ImageSet.read(*map(Path, paths))
