"""The calls that rearrange a point's numbers, or pick some. Each rule has its call's signature."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from geoapp.interop.tracing.flow import NEW_SHAPE, POINTS, Flow, UnsupportedError, require


def reshape(input: Flow, *_: Any, **__: Any) -> Flow:
    require(not input.batch_axis, "a reshaping of a batch that is not on the first axis")
    return input.then(NEW_SHAPE)


def permute(input: Flow, *order: Any, dims: Any = None) -> Flow:
    axes = input.axes(order or dims)
    batch_axis = axes.index(-1)
    axes.remove(-1)
    if axes == sorted(axes):
        return replace(input, batch_axis=batch_axis)
    if len(axes) == 2 and input.tokens in (0, input.shape[0]):  # The layers need do nothing.
        flow = input.then("reshape", *input.shape[:: -1 if input.tokens else 1])
        return replace(flow, tokens=0 if input.tokens else input.shape[1], batch_axis=batch_axis)
    flow = input.aligned().then("permute", *(axis + 1 for axis in axes))
    return replace(flow, batch_axis=batch_axis)


def transpose(input: Flow, dim0: int = -2, dim1: int = -1) -> Flow:
    order = [*range(len(input.shape) + 1)]
    order[dim0], order[dim1] = order[dim1], order[dim0]
    return permute(input, *order)


def pick(input: Flow, index: Any) -> Flow:
    """Index a tensor: to add or drop an axis of one entry, or to take one token of a sequence."""
    parts = index if isinstance(index, tuple) else (index,)
    require(not any(isinstance(part, Tensor | list) for part in parts), "indexing by a list")
    places = np.arange(input.width).reshape(input.shape)
    picked = np.stack([places] * POINTS, input.batch_axis)[index]
    require(picked.shape[:1] == (POINTS,) and (picked == picked[0]).all(), "a part of the batch")
    if picked[0].size == input.width:
        return reshape(input)
    for k, token in enumerate(places if input.is_sequence else ()):
        if np.array_equal(token, picked[0].ravel()):
            flow = input.as_tokens().then("token", k).then(NEW_SHAPE)
            return replace(flow, tokens=0, batch_axis=0)
    raise UnsupportedError("a slice of a layer's units")
