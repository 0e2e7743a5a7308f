"""What each hidden unit of a boolean function's network has learned, rounded to 0 or 1."""

from functools import lru_cache

import numpy as np

from geoapp.analysis.boolean_formulas import essence, short_expression
from geoapp.arrays import Array
from geoapp.data.expressions import TruthTable, all_rows
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson

DOUBT = 0.1  # An output this close to ½ is neither true nor false.
DOUBTFUL_SHARE = 0.1  # Of the rows. So with up to three inputs, one doubtful row is too many.
MAX_LENGTH = 40  # Characters: just enough for the NAND of eight inputs.


def unit_names(lesson: Lesson) -> list[tuple[Part, str | None]]:
    """Return each hidden unit with its name, or with None while it is too undecided for one."""
    variables, names = "".join(lesson.notation.inputs), []
    for layer, H in enumerate(lesson.network.forward(lesson.data.X).A[1:-1], start=1):
        undecided = (np.abs(H - 0.5) < DOUBT).mean(axis=0) > DOUBTFUL_SHARE
        digits = (H.T > 0.5).astype(np.uint8) + ord("0")
        for unit, outputs in enumerate(digits):
            table = TruthTable(variables, outputs.tobytes().decode())
            names.append((Part(layer, unit), None if undecided[unit] else name_of(table)))
    return names


@lru_cache(maxsize=4096)
def name_of(table: TruthTable) -> str:
    """Name a truth table by a short expression if one is found, or else by a description."""
    names, cube = essence(table)
    expression = short_expression(names, cube)
    if expression and len(expression) <= MAX_LENGTH:
        return expression
    return (
        _as_vote(names, cube) or f"true on {table.outputs.count('1')} of {len(table.outputs)} rows"
    )


def _as_vote(names: str, cube: Array) -> str | None:
    """Describe a function as a vote, such as "at least 3 of A, !B, C, D", or return None."""
    rows, is_true = all_rows(len(names)), cube.ravel()
    in_favour = rows[is_true].mean(axis=0) > 0.5
    votes = (rows == in_favour).sum(axis=1)
    needed = votes[is_true].min()
    if (is_true != (votes >= needed)).any():
        return None
    voters = (name if plain else f"!{name}" for name, plain in zip(names, in_favour, strict=True))
    return f"at least {needed} of {', '.join(voters)}"
