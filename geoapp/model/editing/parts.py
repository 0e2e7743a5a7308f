"""Names for the parts of a network that can be selected and edited.

Layer 0 holds the inputs. As text, "2:0" is the first unit of layer 2, and "2:0:3" is the weight
into that unit from the fourth unit of layer 1. In a layer that is not dense, a weight also has
the name of its array: "2:0:gain" in a vector, or "2:0:3:W" in a matrix.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geoapp.errors import InputError, quote
from geoapp.nn.network import Architecture

TEXT = re.compile(r"(\d{1,3}):(\d{1,7})(?::(\d{1,7}))?(?::([A-Za-z]\w*))?", re.ASCII)


class Part(NamedTuple):
    layer: int
    unit: int  # Or the row of the named array.
    source: int | None = None  # Only an entry of a matrix has one: its column.
    name: str = ""

    def __str__(self) -> str:
        return ":".join(str(field) for field in self if field not in (None, ""))

    @property
    def is_unit(self) -> bool:
        return self.source is None and not self.name

    @property
    def array(self) -> str:
        """The name of the array that holds this part's number. A unit stands for its bias."""
        return self.name or ("b" if self.source is None else "W")

    @property
    def entry(self) -> tuple[int, ...]:
        """The index of this part's number in its array."""
        return (self.unit,) if self.source is None else (self.unit, self.source)

    def is_in(self, architecture: Architecture) -> bool:
        sizes = architecture.sizes
        if self.is_unit:
            return self.layer < len(sizes) and self.unit < sizes[self.layer]
        return self.has_number_in(architecture)

    def has_number_in(self, architecture: Architecture) -> bool:
        """Return whether this part is a weight or a bias of such a network."""
        k = self.layer - 1
        if not 0 <= k < len(architecture.weighted) or architecture.is_dense(k) == bool(self.name):
            return False
        shape = architecture.weighted[k].shapes.get(self.array, ())
        return len(shape) == len(self.entry) and all(map(int.__lt__, self.entry, shape))

    def place_in(self, architecture: Architecture) -> int:
        """Return where this part's number lies in θ."""
        if not self.has_number_in(architecture):
            raise InputError(f"The part {self} of this network has no weight of its own.")
        return architecture.place(self.layer - 1, self.array, self.entry)


def array_part(layer: int, name: str, entry: Sequence[int]) -> Part:
    """Return an entry of a named array, in a layer that is not dense."""
    return Part(layer, entry[0], entry[1] if entry[1:] else None, name)


def parse_part(value: object) -> Part:
    """Return the part that a tuple or its text names, whichever network it may belong to."""
    is_tuple = isinstance(value, tuple) and 2 <= len(value) <= 4
    text = str(Part(*value) if is_tuple else value)  # type: ignore[misc]
    if not (found := TEXT.fullmatch(text)):
        raise InputError(f"This network has no part {quote(text)}.")
    layer, unit, source, name = found.groups()
    return Part(int(layer), int(unit), int(source) if source else None, name or "")


def read_part(value: object, architecture: Architecture) -> Part:
    """Return the part of this network that a tuple or its text names."""
    if not (part := parse_part(value)).is_in(architecture):
        raise InputError(f"This network has no part {quote(part)}.")
    return part


def units(sizes: tuple[int, ...], layer: int) -> list[Part]:
    return [Part(layer, unit) for unit in range(sizes[layer])]


def all_units(sizes: tuple[int, ...]) -> list[Part]:
    return [part for layer in range(len(sizes)) for part in units(sizes, layer)]


def incoming(sizes: tuple[int, ...], part: Part) -> list[Part]:
    """Return the weights into a unit, which are its row of the matrix."""
    n_sources = sizes[part.layer - 1] if part.layer else 0
    return [Part(part.layer, part.unit, source) for source in range(n_sources)]


def outgoing(sizes: tuple[int, ...], part: Part) -> list[Part]:
    """Return the weights out of a unit, which are its column of the next matrix."""
    n_targets = sizes[part.layer + 1] if part.layer + 1 < len(sizes) else 0
    return [Part(part.layer + 1, unit, part.unit) for unit in range(n_targets)]


def all_weights(sizes: tuple[int, ...]) -> list[Part]:
    """Return every weight, layer by layer and row by row."""
    return [weight for unit in all_units(sizes) for weight in incoming(sizes, unit)]


def lit_by(part: Part | None, sizes: tuple[int, ...]) -> list[Part]:
    """Return what a selection lights up: a unit and its weights, or a weight and its two ends."""
    if part is None:
        return []
    if part.name:
        return [part]  # However many places use this weight, each is drawn under this one name.
    if part.source is None:
        return [part, *incoming(sizes, part), *outgoing(sizes, part)]
    return [part, Part(part.layer, part.unit), Part(part.layer - 1, part.source)]
