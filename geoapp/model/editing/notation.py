"""The symbols that a lesson's text uses, so that every picture and editor uses the same ones."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

from geoapp.model.editing.parts import Part, all_units, array_part, incoming
from geoapp.nn.network import Architecture

TYPED = str.maketrans({"(": "", ")": ".", "→": "-", " ": ""})
Value = TypeVar("Value")


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return f"({number})".translate(str.maketrans("()0123456789", "⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹"))


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """Return `count` numbered names, such as x₁, x₂, …"""
    return tuple(letter + subscript(k + 1) for k in range(count))


def hidden_names(hidden: tuple[int, ...]) -> list[tuple[str, ...]]:
    """Return the hidden units' names, h₁, h₂, …, with the layer as a superscript if several."""
    deep = len(hidden) > 1
    return [numbered("h" + superscript(k + 1) * deep, n) for k, n in enumerate(hidden)]


@dataclass(frozen=True)
class Notation:
    units: tuple[tuple[str, ...], ...]  # Layer by layer, from the inputs on.
    matrices: tuple[str, ...]
    biases: tuple[str, ...]  # Empty if the network has none.
    coordinates: tuple[str, ...] = ()  # The probe's, if the inputs are only made from them.
    # For each layer that is not dense: its number, and the name and shape of each of its arrays.
    arrays: tuple[tuple[int, str, tuple[int, ...]], ...] = ()
    # The names of the rows or columns of such arrays, by (layer, axis), if they are not numbered.
    headings: tuple[tuple[tuple[int, int], tuple[str, ...]], ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.coordinates or self.units[0]

    def name(self, part: Part) -> str:
        """Return h₃ for a unit, x₂ → h₃ for a dense layer's weight, and gain₂[3] for another's."""
        if part.name:
            entry = ", ".join(str(index + 1) for index in part.entry)
            return f"{self.array_name(part.layer, part.name)}[{entry}]"
        unit = self.units[part.layer][part.unit]
        if part.source is None:
            return unit
        return f"{self.units[part.layer - 1][part.source]} → {unit}"

    def array_name(self, layer: int, name: str) -> str:
        """Return the symbol of a layer's named array, or with no name, of a dense layer's W."""
        return name + subscript(layer) if name else self.matrices[layer - 1]

    def heading(self, layer: int, axis: int, index: int) -> str:
        """Return the label of a row (axis 0) or a column (axis 1) in a layer's named arrays."""
        names = dict(self.headings).get((layer, axis))
        return names[index] if names else str(index + 1)

    def typed(self, part: Part) -> str:
        """Return a part's name as a keyboard types it: h3, x2-h3, gain2[3], and h2.1 for h⁽²⁾₁."""
        return normalize("NFKC", self.name(part)).translate(TYPED)

    @cached_property
    def units_by_name(self) -> dict[str, Part]:
        return {self.typed(part): part for part in all_units(tuple(map(len, self.units)))}

    @cached_property
    def parts(self) -> "PartNames[Part]":
        """Each unit and weight, by its typed name."""
        return PartNames(self, Phrase("{}", lambda part: True))

    def find(self, typed: str) -> Part | None:
        """Return the part that has this typed name, without listing a large network's weights."""
        units = self.units_by_name
        if typed in units:
            return units[typed]
        for dash in (k for k, letter in enumerate(typed) if letter == "-"):
            source, unit = units.get(typed[:dash]), units.get(typed[dash + 1 :])
            if source and unit and source.layer + 1 == unit.layer and self.is_dense(unit.layer):
                return Part(unit.layer, unit.unit, source.unit)
        entry = [int(digits) - 1 for digits in re.findall(r"(?<=[\[,])[1-9][0-9]{0,6}", typed)]
        for k, name, shape in self.arrays:
            if len(entry) == len(shape) and all(map(int.__lt__, entry, shape)):
                found = array_part(k, name, entry)
                if self.typed(found) == typed:
                    return found
        return None

    def is_dense(self, layer: int) -> bool:
        return layer > 0 and all(k != layer for k, _, _ in self.arrays)

    def has_bias(self, part: Part) -> bool:
        return part.is_unit and bool(self.biases) and self.is_dense(part.layer)

    def all_parts(self) -> Iterator[Part]:
        sizes, units = tuple(map(len, self.units)), self.units_by_name.values()
        yield from units
        for unit in units:
            yield from incoming(sizes, unit) if self.is_dense(unit.layer) else ()
        for k, name, shape in self.arrays:
            yield from (array_part(k, name, entry) for entry in product(*map(range, shape)))


class Phrase(NamedTuple):
    """A pattern such as "sum {}", a test of which parts fit it, and its meaning for a part."""

    pattern: str
    suits: Callable[[Part], bool]
    meaning: Callable[[Part], Any] = lambda part: part


class PartNames(Mapping[str, Value]):
    """A mapping from phrases with a part's typed name, each worked out when it is looked up.

    The `others` are phrases that name no part.
    """

    def __init__(
        self, notation: Notation, *phrases: Phrase, others: Mapping[str, Any] = {}
    ) -> None:
        self.notation, self.phrases, self.others = notation, phrases, others

    def __getitem__(self, text: str) -> Value:
        for pattern, suits, meaning in self.phrases:
            before, _, after = pattern.partition("{}")
            part = self.notation.find(text.removeprefix(before).removesuffix(after))
            if part and suits(part) and pattern.format(self.notation.typed(part)) == text:
                return meaning(part)
        return self.others[text]

    def __iter__(self) -> Iterator[str]:
        yield from self.others
        for part in self.notation.all_parts():
            name = self.notation.typed(part)
            yield from (each.pattern.format(name) for each in self.phrases if each.suits(part))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def usual_notation(architecture: Architecture) -> Notation:
    """Return the names in which x goes in, h is hidden, and y comes out."""
    n_in, *hidden, n_out = architecture.sizes
    units = (numbered("x", n_in), *hidden_names(tuple(hidden)), numbered("y", n_out))
    layers = list(enumerate(architecture.weighted, start=1))
    matrices = tuple(next(iter(layer.shapes)) + subscript(k) for k, layer in layers)
    arrays = tuple(
        (k, name, shape)
        for k, layer in layers
        for name, shape in layer.shapes.items()
        if not architecture.is_dense(k - 1)
    )
    biases = numbered("b", len(layers)) if architecture.biased else ()
    return Notation(units, matrices, biases, arrays=arrays)
