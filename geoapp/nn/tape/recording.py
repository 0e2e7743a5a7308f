"""The list of a step's numpy calls, and the arrays that they write into."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array

MOST_BYTES = 24_000_000  # A larger step spends its time in arithmetic, and gains nothing.
SMALL = 4096  # Up to this size, an array's arithmetic costs less than the call that does it.
PRODUCTS = np.matmul, np.ndarray.dot  # The second takes half the time to call, but knows no stacks.


class UnrecordableError(Exception):
    """The step is too large to record, or what it does depends on the numbers in its arrays."""


class Call(NamedTuple):
    function: Callable[..., object]
    arguments: tuple[Any, ...]
    result: Array  # The one of the arguments that is written to.


class Recording:
    """The calls of one step, in order."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.writes = Counter[int]()  # How many of them write to each memory.
        self.small: dict[int, Array] = {}  # The small matrices among the results, by their memory.
        self.large: dict[int, Array] = {}  # The large results, likewise.
        self.nbytes = 0

    def note(self, result: Array, function: Callable[..., object], *arguments: Any) -> None:
        self.calls.append(Call(function, arguments, result))
        self.writes[memory_of(result)] += 1

    def note_product(self, left: Array, right: Array, result: Array) -> None:
        is_plain = max(left.ndim, right.ndim) <= 2 and result.flags.c_contiguous
        self.note(result, PRODUCTS[is_plain], left, right, result)

    def keep(self, result: Any) -> Array:
        """Return a new result as an array, which every later step writes into again.

        A small matrix is followed in memory by a row of ones, for which biases.py has a use.
        """
        kept = np.asarray(result)
        self.nbytes += kept.nbytes
        if self.nbytes > MOST_BYTES:
            raise UnrecordableError
        if kept.ndim == 2 and kept.size <= SMALL:
            memory = np.ones(kept.size + max(kept.shape), kept.dtype)
            kept = np.ndarray(kept.shape, kept.dtype, memory, order="F" if kept.flags.fnc else "C")
            kept[...] = result
            self.small[memory_of(kept)] = kept
        elif kept.size > SMALL:
            self.large[memory_of(kept)] = kept
        return kept

    def is_small_result(self, array: Array) -> bool:
        """Return whether this is the whole of a small matrix that the step has computed."""
        whole = self.small.get(memory_of(array))
        return whole is not None and whole.size == array.size and array.flags.forc


def arrays_in(value: Any) -> list[Array]:
    if isinstance(value, tuple | list):
        return [array for each in value for array in arrays_in(each)]
    return [value] if isinstance(value, np.ndarray) else []


def owner_of(array: Any) -> Any:
    """Return the array whose memory this one is a view of, or else the array itself."""
    return array.base if isinstance(array.base, np.ndarray) else array


def memory_of(array: Any) -> int:
    return id(owner_of(array))


def offset_of(array: Array) -> int:
    """Return how many bytes into its memory an array begins."""
    return array.ctypes.data - owner_of(array).ctypes.data
