"""The split of images for training, validation and test, which is fair to each class."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.nn.randomness import uniform

HELD_BACK = 0.1  # The share of each class for validation, and the same again for the test.
PART_NAMES = {2: "test", 1: "validation"}


def arrange(labels: Array, given: Array | None) -> tuple[Array, int, int, list[str]]:
    """Return the images' order, the sizes of the first two parts, and notes on the split.

    `given` has each image's part: 0 is training, 1 validation and 2 the test. If no image is for
    validation, or none for the test, that part gets a tenth of each class's training images.
    """
    labels = labels.astype(int)
    given = np.zeros_like(labels) if given is None or given.all() else given
    missing = [part for part in PART_NAMES if part not in given]
    if (given == 0).sum() <= len(missing):
        raise InputError("It has too few images: training, validation and test need one each.")
    can_spare = np.bincount(labels[given == 0]).max() > len(missing)  # If not, classes are pooled.
    groups = 3 * labels * can_spare + given  # One number for each pair of a class and a part.
    ranks, sizes = _ranks(groups)
    spared = np.where((given == 0) & (sizes > len(missing)), np.rint(HELD_BACK * sizes).clip(1), 0)
    parts = given.copy()
    for k, part in reversed(list(enumerate(missing, 1))):
        parts[ranks >= sizes - k * spared] = part
    # Within a part, the classes take turns, in proportion to their sizes.
    order = np.lexsort((labels, (ranks + 0.5) / sizes, parts))
    notes = [
        f"The {name} images are those that the files' names or folders call so."
        for part, name in PART_NAMES.items()
        if part not in missing
    ]
    return order, int((parts == 0).sum()), int((parts == 1).sum()), notes


def _ranks(groups: Array) -> tuple[Array, Array]:
    """Return each item's place in a fixed shuffle of its group, and the size of that group."""
    order = np.lexsort((uniform(0, "images", len(groups)), groups))
    counts, ranks = np.bincount(groups), np.empty_like(groups)
    ranks[order] = np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups[order]]
    return ranks, counts[groups]
