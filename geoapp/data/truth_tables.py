"""A boolean function as its truth table, which the verdicts and the names of units work on."""

from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data

FIRST_LETTERS = "ABCDEFGH"


def all_rows(n: int) -> Array:
    """Return the 2ⁿ rows of n inputs in counting order, the first input most significant."""
    return (np.arange(2**n)[:, None] >> np.arange(n)[::-1]) & 1


@dataclass(frozen=True)
class TruthTable:
    variables: str  # Those that occur, in alphabetical order.
    outputs: str  # "0110": one digit a row.

    def data(self) -> Data:
        targets = np.array([[float(digit)] for digit in self.outputs])
        return Data(all_rows(len(self.variables)).astype(float), targets)
