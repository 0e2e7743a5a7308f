"""Pooling: each window of a map gives just its largest value, or its mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.kind import Backward, ExportedCode, LayerKind, Passage, Weights
from geoapp.nn.layers.maps import Index, Maps, cells, n_windows


@dataclass(frozen=True)
class Pooling(LayerKind):
    image: Maps
    size: int  # A window's side. On a signal, the window has one row.
    kind: Literal["max", "mean"] = "max"
    stride: int = 0  # 0 means the size, so that windows do not overlap.

    def forward(self, weights: Weights, a: Array, passage: Passage) -> tuple[Array, Backward]:
        rows, columns = (cells(*side) for side in self.sides)
        bands, by_rows = self.pool(self.image.images(a), [np.s_[..., r, :, :] for r in rows])
        pooled, by_columns = self.pool(bands, [np.s_[..., c, :] for c in columns])

        def backward(by_output: Array) -> tuple[Array, tuple[()]]:
            return self.image.columns(by_rows(by_columns(self.output.images(by_output)))), ()

        return self.output.columns(pooled), backward

    def pool(self, images: Array, cells: list[Index]) -> tuple[Array, Callable[[Array], Array]]:
        """Pool along one side, and return that with the rule that takes a derivative back."""
        parts = [images[cell] for cell in cells]
        is_max = self.kind == "max"
        pooled = reduce(np.maximum, parts) if is_max else reduce(np.add, parts) / len(parts)

        def backward(by_pooled: Array) -> Array:
            """Give all of the derivative to the first cell that is largest, or share it evenly."""
            by_images = np.zeros_like(by_pooled, shape=(*by_pooled.shape[:-4], *images.shape[-4:]))
            shares = _firsts(parts, pooled) if is_max else [1 / len(parts)] * len(parts)
            for cell, share in zip(cells, shares, strict=True):
                by_part = by_pooled * share
                by_images[cell] = by_images[cell] + by_part if self.overlaps else by_part
            return by_images

        return pooled, backward

    @property
    def overlaps(self) -> bool:
        return 0 < self.stride < self.size

    @cached_property
    def sides(self) -> list[tuple[int, int, int]]:
        """The image's length, the window's, and the stride: first downwards, and then across."""
        _, height, width = self.image
        stride = self.stride or self.size
        return [(height, self.size if height > 1 else 1, stride), (width, self.size, stride)]

    @cached_property
    def output(self) -> Maps:
        return Maps(self.image.channels, *(n_windows(*side) for side in self.sides))

    def n_outputs(self, n_inputs: int) -> int:
        return self.output.size

    def source(self) -> ExportedCode:
        _, window, (step, _) = zip(*self.sides, strict=True)
        lines = (
            f"a = a.reshape(-1, *{tuple(self.image)})",
            f"a = np.lib.stride_tricks.sliding_window_view(a, {window}, axis=(2, 3))",
            f"a = a[:, :, ::{step}, ::{step}].{self.kind}(axis=(4, 5)).reshape(len(a), -1)",
        )
        module = f"nn.{'Max' if self.kind == 'max' else 'Avg'}Pool2d({window}, stride={step})"
        return ExportedCode(lines, module)


def _firsts(parts: list[Array], largest: Array) -> Iterator[Array]:
    """Yield, for each part, where it is the first that holds the largest value."""
    yield (is_taken := parts[0] == largest)
    for part in parts[1:]:
        yield (wins := (part == largest) & ~is_taken)
        is_taken = is_taken | wins
