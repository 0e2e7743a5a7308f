"""The bias as one more weight, whose input is always 1.

Then Wa + b is the single product [W b]·[a; 1], and δ·[a; 1]ᵀ holds the gradients by both W and b.
That saves a small dense layer three of its eight calls. A stack of networks does the same, so that
each of them is rounded exactly as it would be alone.
"""

import math
from collections.abc import Hashable
from operator import setitem
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.tape.recording import PRODUCTS, SMALL, Call, Recording, memory_of, owner_of


class BiasRecording(Recording):
    """A recording in which small products take their bias along."""

    def __init__(self) -> None:
        super().__init__()
        self.first: list[Call] = []  # These fill each [W b], before the step's other calls.
        self.inputs: set[int] = set()  # The memory of each a that has been given its ones.
        self._gradient: Call | None = None
        self._copies: dict[Hashable, Array] = {}  # Of each a that has no room for ones.
        self._unused: dict[tuple[str, np.dtype], Array] = {}

    def adds_bias(self, summands: list[Any], z: Array) -> bool:
        """Note the sum z as one product if its summands are Wa and b, and return whether so."""
        (summand, b), last = summands, self.calls[-1] if self.calls else None
        if not (last and last.function in PRODUCTS and last.result is summand):
            return False
        W, a, _ = last.arguments
        if not (_are_small(W, a) and np.shape(b) == (*W.shape[:-1], 1) and b.dtype == a.dtype):
            return False
        if self.writes[memory_of(W)] or self.writes[memory_of(b)]:
            return False
        both = self._matrix("weights", W.shape[:-1], a)
        for part, place in (W, both[..., :-1]), (b, both[..., -1:]):
            self.first.append(Call(setitem, (place, ..., part), place))
        self.inputs.add(memory_of(a))
        self.note_product(both, self._with_ones(a), z)
        return True

    def gradient(self, delta: Array, rows: Array) -> Array | None:
        """Note δ·[a; 1]ᵀ and return its part δaᵀ, if `rows` is the aᵀ of such a product."""
        if not (memory_of(rows) in self.inputs and _are_small(delta, rows)):
            return None
        both = self._matrix("gradients", delta.shape[:-1], rows.mT)
        self.note_product(delta, self._with_ones(rows.mT).mT, both)
        self._gradient = self.calls[-1]
        return both[..., :-1]

    def row_sums(self, delta: Array) -> Array | None:
        """Return the sums of δ's rows, if the last call was a gradient that holds them."""
        last = self._gradient
        is_known = last and last is self.calls[-1] and last.arguments[0] is delta
        return last.result[..., -1] if last and is_known else None

    def _with_ones(self, a: Array) -> Array:
        shape = (*a.shape[:-2], a.shape[-2] + 1, a.shape[-1])
        is_whole = a.ndim == 2 and a.flags.c_contiguous and self.is_small_result(a)
        if is_whole and owner_of(a).size >= math.prod(shape):  # A reshaped one may lack the room.
            return owner_of(a)[: math.prod(shape)].reshape(shape)
        key = (a.ctypes.data, a.shape, a.strides, self.writes[memory_of(a)])
        if key not in self._copies:
            self._copies[key] = np.ones(shape, a.dtype)
            place = self._copies[key][..., :-1, :]
            self.note(place, setitem, place, ..., a)
        return self._copies[key]

    def _matrix(self, purpose: str, rows: tuple[int, ...], a: Array) -> Array:
        """Return room for a [W b]. Those of one purpose adjoin, so one call can copy them all."""
        size = math.prod(rows) * (a.shape[-2] + 1)
        unused = self._unused.get((purpose, a.dtype))
        if unused is None or unused.size < size:
            unused = np.zeros(size + SMALL, a.dtype)
        self._unused[purpose, a.dtype] = unused[size:]
        return unused[:size].reshape(*rows, -1)


def _are_small(left: Array, right: Array) -> bool:
    """Return whether these are small matrices of one type, or a stack of such on the left."""
    are_matrices = left.ndim >= 2 <= right.ndim and right.shape[:-2] in ((), left.shape[:-2])
    sizes = (math.prod(each.shape[-2:]) for each in (left, right))
    return are_matrices and left.dtype == right.dtype and max(sizes) <= SMALL
