"""The convolution: a dense layer that is slid along. Each window is a point, each filter a row."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.dense import Dense, Layer
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Shapes
from geoapp.nn.layers.maps import Index, Maps, cells, n_windows


@dataclass(frozen=True)
class Convolution(LayerKind):
    image: Maps  # A signal in one dimension is an image of height 1.
    filters: int
    kernel: tuple[int, int]  # A window's height and width.
    stride: int = 1
    padding: int = 0  # Zeros on each side. A signal gets none above or below.
    biased: bool = True

    def forward(self, weights: Layer, a: Array, passage: Passage) -> tuple[Array, Backward]:
        z, dense_backward = self.dense.forward(weights, self.cut(a), passage)

        def backward(delta: Array) -> tuple[Array, tuple[Array | None, ...]]:
            """Go back as the dense layer does, which sums a weight's gradient over all its uses."""
            by_windows, by_weights = dense_backward(delta.reshape(z.shape))
            return self.add_up(by_windows), by_weights

        return z.reshape(*z.shape[:-2], self.output.size, -1), backward

    def cut(self, a: Array) -> Array:
        """Return a column for each window of each point."""
        images, (channels, _, _), (_, *places) = self.image.images(a), self.image, self.output
        stack, n = a.shape[:-2], a.shape[-1]
        padded = np.zeros_like(a, shape=(*stack, *self.padded, n), order="C")
        padded[self.inner] = images
        windows = np.empty_like(padded, shape=(*stack, channels, len(self.cells), *places, n))
        for k, cell in enumerate(self.cells):
            windows[..., k, :, :, :] = padded[cell]
        return windows.reshape(*stack, self.dense.n_in, -1)

    def add_up(self, by_windows: Array) -> Array:
        """Return the derivative by each input: the sum over all the windows that hold it."""
        stack, (_, *places) = by_windows.shape[:-2], self.output
        parts = by_windows.reshape(*stack, self.image.channels, len(self.cells), *places, -1)
        by_padded = np.zeros_like(parts, shape=(*stack, *self.padded, parts.shape[-1]))
        for k, cell in enumerate(self.cells):
            by_padded[cell] += parts[..., k, :, :, :]
        return self.image.columns(by_padded[self.inner])

    @cached_property
    def dense(self) -> Dense:
        return Dense(self.image.channels * math.prod(self.kernel), self.filters, self.biased)

    @cached_property
    def margins(self) -> tuple[int, int]:
        """The rows of zeros above the image, and the columns of zeros to its left."""
        return 0 if self.image.height == self.kernel[0] == 1 else self.padding, self.padding

    @cached_property
    def padded(self) -> Maps:
        (channels, height, width), (top, left) = self.image, self.margins
        return Maps(channels, height + 2 * top, width + 2 * left)

    @cached_property
    def inner(self) -> Index:
        """The index of the image within the padded one."""
        (_, height, width), (top, left) = self.image, self.margins
        return np.s_[..., top : top + height, left : left + width, :]

    @cached_property
    def cells(self) -> list[Index]:
        """For each cell of the kernel, the index of the padded image's pixels that it visits."""
        sides = (
            cells(n, k, self.stride) for n, k in zip(self.padded[1:], self.kernel, strict=True)
        )
        return [np.s_[..., rows, columns, :] for rows, columns in product(*sides)]

    @cached_property
    def output(self) -> Maps:
        sides = zip(self.padded[1:], self.kernel, strict=True)
        return Maps(self.filters, *(n_windows(n, k, self.stride) for n, k in sides))

    @cached_property
    def windows(self) -> Array:
        """The input that each weight of a filter (row) meets at each place (column), or else −1."""
        return self.cut(np.arange(1, self.image.size + 1)[:, None]) - 1

    @property
    def shapes(self) -> Shapes:
        return self.dense.shapes

    def n_outputs(self, n_inputs: int) -> int:
        return self.output.size

    def start(self, seed: int, k: int) -> Layer:
        return self.dense.start(seed, k)

    def source(self) -> ExportedCode:
        (top, left), step = self.margins, self.stride
        lines = (
            f"a = np.pad(a.reshape(-1, *{tuple(self.image)}), [(0,), (0,), ({top},), ({left},)])",
            f"a = np.lib.stride_tricks.sliding_window_view(a, {self.kernel}, axis=(2, 3))",
            f"a = a[:, :, ::{step}, ::{step}].transpose(0, 1, 4, 5, 2, 3)  # A column is a window.",
            f"a = {{W}} @ a.reshape(len(a), {self.dense.n_in}, -1) + {{b}}[:, None]",
            "a = a.reshape(len(a), -1)",
        )
        options = [
            f"{self.image.channels}, {self.filters}, kernel_size={self.kernel}",
            *[f"stride={step}"] * (step > 1),
            *[f"padding={self.margins}"] * bool(left),
            *["bias=False"] * (not self.biased),
        ]
        names = ("weight", "bias" if self.biased else None)
        return ExportedCode(lines, f"nn.Conv2d({', '.join(options)})", names)
