"""The calls that add and multiply. Each rule has the signature of PyTorch's function."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import nn

from geoapp.arrays import Array
from geoapp.interop.imported import Scaler
from geoapp.interop.tracing.flow import Flow, WeightSource, require, vector


def add(input: Any, other: Any) -> Flow:
    """Close a residual block, give a product its bias, mark the positions, or shift the numbers."""
    if isinstance(input, Flow) and isinstance(other, Flow):
        return _residual(*sorted((input, other), key=lambda flow: len(flow.entries)))
    flow, term = (input, other) if isinstance(input, Flow) else (other, input)
    numbers = flow.constant(term)
    if flow.entries[-1].words == "no_bias" and np.shape(term)[-1:] == flow.shape[-1:]:
        *earlier, product, _ = flow.entries
        if "dense" in product.words and np.prod(np.shape(term)) == flow.shape[-1]:
            biased = replace(product, sources=(product.sources[0], vector(term, flow.shape[-1])))
            return replace(flow, entries=(*earlier, biased))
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
    require(numbers.all(), "a fixed mask")
    return _scale(flow, factor, spread=1 / numbers)


def divide(input: Any, other: Any) -> Flow:
    require(isinstance(input, Flow), "a division by an activation")
    return _scale(input, other, spread=input.constant(other))


def _residual(skip: Flow, branch: Flow) -> Flow:
    k = len(skip.entries)
    is_block = branch.entries[:k] == skip.entries and branch.entries[k:]
    is_alike = all(
        getattr(skip, name) == getattr(branch, name) for name in ("shape", "scaler", "batch_axis")
    )
    require(is_block and is_alike, "a sum of two different branches")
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
    require(not isinstance(given, nn.Parameter), "a learned factor or shift outside any layer")
    centres, spreads = (np.broadcast_to(each, flow.shape).ravel() for each in (centre, spread))
    require(np.isfinite([centres, spreads]).all() and spreads.all(), "a division by zero")
    if _is_at_start(flow):
        return replace(flow, scaler=Scaler.after(flow.scaler, centres, spreads))
    is_even = not (np.ptp(centres) or np.ptp(spreads))
    require(is_even, "a different factor or shift for each unit, between its layers")
    return flow.then("times", 1 / spreads[0], -centres[0] / spreads[0] + 0.0)
