"""Four ways to do what a recorded step does in fewer calls. None of them changes a result."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from operator import setitem
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.tape.biases import BiasRecording
from geoapp.nn.tape.recording import SMALL, Call, arrays_in, memory_of, offset_of, owner_of


def shortened(recording: BiasRecording, arrays: Sequence[Array]) -> list[Call]:
    """Return calls that have the recording's effect on the step's own arrays."""
    calls = list(_gathered(_needed([*recording.first, *recording.calls], arrays)))
    plan = Placement(calls, arrays, recording)
    return [Call(*plan.moved(tuple(each))) for each in plan.merged(plan.uncopied(calls))]


def _needed(calls: list[Call], arrays: Sequence[Array]) -> list[Call]:
    """Leave out the calls whose results nothing uses, such as the gradient by the inputs."""
    used, needed = set(map(memory_of, arrays)), []
    for each in reversed(calls):
        if memory_of(each.result) in used:
            used.update(map(memory_of, arrays_in(each.arguments)))
            needed.append(each)
    return needed[::-1]


def _gathered(calls: list[Call]) -> Iterator[Call]:
    """Replace each run of small copies from one memory into a stretch of another by one `take`."""

    def route(call: Call) -> tuple[int, int] | None:
        place, source = call.result, call.arguments[-1]
        if not _is_copy(call):
            return None
        owners = owner_of(source), owner_of(place)
        are_flat = owners[0].ndim == owners[1].ndim == 1 and owners[0] is not owners[1]
        is_plain = are_flat and 0 < place.size <= SMALL
        return (memory_of(source), memory_of(place)) if is_plain else None

    for is_route, group in groupby(calls, route):
        run = list(group)
        if is_route and len(run) > 1:
            places = np.concatenate([_positions(each.result) for each in run])
            sources = np.concatenate([_positions(each.arguments[-1]) for each in run])
            if (np.diff(np.sort(places)) == 1).all():
                stretch = owner_of(run[0].result)[places.min() : places.max() + 1]
                source, order = owner_of(run[0].arguments[-1]), sources[places.argsort()]
                run = [Call(np.ndarray.take, (source, order, None, stretch, "clip"), stretch)]
        yield from run


def _is_copy(call: Call) -> bool:
    """Return whether the call fills an array from another of the same shape and type."""
    place, source = call.result, call.arguments[-1]
    if call.function is not setitem or call.arguments[1] is not ... or not arrays_in(source):
        return False
    return bool((source.shape, source.dtype) == (place.shape, place.dtype))


def _positions(array: Array) -> Array:
    """Return where in its memory each entry of an array lies."""
    steps = np.array(array.strides, np.intp) @ np.indices(array.shape).reshape(-1, array.size)
    return (offset_of(array) + steps) // array.itemsize


class Placement:
    """A plan for where arrays lie in memory, chosen so that like calls can be done as one."""

    def __init__(
        self, calls: list[Call], arrays: Sequence[Array], recording: BiasRecording
    ) -> None:
        self.writes = Counter(map(memory_of, (*arrays, *(each.result for each in calls))))
        self.makers = {memory_of(each.result): each.function for each in calls}
        self.recording = recording
        self.homes: dict[int, Array] = {}  # The new memory of each array that has moved.
        self.packs: dict[tuple[int, ...], Array] = {}

    def uncopied(self, calls: list[Call]) -> list[Call]:
        """Make a large result that is only copied, as a gradient is, where the copy would go."""
        uses: dict[int, list[Array]] = defaultdict(list)
        for array in arrays_in([each.arguments for each in calls]):
            uses[memory_of(array)].append(array)
        kept, later = [], set[int]()
        for each in reversed(calls):
            place, source, arrays = each.result, each.arguments[-1], arrays_in(each.arguments)
            for array in arrays:
                uses[memory_of(array)].pop()  # This leaves the earlier uses.
            if (
                _is_copy(each)
                and place.flags.forc
                and place.strides == source.strides
                and source is self.recording.large.get(memory_of(source))
                and memory_of(source) not in later
                and not any(np.may_share_memory(place, each) for each in uses[memory_of(place)])
            ):
                self.homes[memory_of(source)] = self.moved(place).ravel("K")
            else:
                kept.append(each)
            later.update(map(memory_of, arrays))
        return kept[::-1]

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
        if not isinstance(function, np.ufunc) or function.signature:
            return None
        if memory_of(result) in self.recording.inputs:  # A merged call would write over its ones.
            return None
        key: list[Hashable] = [function]
        for array in arguments:
            writes = self.writes[memory_of(array)]
            is_whole = self.recording.is_small_result(array)
            if not array.ndim and not writes:
                key.append((array.dtype, array.item()))
            elif writes == 1 and is_whole and _layout(array) == _layout(result):
                key.append((array.dtype, self.makers[memory_of(array)]))
            else:
                return None
        return tuple(key) if len({owner_of(a).size for a in arguments if a.ndim}) == 1 else None

    def _as_one(self, calls: list[Call]) -> Call | None:
        """Return one call that does all of these, unless their arrays are needed elsewhere."""
        columns = list(zip(*(each.arguments for each in calls), strict=True))
        keys = [tuple(map(memory_of, column)) if column[0].ndim else () for column in columns]
        new = [memory for key in set(keys) - self.packs.keys() for memory in key]
        if len(new) > len(set(new) - self.homes.keys()):
            return None
        for key, column in zip(keys, columns, strict=True):
            if key and key not in self.packs:
                owners = list(map(owner_of, column))
                self.packs[key] = pack = np.concatenate(owners)
                ends = np.cumsum([owner.size for owner in owners])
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
        home = self.homes[memory_of(value)]
        return np.ndarray(value.shape, value.dtype, home, offset_of(value), value.strides)


def _layout(array: Array) -> list[tuple[int, int]]:
    """Return the order of an array's entries in memory, which an axis of one does not affect."""
    return [
        (n, s // array.itemsize) for n, s in zip(array.shape, array.strides, strict=True) if n > 1
    ]
