"""Finding a short boolean expression for a truth table.

A function of n variables is held as a cube of shape (2, …, 2), with an axis for each variable.
"""

import operator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, all_rows
from geoapp.data.tokens import FIRST_LETTERS

# The search's reach. One more of either would make it several times slower.
MAX_VARIABLES = 4
MAX_LETTERS = 5

OPERATORS = {"&&": operator.and_, "||": operator.or_, "^": operator.xor}


class Formula(NamedTuple):
    text: str
    outermost: str = ""  # The operator that is applied last.

    def join(self, symbol: str, other: "Formula") -> "Formula":
        sides = (f.text if f.outermost in ("", symbol) else f"({f.text})" for f in (self, other))
        return Formula(f" {symbol} ".join(sides), symbol)


def essence(table: TruthTable) -> tuple[str, Array]:
    """Return the variables that affect a table's output, and the cube over those alone."""
    cube = np.frombuffer(table.outputs.encode(), np.uint8) == ord("1")
    return _without_idle(table.variables, cube.reshape((2,) * len(table.variables)))


def short_expression(names: str, cube: Array) -> str | None:
    """Return a short expression for what `essence` returns, or None if none is found.

    Of `!A || !B` and `!(A && B)`, it takes the one with fewer signs.
    """
    if not names:
        return "true" if cube else "false"
    plain = _formula(names, cube)
    if plain is None or not plain.outermost or "!" not in plain.text:
        return plain.text if plain else None
    opposite = _formula(names, ~cube)
    if opposite and (
        "!" not in opposite.text or opposite.text.count("!") + 1 < plain.text.count("!")
    ):
        return f"!({opposite.text})"
    return plain.text


def _without_idle(names: str, cube: Array) -> tuple[str, Array]:
    matters = [(cube.take(0, axis) != cube.take(1, axis)).any() for axis in range(cube.ndim)]
    kept = "".join(name for name, keep in zip(names, matters, strict=True) if keep)
    return kept, cube[tuple(slice(None) if keep else 0 for keep in matters)]


def _formula(names: str, cube: Array) -> Formula | None:
    """Peel off the variables that need writing only once, and look up what remains."""
    if len(names) == 1:
        return Formula(names if cube[1] else f"!{names}")
    for axis, name in enumerate(names):
        if peeled := _peel(name, cube.take(0, axis), cube.take(1, axis)):
            letter, symbol, rest = peeled
            inner = _formula(names.replace(name, ""), rest)
            return Formula(letter).join(symbol, inner) if inner else None
    found = _shortest(len(names)).get(_bits(cube)) if len(names) <= MAX_VARIABLES else None
    renamed = str.maketrans(FIRST_LETTERS[: len(names)], names)
    return found._replace(text=found.text.translate(renamed)) if found else None


def _peel(name: str, if_false: Array, if_true: Array) -> tuple[str, str, Array] | None:
    """Return (letter, operator, g) if the function is that letter joined to a g of the others."""
    for letter, unless, given in ((name, if_false, if_true), (f"!{name}", if_true, if_false)):
        if not unless.any():
            return letter, "&&", given
        if given.all():
            return letter, "||", unless
    return (name, "^", if_false) if (if_false != if_true).all() else None


def _bits(values: Array) -> int:
    return int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")


@cache
def _shortest(n: int) -> dict[int, Formula]:
    """Map each function of n variables that a few letters can write to its shortest formula."""
    columns = dict(zip(FIRST_LETTERS, all_rows(n).T, strict=False))
    found = {_bits(column): Formula(name) for name, column in columns.items()}
    found |= {_bits(1 - column): Formula(f"!{name}") for name, column in columns.items()}
    by_length = {1: list(found)}
    for length in range(2, MAX_LETTERS + 1):
        n_shorter = len(found)
        for (symbol, apply), left in product(OPERATORS.items(), range(1, length // 2 + 1)):
            for f, g in product(by_length[left], by_length[length - left]):
                if (joined := apply(f, g)) not in found:
                    found[joined] = found[f].join(symbol, found[g])
        by_length[length] = list(found)[n_shorter:]
    return found
