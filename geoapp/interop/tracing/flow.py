"""What is known of a tensor inside a model: the layers that it came through, and how it lies."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from torch import Tensor

from geoapp.arrays import Array
from geoapp.interop.imported import Scaler

POINTS = 13  # In the batch that is followed. Few layers have this width, to be mistaken for it.
NEW_SHAPE = "reshape ?"  # A call's rule does not know the shape. Its result tells that.


class UnsupportedError(Exception):
    """A call does something that no kind of layer does. The message names that thing."""


def require(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise UnsupportedError(otherwise)


@dataclass(frozen=True, eq=False)
class WeightSource:
    """One of a layer's arrays: a model's tensor, or None, and the way to arrange its numbers."""

    tensor: Tensor | None
    arrange: Callable[[Any], Array] = lambda values: values

    def array(self, tensor: Tensor | None) -> Array:
        return self.arrange(None if tensor is None else tensor.detach().cpu().numpy())


def vector(tensor: Tensor | None, n: int, usual: float = 0.0) -> WeightSource:
    return WeightSource(
        tensor, lambda values: np.full(n, usual if values is None else values.ravel())
    )


class Entry(NamedTuple):
    """One entry of a blueprint, and its weights."""

    words: str
    sources: tuple[WeightSource, ...] = ()

    @property
    def is_reshaping(self) -> bool:
        return self.words.startswith("reshape")


@dataclass(frozen=True)
class Flow:
    """The layers that a tensor has come through, and the shape that it has for one point.

    PyTorch holds a sequence with a row for each token, and the layers with a column for each.
    Where the tensor is thus the transpose of what the layers give, `tokens` counts its rows.
    """

    entries: tuple[Entry, ...]
    shape: tuple[int, ...]
    scaler: Scaler | None = None
    tokens: int = 0
    batch_axis: int = 0  # PyTorch's attention has the batch second.

    @classmethod
    def starting(cls, batch: Tensor) -> Self:
        return cls((Entry(_words("inputs", *batch.shape[1:])),), tuple(batch.shape[1:]))

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    @property
    def is_sequence(self) -> bool:
        """Whether a point is a matrix, whose rows a module may take one by one."""
        return len(self.shape) == 2 and self.shape[0] > 1

    def tidied(self) -> Self:
        """Return the flow with only the last of any reshapings that follow one another."""
        pairs = pairwise(self.entries)
        kept = (each for each, after in pairs if not (each.is_reshaping and after.is_reshaping))
        return replace(self, entries=(*kept, self.entries[-1]))

    def then(self, *words: object, sources: tuple[WeightSource, ...] = ()) -> Self:
        earlier = self.entries[:-1] if self.entries[-1].words == NEW_SHAPE else self.entries
        return replace(self, entries=(*earlier, Entry(_words(*words), sources)))

    def shaped(self, whole: tuple[int, ...]) -> Self:
        """Return the flow with its tensor's shape, which a reshaping has not yet put in words."""
        k, entries = self.batch_axis, self.entries
        require(whole[k : k + 1] == (POINTS,), "to mix the examples of a batch")
        shape = whole[:k] + whole[k + 1 :]
        if entries[-1].words == NEW_SHAPE:
            entries = (*entries[:-1], Entry(_words("reshape", *shape)))
        return replace(self, entries=entries, shape=shape)

    def aligned(self) -> Self:
        """Return the flow with the layers' numbers in the tensor's own order and shape."""
        if not self.tokens:
            return self
        flow = self.then("reshape", self.width // self.tokens, self.tokens).then("permute 2 1")
        return replace(flow.then("reshape", *self.shape), tokens=0)

    def plain(self) -> Self:
        """Return the aligned flow, for a call that takes the first axis as the batch's."""
        require(not self.batch_axis, "the batch on another axis than the first")
        return self.aligned()

    def as_tokens(self) -> Self:
        """Return the flow of a sequence, with a column in the layers for each of its rows."""
        require(len(self.shape) == 2, "a layer for each position of an image")
        if self.tokens == self.shape[0]:
            return self.then("reshape", *self.shape[::-1])
        return replace(self.aligned().then("permute 2 1"), tokens=self.shape[0])

    def axes(self, dims: Any) -> list[int]:
        """Return which of a point's axes these are of the tensor's. The batch's is −1."""
        every = [*range(len(self.shape))]
        every.insert(self.batch_axis, -1)
        return [every[dim] for dim in np.ravel(dims)]

    def constant(self, value: Any) -> Array:
        """Return a number or a tensor as the numbers that it brings to each point."""
        require(not isinstance(value, Flow), "arithmetic between two activations")
        given = np.array(value.detach().numpy() if isinstance(value, Tensor) else value, float)
        whole = [
            POINTS if axis < 0 else self.shape[axis]
            for axis in self.axes(range(len(self.shape) + 1))
        ]
        require(
            np.broadcast_shapes(given.shape, whole) == tuple(whole), "to repeat a point's numbers"
        )
        first, *others = np.moveaxis(np.broadcast_to(given, whole), self.batch_axis, 0)
        require(
            all(np.array_equal(first, each) for each in others), "other numbers for each example"
        )
        return np.asarray(first)


def require_weights(*tensors: object) -> None:
    require(
        not any(isinstance(each, Flow) for each in tensors),
        "a product of two activations (for attention, use nn.MultiheadAttention)",
    )


def _words(*words: object) -> str:
    return " ".join(map(str, words))
