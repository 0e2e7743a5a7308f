"""The symbols that a lesson's text uses, so that every picture and editor uses the same ones."""

from dataclasses import dataclass

from geoapp.lessons.parts import Part


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return f"({number})".translate(str.maketrans("()0123456789", "⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹"))


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """x₁, x₂, …"""
    return tuple(letter + subscript(k + 1) for k in range(count))


@dataclass(frozen=True)
class Notation:
    units: tuple[tuple[str, ...], ...]  # Layer by layer, from the inputs on.
    matrices: tuple[str, ...]
    biases: tuple[str, ...]  # Empty if the network has none.

    def name(self, part: Part) -> str:
        """h₃ for a unit, and x₂ → h₃ for a weight."""
        unit = self.units[part.layer][part.unit]
        if part.source is None:
            return unit
        return f"{self.units[part.layer - 1][part.source]} → {unit}"
