"""Stand-ins for arrays, which note each numpy call that is made on them."""

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from geoapp.arrays import Array

MOST_BYTES = 24_000_000  # A larger step spends its time in arithmetic, and gains nothing.
SMALL = 4096  # Up to this size, it is faster to spread an array out than to let numpy broadcast it.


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
        self.blanks: set[int] = set()  # The arrays that were made empty, to be filled in pieces.
        self.nbytes = 0

    def note(self, result: Array, function: Callable[..., object], *arguments: Any) -> None:
        self.calls.append(Call(function, arguments, result))

    def keep(self, result: Any) -> Array:
        """Return a new result as an array, which every later step writes into again."""
        self.nbytes += result.nbytes
        if self.nbytes > MOST_BYTES:
            raise UnrecordableError
        return np.asarray(result)


class StandIn(NDArrayOperatorsMixin):
    """A stand-in that behaves as its array does, and notes whatever is computed from it."""

    def __init__(self, array: Array, recording: Recording) -> None:
        self._array, self._recording = array, recording

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *given: Any, **options: Any) -> Any:
        target, recording = options.pop("out", [None])[0], self._recording
        if method != "__call__" or options or not isinstance(target, StandIn | None):
            raise UnrecordableError
        operands = _plain(given)
        result = recording.keep(ufunc(*operands)) if target is None else target._array
        function: Callable[..., object] = ufunc
        if ufunc is not np.matmul:
            kind = np.result_type(*operands)
            operands = [self._spread(operand, kind, result) for operand in operands]
        elif result.ndim <= 2 and all(a.ndim <= 2 for a in operands) and result.flags.c_contiguous:
            function = np.ndarray.dot  # It takes half the time to call, but knows no stacks.
        if ufunc in (np.maximum, np.minimum):
            function = partial(_with_out, ufunc)
        recording.note(result, function, *operands, result)
        return StandIn(result, recording)

    def _spread(self, operand: Any, kind: np.dtype, result: Array) -> Array:
        """Return an operand in the form that numpy handles soonest."""
        if not isinstance(operand, np.ndarray):
            return np.array(operand, kind)
        if operand.shape in ((), result.shape) or result.size > SMALL:
            return operand
        spread = np.empty_like(result, operand.dtype)
        self._recording.note(spread, setitem, spread, ..., operand)
        return spread

    def sum(self, axis: Any = None, keepdims: bool = False) -> Any:
        """Return the sum, as a product with ones where it can, which is faster on a short axis."""
        if axis not in (-1, -2) or self._array.ndim < 2 or self._array.dtype.kind != "f":
            return self._call(np.ndarray.sum, self, axis=axis, keepdims=keepdims)
        ones = np.ones(self._array.shape[axis], self._array.dtype)
        total: Any = self @ ones if axis == -1 else ones @ self
        return np.expand_dims(total, axis) if keepdims else total

    def __setitem__(self, where: Any, value: Any) -> None:
        self._recording.note(self._array, setitem, self._array, *_plain((where, value)))

    def __getitem__(self, where: Any) -> Any:
        return self._call(np.ndarray.__getitem__, self, where)

    def __iter__(self) -> Any:
        return (self[k, ...] for k in range(len(self._array)))

    def __len__(self) -> int:
        return len(self._array)

    def __array_function__(self, function: Any, types: Any, given: Any, options: Any) -> Any:
        if function is not np.empty_like:
            return self._call(function, *given, **options)
        blank = self._recording.keep(function(*_plain(given), **options))
        self._recording.blanks.add(memory_of(blank))
        return StandIn(blank, self._recording)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise UnrecordableError  # numpy is asking for the numbers themselves.
        found = getattr(self._array, name)
        if callable(found):
            return partial(self._call, getattr(np.ndarray, name), self)
        return StandIn(found, self._recording) if isinstance(found, np.ndarray) else found

    def _call(self, function: Callable[..., Any], *given: Any, **options: Any) -> "StandIn":
        """Note any other function. A view needs no call, since it follows its array by itself."""
        arguments = _plain(given)
        if any(isinstance(value, StandIn | np.ndarray) for value in options.values()):
            raise UnrecordableError
        result = function(*arguments, **options)
        if not isinstance(result, np.ndarray | np.generic):
            raise UnrecordableError
        if memory_of(result) not in map(memory_of, arrays_in(arguments)):
            result = self._recording.keep(result)
            self._recording.note(result, partial(_fill, function, options), *arguments, result)
        return StandIn(result, self._recording)

    def _refuse(self, *_: object) -> Any:
        raise UnrecordableError

    __bool__ = __float__ = __int__ = __index__ = _refuse


def _with_out(ufunc: np.ufunc, first: Array, second: Array, result: Array) -> None:
    ufunc(first, second, out=result)  # `maximum` and `minimum` take their result only by name.


def _fill(function: Callable[..., Any], options: dict[str, Any], *arguments: Any) -> None:
    arguments[-1][...] = function(*arguments[:-1], **options)


def _plain(value: Any) -> Any:
    """Return the value with each stand-in replaced by its array."""
    if isinstance(value, tuple | list):
        return type(value)(map(_plain, value))
    return value._array if isinstance(value, StandIn) else value


def arrays_in(value: Any) -> list[Array]:
    if isinstance(value, tuple | list):
        return [array for each in value for array in arrays_in(each)]
    return [value] if isinstance(value, np.ndarray) else []


def owner_of(array: Any) -> Any:
    """Return the array whose memory this one is a view of, or else the array itself."""
    return array if array.base is None else array.base


def memory_of(array: Any) -> int:
    return id(owner_of(array))
