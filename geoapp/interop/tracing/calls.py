"""What each of PyTorch's functions adds to a blueprint. Each rule has that function's signature."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from geoapp.interop.tracing.arithmetic import add, divide, linear, matmul, multiply, subtract
from geoapp.interop.tracing.flow import (
    NEW_SHAPE,
    Flow,
    WeightSource,
    require,
    require_weights,
    vector,
)
from geoapp.interop.tracing.shapes import permute, pick, reshape, transpose


def _one(value: Any, what: str, input: Flow) -> int:
    """Return the one number of an option that may be given for each side of a map."""
    sides = np.ravel(value).tolist()
    numbers = set(sides[-1:] if input.shape[1:-1] == (1,) else sides)  # One row is a signal.
    require(len(numbers) == 1, f"a different {what} for each side")
    return numbers.pop()


def conv(
    input: Flow,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Flow:
    require_weights(weight, bias)
    require(len(input.shape) == weight.ndim - 1, "X to have an axis for the channels")
    require(groups == 1 and np.max(dilation) == 1, "a grouped or dilated convolution")
    n, _, *kernel = weight.shape
    if isinstance(padding, str):
        padding = [(side - 1) / 2 * (padding == "same") for side in kernel]
    margin = _one(padding, "padding", input)
    require(margin % 1 == 0, "more padding on one side than on the other")
    sides = [1] * (2 - len(kernel)) + kernel
    sources = WeightSource(weight, lambda W: W.reshape(n, -1)), vector(bias, n)
    step = _one(stride, "stride", input)
    flow = input.plain().then("conv", n, *sides, step, int(margin), sources=sources)
    return flow.then("no_bias") if bias is None else flow


def pool(word: str, input: Flow, kernel_size: Any, stride: Any = None, padding: Any = 0) -> Flow:
    require(not np.any(padding), "a pooling with padding")
    require(len(input.shape) > 1, "a pooling across units")
    sizes = _one(kernel_size, "window", input), _one(stride or kernel_size, "stride", input)
    return input.plain().then(word, *sizes)


def max_pool(
    input: Flow,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Flow:
    require(np.max(dilation) == 1 and not ceil_mode, "dilation or ceil_mode")
    return pool("max_pool", input, kernel_size, stride, padding)


def avg_pool(
    input: Flow,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Flow:
    require(not (ceil_mode or divisor_override), "ceil_mode or divisor_override")
    return pool("mean_pool", input, kernel_size, stride, padding)


def adaptive_pool(word: str, input: Flow, output_size: Any, return_indices: bool = False) -> Flow:
    require(len(input.shape) > 1, "a pooling across units")
    window, left_over = np.divmod(input.shape[1:], output_size)
    require(not left_over.any(), "an adaptive pooling whose windows differ")
    if np.ptp(window) and np.prod(output_size) == 1:  # All of an oblong map is as one signal.
        n = window.prod()
        return input.plain().then("reshape", input.shape[0], n).then(word, n, n).then(NEW_SHAPE)
    return pool(word, input, window.tolist())


def reduce(
    word: str, input: Flow, dim: Any = None, keepdim: bool = False, axis: Any = None
) -> Flow:
    """Take the mean or the largest of each channel's map, or of all the tokens of a sequence."""
    dims = axis if dim is None else dim
    require(isinstance(dims, int | tuple | list), "a sum, mean or maximum of the whole batch")
    axes = sorted(input.axes(dims))
    if axes == [0] and len(input.shape) == 2:
        input = replace(input.as_tokens(), shape=input.shape[::-1], tokens=0)
    else:
        is_each_map = axes == [*range(1, len(input.shape))]
        require(is_each_map, "a sum, mean or maximum other than that of each channel")
    return adaptive_pool(word, replace(input, batch_axis=0), 1).then(NEW_SHAPE)


