"""Names for the parts of a network that can be selected and edited.

Layer 0 holds the inputs. As text, "2:0" is the first unit of layer 2, and "2:0:3" is the weight
into that unit from the fourth unit of layer 1.
"""

import re
from typing import NamedTuple

from geoapp.errors import InputError, quote


class Part(NamedTuple):
    layer: int
    unit: int
    source: int | None = None  # Only a weight has one.

    def __str__(self) -> str:
        return ":".join(str(number) for number in self if number is not None)

    def is_in(self, sizes: tuple[int, ...]) -> bool:
        layer, unit, source = self
        has_unit = layer < len(sizes) and unit < sizes[layer]
        return has_unit and (source is None or (layer > 0 and source < sizes[layer - 1]))


def read_part(value: object, sizes: tuple[int, ...]) -> Part:
    """The part that a tuple or its text names, if a network of these sizes has it."""
    text = str(Part(*value)) if isinstance(value, tuple) and len(value) in (2, 3) else str(value)
    if re.fullmatch(r"[0-9]{1,3}(:[0-9]{1,3}){1,2}", text):
        part = Part(*map(int, text.split(":")))
        if part.is_in(sizes):
            return part
    raise InputError(f"This network has no part {quote(text)}.")


def units(sizes: tuple[int, ...], layer: int) -> list[Part]:
    return [Part(layer, unit) for unit in range(sizes[layer])]


def all_units(sizes: tuple[int, ...]) -> list[Part]:
    return [part for layer in range(len(sizes)) for part in units(sizes, layer)]


def incoming(sizes: tuple[int, ...], part: Part) -> list[Part]:
    """A unit's row of weights."""
    n_sources = sizes[part.layer - 1] if part.layer else 0
    return [Part(part.layer, part.unit, source) for source in range(n_sources)]


def outgoing(sizes: tuple[int, ...], part: Part) -> list[Part]:
    """A unit's column of weights."""
    n_targets = sizes[part.layer + 1] if part.layer + 1 < len(sizes) else 0
    return [Part(part.layer + 1, unit, part.unit) for unit in range(n_targets)]


def all_weights(sizes: tuple[int, ...]) -> list[Part]:
    """In the order of the matrices' entries, layer by layer and row by row."""
    return [weight for unit in all_units(sizes) for weight in incoming(sizes, unit)]


def lit_by(part: Part | None, sizes: tuple[int, ...]) -> list[Part]:
    """What a selection lights up: a unit with its row and column, a weight with its two ends."""
    if part is None:
        return []
    if part.source is None:
        return [part, *incoming(sizes, part), *outgoing(sizes, part)]
    return [part, Part(part.layer, part.unit), Part(part.layer - 1, part.source)]
