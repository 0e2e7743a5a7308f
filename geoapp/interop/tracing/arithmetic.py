"""The calls that add and multiply. Each rule has the signature of PyTorch's function."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor, nn

from geoapp.arrays import Array
from geoapp.interop.imported import Scaler
from geoapp.interop.tracing.flow import (
    NEW_SHAPE,
    Entry,
    Flow,
    WeightSource,
    require,
    require_weights,
    vector,
)


def linear(input: Flow, weight: Tensor, bias: Tensor | None = None, flip: bool = False) -> Flow:
    require_weights(weight, bias)
    require(weight.ndim < 3, "a product with a stack of matrices")
    n = weight.shape[flip] if weight.ndim == 2 else 1
    W = WeightSource(weight, lambda values: (values.T if flip else values).reshape(n, -1))
    if input.shape[-1:] not in ((), (input.width,)):
        require(weight.ndim == 2, "a product of each token with a vector")
        flow = input.as_tokens().then("token_dense", n, sources=(W, vector(bias, n)))
        return flow.then("no_bias") if bias is None else flow
    require(input.shape[1:] or not input.batch_axis, "to mix the examples of a batch")

    def arrange(values: Array) -> Array:
        """Put the columns in the order of the layers' numbers, where that is not the tensor's."""
        return W.arrange(values).reshape(n, input.tokens or 1, -1).mT.reshape(n, -1)

    flow = input.then("dense", n, sources=(WeightSource(weight, arrange), vector(bias, n)))
    flow = replace(flow.then("no_bias") if bias is None else flow, tokens=0)
    return flow if (len(input.shape), weight.ndim) == (1, 2) else flow.then(NEW_SHAPE)


def matmul(input: Any, other: Any) -> Flow:
    """Multiply by a matrix, as xW with a row for each point, or as Wx with a column for each."""
    if isinstance(input, Flow):
        return linear(input, other, flip=True)
    require(other.batch_axis == len(other.shape) == 1, "a matrix to the left of its inputs")
    return replace(linear(replace(other, batch_axis=0), input), batch_axis=input.ndim - 1)


def add(input: Any, other: Any) -> Flow:
    """Close a residual block, give a product its bias, mark the positions, or shift the numbers."""
    if isinstance(input, Flow) and isinstance(other, Flow):
        return _residual(*sorted((input, other), key=lambda flow: len(flow.entries)))
    flow, term = (input, other) if isinstance(input, Flow) else (other, input)
    numbers = flow.constant(term)
    if isinstance(term, Tensor) and (biased := _with_bias(flow, term)):
        return biased
    if flow.is_sequence and np.ndim(term) > 1 and not _is_at_start(flow):
        table = WeightSource(term, lambda values: flow.constant(values).T)
        return flow.as_tokens().then("positions", sources=(table,))
    return _scale(flow, term, centre=-numbers)


def subtract(input: Any, other: Any) -> Flow:
    require(isinstance(input, Flow), "a number less an activation")
    return _scale(input, other, centre=input.constant(other))


def multiply(input: Any, other: Any) -> Flow:
    flow, factor = (input, other) if isinstance(input, Flow) else (other, input)
    numbers = flow.constant(factor)
    if flow.width == 1 and isinstance(factor, nn.Parameter):  # The slope of a line.
        return linear(flow.plain(), factor.reshape(1))
    require(numbers.all(), "a fixed mask")
    return _scale(flow, factor, spread=1 / numbers)


def divide(input: Any, other: Any) -> Flow:
    require(isinstance(input, Flow), "a division by an activation")
    return _scale(input, other, spread=input.constant(other))


def _with_bias(flow: Flow, term: Tensor) -> Flow | None:
    """Return the flow with this bias in its last product, if it has just made one without any."""
    k = len(flow.entries) - flow.entries[-1].is_reshaping
    if flow.entries[k - 1].words != "no_bias":
        return None
    product, n, rest = flow.entries[k - 2], term.numel(), flow.entries[k:]
    is_for_tokens = product.words == f"token_dense {n}" and term.shape[-1:] == (n,) and not rest
    if not (is_for_tokens or product.words == f"dense {n}"):
        return None
    biased = Entry(product.words, (product.sources[0], vector(term, n)))
    return replace(flow, entries=(*flow.entries[: k - 2], biased, *rest))


def _residual(skip: Flow, branch: Flow) -> Flow:
    k = len(skip.entries)
    is_block = branch.entries[:k] == skip.entries and branch.entries[k:]
    is_alike = all(
        getattr(skip, name) == getattr(branch, name) for name in ("shape", "scaler", "batch_axis")
    )
    require(is_block and is_alike, "a sum of two different branches (a shortcut must be x itself)")
    if branch.tokens != skip.tokens:
        branch = branch.as_tokens() if skip.tokens else branch.aligned()
    return replace(branch, entries=skip.then("branch").entries + branch.entries[k:]).then("add")


def _is_at_start(flow: Flow) -> bool:
    is_untouched = all(entry.words.startswith(("inputs", "reshape")) for entry in flow.entries)
    return is_untouched and not flow.tokens


def _scale(
    flow: Flow, given: Any, centre: Array | float = 0.0, spread: Array | float = 1.0
) -> Flow:
    """Return the flow after (x − centre) / spread, which scales the inputs or else is a layer."""
    centres, spreads = (np.broadcast_to(each, flow.shape).ravel() for each in (centre, spread))
    require(np.isfinite([centres, spreads]).all() and spreads.all(), "a division by zero")
    if _is_at_start(flow):
        return replace(flow, scaler=Scaler.after(flow.scaler, centres, spreads))
    require(not isinstance(given, nn.Parameter), "a learned factor or shift outside any layer")
    is_even = not (np.ptp(centres) or np.ptp(spreads))
    require(is_even, "a different factor or shift for each unit, between its layers")
    return flow.then("times", 1 / spreads[0], -centres[0] / spreads[0] + 0.0)
