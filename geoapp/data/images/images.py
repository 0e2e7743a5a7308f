"""A set of labelled square grey images, split for training, validation and test."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.randomness import uniform

MAX_IMAGES = 120_000
HELD_BACK = 0.1  # The share of each class for validation, and the same again for the test.


@dataclass(frozen=True, eq=False)
class Images:
    """Images in a fixed order: those for training, those for validation, and those for the test.

    The classes take turns within each part, so its first few images are a fair sample of it.
    """

    pixels: Array  # (n, side, side) of uint8, top row first. 0 is paper, and 255 is ink.
    labels: Array  # (n,) of uint8: indices into `classes`.
    classes: tuple[str, ...]
    n_train: int
    n_validation: int
    notes: tuple[str, ...] = ()  # What the reader assumed, changed or left out.
    # What has been made of the pixels, for as long as any lesson uses it.
    made: WeakValueDictionary[Hashable, Array] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )

    @classmethod
    def split(
        cls,
        pixels: Array,
        labels: Array,
        classes: Sequence[str],
        notes: Sequence[str] = (),
        is_test: Array | None = None,
    ) -> "Images":
        """Return these images with a tenth of each class for validation, and one for the test.

        If `is_test` marks any images, then those are the test.
        """
        place = places_in_class(labels)
        if is_test is None or not is_test.any():
            is_test = place >= 1 - HELD_BACK
            part = np.where(is_test, 2, place >= 1 - 2 * HELD_BACK)
        else:
            place = places_in_class(2 * labels.astype(int) + is_test)
            part = np.where(is_test, 2, place >= 1 - HELD_BACK)
        order = np.lexsort((labels, place, part))
        pixels, labels = frozen(pixels[order]), frozen(labels[order].astype(np.uint8))
        n_train, n_validation = np.bincount(part, minlength=2)[:2].tolist()
        return cls(pixels, labels, tuple(classes), n_train, n_validation, tuple(notes))

    def __len__(self) -> int:
        return len(self.pixels)

    @property
    def side(self) -> int:
        return int(self.pixels.shape[1])

    @cached_property
    def one_hot(self) -> Array:
        """A row for each image, with 1 for its class and 0 for the others."""
        return frozen(np.eye(len(self.classes), dtype=np.float32)[self.labels])

    @property
    def nbytes(self) -> int:
        """The bytes of the pixels, and of the float32 inputs and targets that are made of them."""
        return 5 * self.pixels.size + 4 * len(self) * len(self.classes)


def places_in_class(labels: Array) -> Array:
    """Return each item's place from 0 to 1 in a fixed shuffle of its class, evenly spaced."""
    order = np.lexsort((uniform(0, "images", len(labels)), labels))
    counts = np.bincount(labels)
    ranks = np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels[order]]
    places = np.empty(len(labels))
    places[order] = (ranks + 0.5) / counts[labels[order]]
    return places