def total(input: Flow, *args: Any, **kwargs: Any) -> Flow:
    flow = reduce("mean_pool", input, *args, **kwargs)
    return flow.then("times", input.width // flow.shape[0], 0).then(NEW_SHAPE)


def largest(input: Any, *args: Any, **kwargs: Any) -> Flow:
    """Take the largest along an axis, or else make a ReLU: the larger of each number and 0."""
    if not (args and isinstance(args[0], Tensor | Flow)):
        return reduce("max_pool", input, *args, **kwargs)
    other: Any = args[0]
    flow, floor = (input, other) if isinstance(input, Flow) else (other, input)
    require(not flow.constant(floor).any(), "a maximum with another number than 0")
    return flow.then("relu")


def dropout(input: Flow, p: float = 0.5, training: bool = True, inplace: bool = False) -> Flow:
    require(
        not (training and p),
        "dropout that goes on after training (give it training=self.training)",
    )
    return input.then("dropout", p) if 0 < p < 1 else input


def batch_norm(
    input: Flow,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Flow:
    require(not training, "batch normalisation by each batch's own statistics, even after eval()")
    n = input.shape[0]
    sources = vector(weight, n, 1), vector(bias, n), vector(running_mean, n), vector(running_var, n)
    return input.plain().then("batch_norm", eps, sources=sources)


def layer_norm(
    input: Flow,
    normalized_shape: Any,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Flow:
    n = int(np.prod(normalized_shape))
    sources = vector(weight, n, 1), vector(bias, n)
    if n == input.width:
        return input.plain().then("layer_norm", eps, sources=sources)
    return input.as_tokens().then("token_norm", eps, sources=sources)


def embedding(
    input: Flow, weight: Tensor, padding_idx: Any = None, max_norm: Any = None, *_: Any, **__: Any
) -> Flow:
    require_weights(weight)
    require(max_norm is None and weight.ndim == 2, "max_norm, or a table that is no matrix")
    source = WeightSource(weight, np.transpose)
    return _by_token(input, "embedding", *weight.shape, sources=(source,))


def one_hot(input: Flow, num_classes: int = -1) -> Flow:
    require(num_classes > 0, "a one_hot whose width depends on the batch (give it num_classes)")
    return _by_token(input, "one_hot", num_classes)


def _by_token(input: Flow, *words: object, sources: tuple[WeightSource, ...] = ()) -> Flow:
    """Return the flow after a layer that turns each of its indices into a vector."""
    flow = input.aligned().then(*words, sources=sources)
    return replace(flow, tokens=input.width) if input.width > 1 else flow.then(NEW_SHAPE)


def getitem(input: Any, index: Any) -> Flow:
    """Take rows of a table by the input's indices, or else some of the input's own numbers."""
    require(isinstance(input, Flow) or isinstance(index, Flow), "indexing by several tensors")
    return embedding(index, input) if isinstance(index, Flow) else pick(input, index)


def softmax(word: str, input: Flow, dim: int | None = None, *_: Any, **__: Any) -> Flow:
    (axis,) = input.axes(-1 if dim is None else dim)
    require(axis >= 0 and input.shape[axis] == input.width, f"a {word} along another axis")
    return input.plain().then(word)


def bend(word: str, input: Flow, inplace: bool = False) -> Flow:
    return input.then(word)


def leaky_relu(input: Flow, negative_slope: float = 0.01, inplace: bool = False) -> Flow:
    return input.then("leaky_relu", negative_slope)


def elu(input: Flow, alpha: float = 1.0, inplace: bool = False) -> Flow:
    require(alpha == 1, "an ELU whose alpha is not 1")
    return input.then("elu")


def gelu(input: Flow, approximate: str = "none") -> Flow:
    return input.then("tanh_gelu" if approximate == "tanh" else "gelu")


def log(input: Flow) -> Flow:
    require(input.entries[-1].words == "softmax", "log")
    return replace(input, entries=input.entries[:-1]).then("log_softmax")


def clamp(input: Flow, min: Any = None, max: Any = None) -> Flow:
    require(isinstance(min, int | float) and min == 0 and max is None, "clamp")
    return input.then("relu")


def attention(
    query: Flow,
    key: Any,
    value: Any,
    size: int,
    n_heads: int,
    in_weight: Tensor,
    in_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_weight: Tensor,
    out_bias: Tensor | None,
    key_padding_mask: Tensor | None = None,
    attn_mask: Tensor | None = None,
    **_: Any,
) -> Flow:
    require(
        isinstance(query, Flow) and query == key == value, "attention from one sequence to another"
    )
    require(
        query.batch_axis == 1 and len(query.shape) == 2,
        "attention between the examples of a batch (give it batch_first=True and sequences)",
    )
    require(bias_k is None and not add_zero_attn, "add_bias_kv or add_zero_attn")
    require(key_padding_mask is None, "a padding mask")
    future = torch.full((query.shape[0],) * 2, -torch.inf).triu(1)
    is_causal = attn_mask is not None and attn_mask.tolist() == future.tolist()
    require(is_causal or attn_mask is None, "an attention mask other than the causal one")
    flow, matrices = query.as_tokens(), in_weight
    if in_bias is not None:
        flow, matrices = flow.then("with_one"), torch.column_stack([in_weight, in_bias])
    sources = tuple(map(WeightSource, matrices.chunk(3)))
    flow = flow.then("attention", n_heads, size // n_heads, sources=sources)
    return linear(flow.then("causal") if is_causal else flow, out_weight, out_bias)


def unchanged(input: Flow, *_: Any, **__: Any) -> Flow:
    return input


def _each(names: str, rule: Callable[..., Flow]) -> dict[str, Callable[..., Flow]]:
    return dict.fromkeys(names.split(), rule)


CALLS: dict[str, Callable[..., Flow]] = {
    **{rule.__name__: rule for rule in (linear, batch_norm, layer_norm, embedding, one_hot)},
    **{rule.__name__: rule for rule in (leaky_relu, elu, gelu, log, permute, getitem)},
    **{word: partial(bend, word) for word in ("relu", "tanh", "sigmoid", "silu")},
    **{word: partial(softmax, word) for word in ("softmax", "log_softmax")},
    "sin": partial(bend, "sine"),
    "multi_head_attention_forward": attention,
    "mean": partial(reduce, "mean_pool"),
    "sum": total,
    "neg": lambda input: multiply(input, -1),
    **_each("max amax maximum", largest),
    **_each("clamp clamp_min clip", clamp),
    **_each("matmul mm", matmul),
    "addmm": lambda input, mat1, mat2: linear(mat1, mat2, input, flip=True),
    **_each("conv1d conv2d", conv),
    **_each("max_pool1d max_pool2d", max_pool),
    **_each("avg_pool1d avg_pool2d", avg_pool),
    **_each("adaptive_avg_pool1d adaptive_avg_pool2d", partial(adaptive_pool, "mean_pool")),
    **_each("adaptive_max_pool1d adaptive_max_pool2d", partial(adaptive_pool, "max_pool")),
    **_each("dropout dropout1d dropout2d", dropout),
    **_each("add iadd radd", add),
    **_each("mul imul rmul", multiply),
    **_each("sub isub", subtract),
    **_each("div truediv itruediv", divide),
    **_each("view reshape flatten unflatten squeeze unsqueeze view_as reshape_as", reshape),
    **_each("transpose swapaxes mT t", transpose),
    "T": lambda input: permute(input, *range(len(input.shape), -1, -1)),
    **_each("contiguous clone detach data cpu requires_grad", unchanged),
    **_each("to type type_as float double long int tensor as_tensor", unchanged),
}
