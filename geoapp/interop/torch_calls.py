"""What each of PyTorch's functions adds to a blueprint. Each rule has that function's signature."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from torch import Tensor

from geoapp.arrays import Array
from geoapp.interop.imported import Scaler


class UnsupportedError(Exception):
    """A call does something that no kind of layer does. The message names that thing."""


class WeightSource(NamedTuple):
    """One of a layer's arrays: a model's tensor, or None, and the way to arrange its numbers."""

    tensor: Tensor | None
    arrange: Callable[[Any], Array] = lambda values: values

    def array(self, tensor: Tensor | None) -> Array:
        return self.arrange(None if tensor is None else tensor.detach().cpu().numpy())


def vector(tensor: Tensor | None, n: int, usual: float = 0.0) -> WeightSource:
    return WeightSource(
        tensor, lambda values: np.full(n, usual if values is None else values.ravel())
    )


@dataclass(frozen=True, eq=False)
class Entry:
    words: str
    sources: tuple[WeightSource, ...] = ()


@dataclass(frozen=True)
class Flow:
    """The layers that a tensor has come through, and the shape that it has for one point."""

    entries: tuple[Entry, ...]
    shape: tuple[int, ...]
    scaler: Scaler | None = None
    positions: int = 0  # After an embedding, whose output PyTorch orders by position first.

    @classmethod
    def starting(cls, batch: Tensor) -> Self:
        return cls((Entry(_words("inputs", *batch.shape[1:] or [1])),), tuple(batch.shape[1:]))

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def then(self, *words: object, sources: tuple[WeightSource, ...] = ()) -> Self:
        return replace(self, entries=(*self.entries, Entry(_words(*words), sources)))

    def shaped(self, shape: tuple[int, ...]) -> Self:
        """Return the flow with its tensor's shape, which a reshaping has not yet put in words."""
        is_new = self.entries[-1].words == "reshape ?"
        entries = (*self.entries[:-1], Entry(_words("reshape", *shape))) if is_new else self.entries
        return replace(self, entries=entries, shape=shape)


def _words(*words: object) -> str:
    return " ".join(map(str, words))


