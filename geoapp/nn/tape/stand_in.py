"""Stand-ins for arrays, which note each numpy call that is made on them."""

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from geoapp.arrays import Array
from geoapp.nn.tape.biases import BiasRecording
from geoapp.nn.tape.recording import SMALL, UnrecordableError, arrays_in, memory_of


class StandIn(NDArrayOperatorsMixin):
    """A stand-in that behaves as its array does, and notes whatever is computed from it."""

    def __init__(self, array: Array, recording: BiasRecording) -> None:
        self._array, self._recording = array, recording

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *given: Any, **options: Any) -> Any:
        target, recording = options.pop("out", [None])[0], self._recording
        if method != "__call__" or options or not isinstance(target, StandIn | None):
            raise UnrecordableError
        operands = _plain(given)
        if ufunc is np.matmul and target is None:
            by_W = recording.gradient(*operands)
            if by_W is not None:
                return StandIn(by_W, recording)
        result = recording.keep(ufunc(*operands)) if target is None else target._array
        if ufunc is np.matmul:
            recording.note_product(operands[0], operands[1], result)
        elif not (ufunc is np.add and target is None and recording.adds_bias(operands, result)):
            kind = np.result_type(*operands)
            operands = [self._spread(operand, kind, result) for operand in operands]
            by_name = ufunc in (np.maximum, np.minimum)
            recording.note(
                result, partial(_with_out, ufunc) if by_name else ufunc, *operands, result
            )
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
        if axis == -1 and (known := self._recording.row_sums(self._array)) is not None:
            total: Any = StandIn(known, self._recording)
        else:
            total = self @ ones if axis == -1 else ones @ self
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
        if function not in (np.empty_like, np.zeros_like):
            return self._call(function, *given, **options)
        blank = StandIn(self._recording.keep(function(*_plain(given), **options)), self._recording)
        if function is np.zeros_like:
            blank[...] = 0
        return blank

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
