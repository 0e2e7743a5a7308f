"""Phrases for the descriptions of pictures, which screen readers speak, and for their labels."""

import re
from collections.abc import Iterable

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.model.lesson import Lesson

MOST_LISTED = 8  # Nobody can keep a longer list in their head.
# A number with decimals. The "2.1" of a name such as h2.1 is not one.
MEASUREMENT = re.compile(r"−?(?<![\w.])\d[\d,]*\.\d+(?:e[-+]\d+|%)?")


def number(value: float) -> str:
    """Return the number with two decimals, and a minus sign that is not read as a dash."""
    if np.isnan(value):  # An exercise hides it.
        return "withheld"
    return "−" * bool(value <= -0.005) + format(abs(value), ",.2f" if abs(value) < 1e6 else ".1e")


def point(values: Array) -> str:
    """Return coordinates as (1.00, 2.00), or a single one as a plain number."""
    if len(values) > MOST_LISTED:
        return f"({', '.join(map(number, values[:3]))} and {len(values) - 3} more)"
    return number(values[0]) if len(values) == 1 else f"({', '.join(map(number, values))})"


def listed(phrases: Iterable[object]) -> str:
    """Return "a, b and c". A long list ends by counting what it leaves out."""
    texts = [str(each) for each in phrases]
    if len(texts) > MOST_LISTED + 1:
        texts[MOST_LISTED:] = [f"{len(texts) - MOST_LISTED} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def region(grid: Grid, inside: Array) -> str:
    """Say how much of a plane a region takes, and where. `inside` is true at its grid points."""
    if inside.all() or not inside.any():
        return f"on {'all' if inside.any() else 'none'} of the plane"
    share, centre = np.clip(inside.mean(), 0.01, 0.99), grid.points[inside.ravel()].mean(axis=0)
    return f"on {share:.0%} of the plane, with its centre of area at {point(centre)}"


def at_probe(lesson: Lesson) -> str:
    """Say what the network makes of the input that the diagram follows."""
    return f"The input {point(lesson.probe)} gives the output {point(lesson.trace().A[-1][0])}."


def without_measurements(description: str) -> str:
    """Return the description with its measurements withheld.

    The words and the counts stay, since a sighted student can also take those from the picture.
    """
    return MEASUREMENT.sub("withheld", description)
