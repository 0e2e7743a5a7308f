"""The bias as one more weight, whose input is always 1.

Then Wa + b is the single product [W b]·[a; 1], and δ·[a; 1]ᵀ holds the gradients by both W and b.
That saves a small dense layer three of its eight calls.
"""

from collections.abc import Hashable
from operator import setitem
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.tape.recording import SMALL, Call, Recording, memory_of, owner_of

product = np.ndarray.dot  # It takes half the time of `matmul` to call, but knows no stacks.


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
        if not (last and last.function is product and last.result is summand and z.ndim == 2):
            return False
        W, a, _ = last.arguments
        fits = np.shape(b) == (len(W), 1) and summand.ndim == 2 and W.dtype == a.dtype == b.dtype
        is_small = max(W.size, a.size) <= SMALL and z.flags.c_contiguous
        if not (fits and is_small) or self.writes[memory_of(W)] or self.writes[memory_of(b)]:
            return False
        both = self._matrix("weights", len(W), a)
        for part, place in (W, both[:, :-1]), (b, both[:, -1:]):
            self.first.append(Call(setitem, (place, ..., part), place))
        self.inputs.add(memory_of(a))
        self.note(z, product, both, self._with_ones(a), z)
        return True

    def gradient(self, delta: Array, rows: Array) -> Array | None:
        """Note δ·[a; 1]ᵀ and return its part δaᵀ, if `rows` is the aᵀ of such a product."""
        is_input = memory_of(rows) in self.inputs and delta.ndim == rows.ndim == 2
        if not is_input or delta.dtype != rows.dtype or len(delta) * rows.shape[1] > SMALL:
            return None
        both = self._matrix("gradients", len(delta), rows.T)
        self.note(both, product, delta, self._with_ones(rows.T).T, both)
        self._gradient = self.calls[-1]
        return both[:, :-1]

    def row_sums(self, delta: Array) -> Array | None:
        """Return the sums of δ's rows, if the last call was a gradient that holds them."""
        last = self._gradient
        is_known = last and last is self.calls[-1] and last.arguments[0] is delta
        return last.result[:, -1] if last and is_known else None

    def _with_ones(self, a: Array) -> Array:
        if not (self.is_small_result(a) and a.flags.c_contiguous):
            key = (a.ctypes.data, a.shape, a.strides, self.writes[memory_of(a)])
            if key not in self._copies:
                self._copies[key] = self.keep(a.copy())
                self.note(self._copies[key], setitem, self._copies[key], ..., a)
            a = self._copies[key]
        return owner_of(a)[: a.size + a.shape[1]].reshape(len(a) + 1, -1)

    def _matrix(self, purpose: str, n_rows: int, a: Array) -> Array:
        """Return room for a [W b]. Those of one purpose adjoin, so one call can copy them all."""
        size, unused = n_rows * (len(a) + 1), self._unused.get((purpose, a.dtype), a[:0])
        if unused.size < size:
            unused = np.zeros(size + SMALL, a.dtype)
        self._unused[purpose, a.dtype] = unused[size:]
        return unused[:size].reshape(n_rows, -1)
