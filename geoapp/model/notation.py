"""The symbols that a lesson's text uses, so that every picture and editor uses the same ones."""

from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from geoapp.model.parts import Part, all_units, all_weights
from geoapp.nn.network import Architecture


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return f"({number})".translate(str.maketrans("()0123456789", "⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹"))


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """x₁, x₂, …"""
    return tuple(letter + subscript(k + 1) for k in range(count))


def hidden_names(hidden: tuple[int, ...]) -> list[tuple[str, ...]]:
    """h₁, h₂, … with the layer as a superscript when there are several."""
    deep = len(hidden) > 1
    return [numbered("h" + superscript(k + 1) * deep, n) for k, n in enumerate(hidden)]


@dataclass(frozen=True)
class Notation:
    units: tuple[tuple[str, ...], ...]  # Layer by layer, from the inputs on.
    matrices: tuple[str, ...]
    biases: tuple[str, ...]  # Empty if the network has none.
    coordinates: tuple[str, ...] = ()  # The probe's, if the inputs are only made from them.

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.coordinates or self.units[0]

    def name(self, part: Part) -> str:
        """h₃ for a unit, and x₂ → h₃ for a weight."""
        unit = self.units[part.layer][part.unit]
        if part.source is None:
            return unit
        return f"{self.units[part.layer - 1][part.source]} → {unit}"

    @cached_property
    def parts(self) -> dict[str, Part]:
        """By the names that a keyboard can type: h3, x2-h3, and h2.1 for h⁽²⁾₁."""
        sizes = tuple(map(len, self.units))
        typed = str.maketrans({"(": "", ")": ".", "→": "-", " ": ""})
        return {
            normalize("NFKC", self.name(part)).translate(typed): part
            for part in (*all_units(sizes), *all_weights(sizes))
        }


def usual_notation(architecture: Architecture) -> Notation:
    """x goes in, h is hidden, and y comes out."""
    n_in, *hidden, n_out = architecture.sizes
    units = (numbered("x", n_in), *hidden_names(tuple(hidden)), numbered("y", n_out))
    biases = numbered("b", len(hidden) + 1) if architecture.biased else ()
    return Notation(units, numbered("W", len(hidden) + 1), biases)