def _require(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise UnsupportedError(otherwise)


def _one(value: Any, what: str) -> int:
    """Return the one number of an option that may be given for each side."""
    numbers = set(np.ravel(value).tolist())
    _require(len(numbers) == 1, f"a different {what} for each side")
    return numbers.pop()


def _weights(*tensors: object) -> None:
    _require(not any(isinstance(each, Flow) for each in tensors), "a product of two activations")


def linear(input: Flow, weight: Tensor, bias: Tensor | None = None, flip: bool = False) -> Flow:
    _weights(weight, bias)
    _require(input.shape[-1:] == (input.width,), "a dense layer for each position apart")
    _require(weight.ndim == 2, "a product with a vector")
    n, positions = weight.shape[flip], input.positions or 1

    def arrange(W: Array) -> Array:
        return (W.T if flip else W).reshape(n, positions, -1).mT.reshape(n, -1)

    flow = input.then("dense", n, sources=(WeightSource(weight, arrange), vector(bias, n)))
    flow = replace(flow.then("no_bias") if bias is None else flow, positions=0)
    return flow.then("reshape ?") if input.shape[1:] else flow


def conv(
    input: Flow,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Flow:
    _weights(weight, bias)
    _require(len(input.shape) == weight.ndim - 1, "X to have an axis for the channels")
    _require(groups == 1 and _one(dilation, "dilation") == 1, "a grouped or dilated convolution")
    _require(not input.positions, "a convolution of embeddings")
    n, _, *kernel = weight.shape
    if isinstance(padding, str):
        padding = [(side - 1) / 2 * (padding == "same") for side in kernel]
    margin = _one(padding, "padding")
    _require(margin % 1 == 0, "more padding on one side than on the other")
    sides = [1] * (2 - len(kernel)) + kernel
    sources = WeightSource(weight, lambda W: W.reshape(n, -1)), vector(bias, n)
    flow = input.then("conv", n, *sides, _one(stride, "stride"), int(margin), sources=sources)
    return flow.then("no_bias") if bias is None else flow


def pool(word: str, input: Flow, kernel_size: Any, stride: Any = None, padding: Any = 0) -> Flow:
    _require(not np.any(padding), "a pooling with padding")
    _require(len(input.shape) > 1 and not input.positions, "a pooling across units")
    return input.then(word, _one(kernel_size, "window"), _one(stride or kernel_size, "stride"))


def max_pool(
    input: Flow,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Flow:
    _require(_one(dilation, "dilation") == 1 and not ceil_mode, "dilation or ceil_mode")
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
    _require(not (ceil_mode or divisor_override), "ceil_mode or divisor_override")
    return pool("mean_pool", input, kernel_size, stride, padding)


def adaptive_pool(word: str, input: Flow, output_size: Any, return_indices: bool = False) -> Flow:
    window, left_over = np.divmod(input.shape[1:], output_size)
    _require(not left_over.any(), "an adaptive pooling whose windows differ")
    return pool(word, input, window.tolist())


def mean(input: Flow, dim: Any = None, keepdim: bool = False) -> Flow:
    axes = sorted(axis % (len(input.shape) + 1) for axis in np.ravel(0 if dim is None else dim))
    _require(axes == [*range(2, len(input.shape) + 1)], "a mean other than that of each channel")
    return adaptive_pool("mean_pool", input, 1).then("reshape ?")


def dropout(input: Flow, p: float = 0.5, training: bool = True, inplace: bool = False) -> Flow:
    _require(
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
    _require(not (training or input.positions), "batch normalisation without running averages")
    n = input.shape[0]
    sources = vector(weight, n, 1), vector(bias, n), vector(running_mean, n), vector(running_var, n)
    return input.then("batch_norm", eps, sources=sources)


def layer_norm(
    input: Flow,
    normalized_shape: Any,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Flow:
    n = input.width
    _require(np.prod(normalized_shape) == n and not input.positions, "a norm for each position")
    return input.then("layer_norm", eps, sources=(vector(weight, n, 1), vector(bias, n)))


def embedding(
    input: Flow, weight: Tensor, padding_idx: Any = None, max_norm: Any = None, *_: Any, **__: Any
) -> Flow:
    _require(max_norm is None, "max_norm")
    flow = input.then("embedding", *weight.shape, sources=(WeightSource(weight, np.transpose),))
    return replace(flow, positions=input.width)


def softmax(word: str, input: Flow, dim: int | None = None, *_: Any, **__: Any) -> Flow:
    _require(len(input.shape) == 1 and dim in (1, -1, None), f"a {word} along another axis")
    return input.then(word)


def bend(word: str, input: Flow, inplace: bool = False) -> Flow:
    return input.then(word)


def leaky_relu(input: Flow, negative_slope: float = 0.01, inplace: bool = False) -> Flow:
    return input.then("leaky_relu", negative_slope)


def elu(input: Flow, alpha: float = 1.0, inplace: bool = False) -> Flow:
    _require(alpha == 1, "an ELU whose alpha is not 1")
    return input.then("elu")


def gelu(input: Flow, approximate: str = "none") -> Flow:
    return input.then("tanh_gelu" if approximate == "tanh" else "gelu")


def add(input: Any, other: Any) -> Flow:
    """Close a residual block, give a product its bias, or shift the inputs."""
    if isinstance(input, Flow) and isinstance(other, Flow):
        skip, branch = sorted((input, other), key=lambda flow: len(flow.entries))
        k = len(skip.entries)
        is_block = branch.entries[:k] == skip.entries and branch.entries[k:]
        is_alike = (skip.shape, skip.scaler) == (branch.shape, branch.scaler)
        _require(is_block and is_alike and not skip.positions, "a sum of two different branches")
        opened = skip.then("branch")
        return replace(branch, entries=opened.entries + branch.entries[k:]).then("add")
    flow, number = (input, other) if isinstance(input, Flow) else (other, input)
    if flow.entries[-1].words == "no_bias" and len(flow.shape) == 1 and np.ndim(number):
        *earlier, product, _ = flow.entries
        biased = replace(product, sources=(product.sources[0], vector(number, flow.width)))
        return replace(flow, entries=(*earlier, biased))
    return scale(flow, centre=-_numbers(number))


def multiply(input: Any, other: Any) -> Flow:
    flow, factor = (input, other) if isinstance(input, Flow) else (other, input)
    with np.errstate(divide="ignore"):
        return scale(flow, spread=1 / _numbers(factor))


def scale(input: Any, centre: Any = 0.0, spread: Any = 1.0) -> Flow:
    is_first = isinstance(input, Flow) and all(
        entry.words.startswith(("inputs", "reshape")) for entry in input.entries
    )
    _require(is_first and np.isfinite(spread).all(), "arithmetic with numbers between its layers")
    both = (np.broadcast_to(each, (1, *input.shape)).ravel() for each in (centre, spread))
    return replace(input, scaler=Scaler.after(input.scaler, *both))


def _numbers(value: Any) -> Array:
    _require(not isinstance(value, Flow), "arithmetic between two activations")
    return np.array(value.detach().numpy() if isinstance(value, Tensor) else value, float)


def _each(names: str, rule: Callable[..., Flow]) -> dict[str, Callable[..., Flow]]:
    return dict.fromkeys(names.split(), rule)


CALLS: dict[str, Callable[..., Flow]] = {
    **{rule.__name__: rule for rule in (linear, mean, batch_norm, layer_norm, embedding)},
    **{rule.__name__: rule for rule in (leaky_relu, elu, gelu)},
    **{word: partial(bend, word) for word in ("relu", "tanh", "sigmoid", "silu")},
    **{word: partial(softmax, word) for word in ("softmax", "log_softmax")},
    "sin": partial(bend, "sine"),
    **_each("matmul mm", lambda input, other: linear(input, other, flip=True)),
    **_each("conv1d conv2d", conv),
    **_each("max_pool1d max_pool2d", max_pool),
    **_each("avg_pool1d avg_pool2d", avg_pool),
    **_each("adaptive_avg_pool1d adaptive_avg_pool2d", partial(adaptive_pool, "mean_pool")),
    **_each("adaptive_max_pool1d adaptive_max_pool2d", partial(adaptive_pool, "max_pool")),
    **_each("dropout dropout1d dropout2d", dropout),
    **_each("add iadd radd", add),
    **_each("mul imul rmul", multiply),
    **_each("sub isub", lambda input, other: scale(input, centre=_numbers(other))),
    **_each("div truediv itruediv", lambda input, other: scale(input, spread=_numbers(other))),
    **_each(
        "view reshape flatten unflatten squeeze unsqueeze view_as reshape_as",
        lambda input, *_, **__: input.then("reshape ?"),
    ),
    **_each("contiguous clone detach to float double long cpu", lambda input, *_, **__: input),
}
