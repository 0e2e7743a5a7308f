"""A model's layers in words, such as "inputs 2, dense 8, relu, dense 3, softmax".

A saved run holds this text, so it opens without the library that made the model.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, at, quote, suggest
from geoapp.interop.bends import bend_named, is_bend
from geoapp.interop.layers import Lookup, OneToken, Permutation, Times, WithOne
from geoapp.model.settings import read_number, read_whole
from geoapp.nn.activations import LINEAR, Activation
from geoapp.nn.layers.attention import Attention
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.embedding import OneHot
from geoapp.nn.layers.kind import LayerKind, unfolded
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.normalisation import BatchNorm, LayerNorm
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.layers.residual import Residual
from geoapp.nn.layers.tokens import EachToken, Positions
from geoapp.nn.network import Architecture

MOST_WEIGHTS = 2_500_000
MOST_NUMBERS = 4_000_000  # That the layers compute for one point, all together.
MOST_LAYERS, MOST_NESTING = 1000, 20
LARGEST_WINDOW = 32
IDLE = ("reshape", "dropout")  # Neither changes the numbers of a prediction.
ENDINGS = ("softmax", "log_softmax", "both_chances")  # The last gives (1 − σ, σ) for one sum.


@dataclass(frozen=True)
class Blueprint:
    """A model's form: its layers up to the last sums, and what it makes of those."""

    input_shape: tuple[int, ...]  # Of one point. It is empty if X is a plain list of numbers.
    layers: tuple[LayerKind, ...]
    ending: str  # One of ENDINGS, an activation in words, or "" for the sums as they are.
    output_shape: tuple[int, ...]  # Of what the model returns for one point.
    dtype: type[np.floating]
    numbers: int  # That the layers compute for one point, all together.

    @property
    def n_inputs(self) -> int:
        return math.prod(self.input_shape)

    @cached_property
    def n_outputs(self) -> int:
        """The number of the last sums."""
        return self.architecture().sizes[-1]

    def checked(self, X: Array) -> Array:
        """Return the first layer's inputs, unless one is an index that its table does not have."""
        n = getattr(self.layers[0], "n_letters", 0)
        if n and (outside := X[(X < 0) | (n <= X)]).size:
            raise InputError(f"X has the index {outside[0]:g}, and the model knows 0 to {n - 1}.")
        return X

    def architecture(self, output: Activation = LINEAR) -> Architecture:
        bends = (layer.function for layer in unfolded(self.layers) if isinstance(layer, Bend))
        layers = (self.n_inputs, *self.layers)
        return Architecture(layers, next(bends, LINEAR), output, dtype=self.dtype)


@dataclass
class Builder:
    """The layers that have been read so far. Each public method is a word of the text."""

    shape: tuple[int, ...]
    layers: list[LayerKind] = field(default_factory=list)
    branches: list[tuple[int, int]] = field(default_factory=list)  # Each one's start and width.
    numbers: int = 0

    @property
    def _width(self) -> int:
        return math.prod(self.shape)

    @property
    def _maps(self) -> Maps:
        if len(self.shape) not in (2, 3):
            raise InputError("It needs channels of a signal or an image before it.")
        return Maps(self.shape[0], math.prod(self.shape[1:-1]), self.shape[-1])

    @property
    def _sequence(self) -> tuple[int, int]:
        """The number of tokens, each of which is a column, and the numbers in one."""
        if len(self.shape) != 2:
            raise InputError("It needs a sequence of tokens before it.")
        return self.shape[1], self.shape[0]

    def _add(self, layer: LayerKind, shape: tuple[int, ...] | None = None) -> None:
        self.shape = shape or self.shape
        self.layers.append(layer)
        self.numbers += self._width
        if min(self.shape, default=1) < 1:
            raise InputError("Its window is larger than what comes before it.")

    def _slide(self, layer: Convolution | Pooling, cells: int) -> None:
        channels, *sides = layer.output
        self._add(layer, (channels, *sides[3 - len(self.shape) :]))
        self.numbers += cells * math.prod(sides)

    def reshape(self, *sides: str) -> None:
        shape = _wholes(*sides)
        if math.prod(shape) != self._width:
            raise InputError(f"The shape must hold {self._width:,} numbers.")
        self.shape = shape

    def dense(self, units: str) -> None:
        (n,) = _wholes(units)
        self._add(Dense(self._width, n), (n,))

    def conv(self, filters: str, height: str, width: str, stride: str, padding: str) -> None:
        (n,), (h, w, step) = _wholes(filters), _wholes(height, width, stride, most=LARGEST_WINDOW)
        margin = read_whole(padding, "The padding", 0, LARGEST_WINDOW)
        layer = Convolution(self._maps, n, (h, w), step, margin)
        self._slide(layer, layer.dense.n_in)

    def no_bias(self) -> None:
        match self.layers[-1:]:
            case [Dense() | Convolution() as layer]:
                self.layers[-1] = replace(layer, biased=False)
            case [EachToken(length, Dense() as layer)]:
                self.layers[-1] = EachToken(length, replace(layer, biased=False))
            case _:
                raise InputError("It must follow dense, token_dense or conv.")

    def max_pool(self, size: str, stride: str) -> None:
        side, step = _wholes(size, stride, most=32 * LARGEST_WINDOW)
        self._slide(Pooling(self._maps, side, "max", step), 0)

    def mean_pool(self, size: str, stride: str) -> None:
        side, step = _wholes(size, stride, most=32 * LARGEST_WINDOW)
        self._slide(Pooling(self._maps, side, "mean", step), 0)

    def dropout(self, rate: str) -> None:
        self._add(Dropout(read_number(rate, "The rate", 0, 0.999)))

    def layer_norm(self, epsilon: str) -> None:
        self._add(LayerNorm(self._width, read_number(epsilon, "ε", 1e-30, 1)))

    def batch_norm(self, epsilon: str) -> None:
        channels, image = math.prod(self.shape[:1]), self._maps if self.shape[1:] else None
        self._add(BatchNorm(channels, read_number(epsilon, "ε", 1e-30, 1), image))

    def embedding(self, letters: str, dimensions: str) -> None:
        n, size = _wholes(letters, dimensions)
        self._add(Lookup(n, size), (size, self._width))

    def one_hot(self, letters: str) -> None:
        (n,) = _wholes(letters)
        self._add(OneHot(n), (n, self._width))

    def times(self, factor: str, shift: str) -> None:
        self._add(Times(*(read_number(n, "Each number", -1e18, 1e18) for n in (factor, shift))))

    def permute(self, *order: str) -> None:
        if sorted(axes := _wholes(*order)) != [*range(1, len(self.shape) + 1)] or len(axes) > 8:
            raise InputError("It must name each axis of a point once, counting from 1.")
        self._add(Permutation(self.shape, axes), tuple(self.shape[axis - 1] for axis in axes))

    def positions(self) -> None:
        self._add(Positions(*self._sequence))

    def token_dense(self, units: str) -> None:
        (length, size), (n,) = self._sequence, _wholes(units)
        self._add(EachToken(length, Dense(size, n)), (n, length))

    def token_norm(self, epsilon: str) -> None:
        length, size = self._sequence
        self._add(EachToken(length, LayerNorm(size, read_number(epsilon, "ε", 1e-30, 1))))

    def with_one(self) -> None:
        length, size = self._sequence
        self._add(WithOne(length), (size + 1, length))

    def attention(self, heads: str, dimensions: str) -> None:
        (length, size), (n, d) = self._sequence, _wholes(heads, dimensions)
        self.numbers += n * length * (2 * length + 3 * d)
        self._add(Attention(length, size, d, n), (n * d, length))

    def causal(self) -> None:
        if not (self.layers and isinstance(self.layers[-1], Attention)):
            raise InputError("It must follow attention.")
        self.layers[-1] = replace(self.layers[-1], causal=True)

    def token(self, place: str) -> None:
        length, size = self._sequence
        self._add(OneToken(length, read_whole(place, "The place", 0, length - 1)), (size,))

    def branch(self) -> None:
        self.branches.append((len(self.layers), self._width))
        if len(self.branches) > MOST_NESTING:
            raise InputError(f"At most {MOST_NESTING} branches may lie inside one another.")

    def add(self) -> None:
        start, width = self.branches.pop() if self.branches else (len(self.layers), 0)
        if width != self._width or start == len(self.layers):
            raise InputError("It must close a branch that gives as many numbers as it takes.")
        self.layers[start:] = [Residual(tuple(self.layers[start:]))]


