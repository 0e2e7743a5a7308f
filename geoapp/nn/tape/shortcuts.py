"""Three ways to do what a recorded step does in fewer calls. None of them changes a result."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from operator import setitem
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.tape.recording import SMALL, Call, Recording, arrays_in, memory_of, owner_of


def shortened(recording: Recording, arrays: Sequence[Array]) -> list[Call]:
    """Return calls that have the recording's effect on the step's own arrays."""
    calls = _needed(recording.calls, arrays)
    plan = Placement(calls, arrays)
    calls = plan.merged([each for each in calls if not plan.saves_copy(each, recording.blanks)])
    return [Call(function, plan.moved(arguments), result) for function, arguments, result in calls]


def _needed(calls: list[Call], arrays: Sequence[Array]) -> list[Call]:
    """Leave out the calls whose results nothing uses, such as the gradient by the inputs."""
    used, needed = set(map(memory_of, arrays)), []
    for each in reversed(calls):
        if memory_of(each.result) in used:
            used.update(map(memory_of, arrays_in(each.arguments)))
            needed.append(each)
    return needed[::-1]


class Placement:
    """A plan for where arrays lie in memory, chosen so that copies and calls can be saved."""

    def __init__(self, calls: list[Call], arrays: Sequence[Array]) -> None:
        writes = Counter(map(memory_of, (*arrays, *(each.result for each in calls))))
        self.changing = set(writes)
        whole = (each for each in calls if each.result.size == owner_of(each.result).size)
        makers = {memory_of(each.result): each.function for each in whole}
        self.makers = {memory: maker for memory, maker in makers.items() if writes[memory] == 1}
        self.homes: dict[int, Array] = {}  # The new memory of each array that has moved.
        self.packs: dict[tuple[int, ...], Array] = {}

    def is_free(self, value: Any) -> bool:
        """Return whether this is the whole of an array that may be moved."""
        is_made = isinstance(value, np.ndarray) and memory_of(value) in self.makers
        return is_made and value.size == owner_of(value).size and value.flags.forc

    def saves_copy(self, call: Call, blanks: set[int]) -> bool:
        """Move a result to the blank that this call copies it into, and return whether it could."""
        place, value = call.result, call.arguments[-1]
        is_copy = (
            call.function is setitem and call.arguments[1] is ... and memory_of(place) in blanks
        )
        if not (is_copy and self.is_free(value)) or memory_of(value) in self.homes:
            return False
        if (place.shape, place.strides, place.dtype) != (value.shape, value.strides, value.dtype):
            return False
        self.homes[memory_of(value)] = place.ravel("K")
        return True

    def merged(self, calls: list[Call]) -> list[Call]:
        """Merge like calls into one on arrays laid end to end, such as all the layers' slopes."""
        alike: dict[Hashable, list[Call]] = defaultdict(list)
        for each in calls:
            alike[self._likeness(each)].append(each)
        kept, made = [], set[int]()
        for each in calls:
            if (key := self._likeness(each)) and memory_of(each.result) in made:
                continue  # It has been merged into an earlier call.
            ready = [
                other
                for other in (alike[key] if key else ())
                if memory_of(other.result) not in made
                and all(memory_of(a) in made for a in other.arguments[:-1] if a.ndim)
            ]
            together = self._as_one(ready) if len(ready) > 1 else None
            kept.append(together or each)
            made.update(memory_of(one.result) for one in (ready if together else [each]))
        return kept

    def _likeness(self, call: Call) -> Hashable:
        """Return what two calls must share to be merged, or None for one that cannot be."""
        function, arguments, result = call
        if not isinstance(function, np.ufunc) or function.signature or result.size > SMALL:
            return None
        key: list[Hashable] = [function]
        for array in arguments:
            if not array.ndim and memory_of(array) not in self.changing:
                key.append((array.dtype, array.item()))
            elif array.ndim and self.is_free(array) and _layout(array) == _layout(result):
                key.append((array.dtype, self.makers[memory_of(array)]))
            else:
                return None
        return tuple(key)

    def _as_one(self, calls: list[Call]) -> Call | None:
        """Return one call that does all of these, unless their arrays are needed elsewhere."""
        columns = list(zip(*(each.arguments for each in calls), strict=True))
        keys = [tuple(map(memory_of, column)) if column[0].ndim else () for column in columns]
        new = [memory for key in set(keys) - self.packs.keys() for memory in key]
        if len(new) > len(set(new) - self.homes.keys()):
            return None
        for key, column in zip(keys, columns, strict=True):
            if key and key not in self.packs:
                ends = np.cumsum([array.size for array in column])
                self.packs[key] = pack = np.empty(ends[-1], column[0].dtype)
                self.homes.update(zip(key, np.split(pack, ends[:-1]), strict=True))
        packed = [
            self.packs[k] if k else column[0] for k, column in zip(keys, columns, strict=True)
        ]
        return Call(calls[0].function, tuple(packed), packed[-1])

    def moved(self, value: Any) -> Any:
        """Return the value with each view of a moved array looking at that array's new memory."""
        if isinstance(value, tuple | list):
            return type(value)(map(self.moved, value))
        if not isinstance(value, np.ndarray) or memory_of(value) not in self.homes:
            return value
        offset = _address(value) - _address(owner_of(value))
        home = self.homes[memory_of(value)]
        return np.ndarray(value.shape, value.dtype, home.data, offset, value.strides)


def _address(array: Array) -> int:
    return array.__array_interface__["data"][0]


def _layout(array: Array) -> list[tuple[int, int]]:
    """Return the order of an array's entries in memory, which an axis of one does not affect."""
    return [
        (n, s // array.itemsize) for n, s in zip(array.shape, array.strides, strict=True) if n > 1
    ]