WORDS: dict[str, Callable[..., None]] = {
    name: method for name, method in vars(Builder).items() if callable(method) and name[0] != "_"
}


def _wholes(*texts: str, most: int = MOST_NUMBERS) -> tuple[int, ...]:
    return tuple(read_whole(text, "Each number", 1, most) for text in texts)


@lru_cache(maxsize=64)
def read_blueprint(text: str) -> Blueprint:
    """Return the blueprint that a text describes, or raise an InputError that names the fault."""
    entries = [entry.split() or [""] for entry in text.split(",")]
    dtype = np.float32 if entries[0] == ["float32"] else np.float64
    (first, *sides), *rest = entries[dtype is np.float32 :] or [[""]]
    if first != "inputs":
        raise InputError('A model begins with the shape of its inputs, such as "inputs 2".')
    if len(rest) > MOST_LAYERS:
        raise InputError(f"A model may have at most {MOST_LAYERS:,} layers.")
    builder, ending = Builder(_wholes(*sides)), ""
    last = max((k for k, entry in enumerate(rest) if entry[0] not in IDLE), default=0)
    for k, (word, *numbers) in enumerate(rest):
        with at(quote(entry := " ".join([word, *numbers]))):
            if k == last and (entry in ENDINGS or is_bend(word)):
                ending = entry
                builder.shape = (
                    (2,) if entry == "both_chances" and builder.shape == (1,) else builder.shape
                )
            else:
                _build(builder, word, numbers)
    blueprint = Blueprint(
        _wholes(*sides), tuple(builder.layers), ending, builder.shape, dtype, builder.numbers
    )
    _check(blueprint, builder)
    return blueprint


def _build(builder: Builder, word: str, numbers: list[str]) -> None:
    if is_bend(word):
        builder._add(Bend(bend_named(" ".join([word, *numbers]))))
    elif word in ENDINGS:
        raise InputError("It can only come last.")
    elif word not in WORDS:
        raise InputError(f"There is no such layer. {suggest(word, WORDS)}")
    else:
        try:
            WORDS[word](builder, *numbers)
        except TypeError:
            raise InputError("It has too few numbers, or too many.") from None


def _check(blueprint: Blueprint, builder: Builder) -> None:
    architecture = blueprint.architecture()
    if builder.branches:
        raise InputError("A branch is never added back.")
    if not architecture.weighted:
        raise InputError("The model has no weights.")
    if architecture.n_weights > MOST_WEIGHTS:
        raise InputError(
            f"The model has {architecture.n_weights:,} weights, and the limit is {MOST_WEIGHTS:,}."
        )
    if builder.numbers + blueprint.n_inputs > MOST_NUMBERS:
        raise InputError(f"The model computes over {MOST_NUMBERS:,} numbers for each example.")
    if blueprint.ending == "both_chances" and architecture.sizes[-1] != 1:
        raise InputError("both_chances must follow a single sum.")
    if blueprint.ending not in ("", *ENDINGS):
        bend_named(blueprint.ending)
