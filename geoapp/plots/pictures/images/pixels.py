"""Small images with sharp pixels, such as digits or a matrix: where they lie, and their columns.

An image's first row is its top one, as in a matrix.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.plots import palette
from geoapp.plots.marks import Boxes, Columns, Extent, Key, Labels, Pixels
from geoapp.plots.view import View

SIGNED_KEY = Key("signed", "positive", "+", before="−")
PIXEL_TIP = "row {row}, column {column}: about {value}"  # A byte holds two digits of a value.


class Pixel(NamedTuple):
    """One pixel of a `Pixels` mark, counted from 0. As text it is "tile:row:column"."""

    tile: int
    row: int
    column: int


def read_pixel(text: object, shape: Sequence[int]) -> Pixel:
    """Return the pixel that a tap or a drag names, in images of shape (n, rows, columns)."""
    fields = str(text).split(":")
    if len(fields) == 3 and all(field.isdecimal() and len(field) < 8 for field in fields):
        pixel = Pixel(*map(int, fields))
        if all(index < size for index, size in zip(pixel, shape, strict=True)):
            return pixel
    raise InputError(f"There is no pixel {quote(text)} here.")


def hovered_pixel(view: View, mark: str, shape: Sequence[int]) -> Pixel | None:
    """Return the pixel of this mark that the pointer rests on, if there is one."""
    try:
        return read_pixel(view.hovered[1], shape) if view.hovered[0] == mark else None
    except InputError:  # The images have shrunk under the pointer.
        return None


def image_shape(n: int) -> tuple[int, int]:
    """Return the rows and columns of the squarest rectangle that holds exactly n numbers."""
    rows = max(k for k in range(1, math.isqrt(n) + 1) if n % k == 0)
    return rows, n // rows


def block(count: int, size: int, holding: int) -> range:
    """Return the block of at most `size` things that holds one of them, to show a large layer."""
    return range(count)[holding - holding % size :][:size]


def largest(values: Array) -> float:
    """Return the size of the value that gets the full colour."""
    return max(float(np.abs(np.nan_to_num(values)).max()), 1e-6)


def inked(**behaviour: Any) -> Pixels:
    """Return a mark for values from 0 to 1, drawn in the theme's ink on a faint ground."""
    return Pixels(cmap=palette.INKS, **behaviour)


def signed(**behaviour: Any) -> Pixels:
    """Return a mark for values of either sign, drawn in the colours of weights."""
    return Pixels(cmap=palette.SIGNED, **behaviour)


def tinted(**behaviour: Any) -> Pixels:
    """Return a mark for `Tiles.tinted_images`: each in its class's colour, with no ground."""
    return Pixels(cmap=palette.CLASS_INKS, **behaviour)


def coloured() -> Pixels:
    """Return a mark for the colour images of `Tiles.photographs`."""
    return Pixels(cmap=palette.COLOURS)


def outline(**style: Any) -> Boxes:
    """Return a mark that draws a frame around a tile, a window or a pixel."""
    return Boxes(**{"fill_alpha": 0, "line_color": palette.INK, "line_width": 2, **style})


def captions(**style: Any) -> Labels:
    """Return a mark for `Tiles.captions`, which stand just under their tiles."""
    usual = {"text_color": palette.MUTED, "text_font_size": "12px", "text_baseline": "alphabetic"}
    return Labels(**{**usual, "y_offset": 14, **style})


@dataclass(frozen=True, eq=False)
class Tiles:
    """The places of some images of one size. A slice of it holds the places of some of them."""

    corners: Array  # The top left corner of each, with the shape (n, 2).
    width: float = 1
    height: float = 1

    @classmethod
    def grid(
        cls,
        count: int,
        across: int = 0,  # Tiles in a line. With 0, the grid is as square as it can be.
        corner: tuple[float, float] = (0, 0),  # The grid's top left.
        size: float = 1,
        gap: tuple[float, float] = (0.1, 0.1),  # Across and down, as shares of a tile.
    ) -> Self:
        """Return square tiles in reading order."""
        line, place = np.divmod(np.arange(count), across or math.ceil(math.sqrt(count)) or 1)
        steps = np.column_stack([place * (1 + gap[0]), -line * (1 + gap[1])])
        return cls(corner + size * steps, size, size)

    @classmethod
    def around(cls, centres: Array, size: float = 1) -> Self:
        """Return square tiles with these centres."""
        return cls(np.reshape(centres, (-1, 2)) + np.array([-size, size]) / 2, size, size)

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, which: Any) -> "Tiles":
        return Tiles(self.corners[which].reshape(-1, 2), self.width, self.height)

    @property
    def centres(self) -> Array:
        return self.corners + np.array([self.width, -self.height]) / 2

    def fitted(self, shape: Sequence[int]) -> "Tiles":
        """Return square tiles cut to an image's shape, so that its pixels are square too."""
        width, height = (max(side / max(shape), 0.15) for side in shape[::-1])
        cut = np.array([self.width * (1 - width), -self.height * (1 - height)]) / 2
        return Tiles(self.corners + cut, self.width * width, self.height * height)

    def extent(self, margin: float = 0.05, below: float = 0) -> Extent:
        """Return an extent that holds all the tiles, with more room `below` for captions."""
        (left, bottom), (right, top) = self.corners.min(axis=0), self.corners.max(axis=0)
        bottom -= self.height + below
        return left - margin, right + self.width + margin, bottom - margin, top + margin

    def images(self, values: Array, scale: float | Array = 1, **more: Any) -> Columns:
        """Return the columns of an `inked` or a `signed` mark, for values (n, rows, columns).

        A value of `scale` gets the full colour. It is one number, or one for each tile.
        """
        scales = np.full(len(self), scale, np.float32).clip(1e-30)
        levels = palette.levels(values / scales[:, None, None])
        return {"image": levels, **self._places(), "scale": scales, **more}

    def tinted_images(self, values: Array, classes: Array, **more: Any) -> Columns:
        """Return the columns of a `tinted` mark, for values from 0 to 1."""
        first = np.asarray(classes)[:, None, None] % len(palette.CLASSES) * palette.SHADES
        levels = first + values.clip(0, 1) * (palette.SHADES - 1) + 0.5
        return {"image": levels.astype(np.uint8), **self._places(), **more}

    def photographs(self, shades: Array, grey: str, colour: str) -> dict[str, Columns]:
        """Return images (n, channels, rows, columns) for an `inked` or a `coloured` mark, by name.

        Their values run from 0 to 1. Three channels are red, green and blue.
        """
        *_, channels, rows, columns = shades.shape
        tiles = self.fitted((rows, columns))
        if channels != 3:
            return {grey: tiles.images(shades.mean(axis=1))}
        steps = np.divmod((24 * shades).round().astype(np.uint8), 5)
        coarse, fine = (25 * each[:, 0] + 5 * each[:, 1] + each[:, 2] for each in steps)
        twice = tiles[np.tile(np.arange(len(self)), 2)]
        return {colour: {"image": np.vstack([coarse, 125 + fine]), **twice._places()}}

    def captions(self, texts: Sequence[str], **more: Any) -> Columns:
        x, y = self.corners.T
        return {"x": x + self.width / 2, "y": y - self.height, "text": list(texts), **more}

    def frames(self, **more: Any) -> Columns:
        """Return the columns of an `outline` mark around each tile."""
        x, y = self.corners.T
        return {"left": x, "right": x + self.width, "bottom": y - self.height, "top": y, **more}

    def windows(self, pixels: Any, shape: Sequence[int], side: int = 1) -> Columns:
        """Return the columns of an `outline` mark around squares of `side` pixels.

        Each of `pixels` is the (tile, row, column) of a square's top left. `shape` is the images'.
        """
        tile, row, column = np.reshape(pixels, (-1, 3)).astype(int).T
        pitch = np.array([self.width / shape[-1], -self.height / shape[-2]])
        corners = self.corners[tile] + pitch * np.column_stack([column, row])
        return Tiles(corners, *np.abs(side * pitch)).frames()

    def tile_at(self, point: Array) -> int | None:
        """Return the uppermost tile under a point, if there is one."""
        under = np.flatnonzero((2 * abs(point - self.centres) <= (self.width, self.height)).all(1))
        return int(under[-1]) if len(under) else None

    def in_pixels(self, point: Array, tile: int, shape: Sequence[int]) -> Array:
        """Return a point's (row, column) in a tile, with each pixel's centre at whole numbers."""
        across, down = (point - self.corners[tile]) / (self.width, -self.height)
        return np.array([down * shape[-2], across * shape[-1]]) - 0.5

    def _places(self) -> Columns:
        (x, y), each = self.corners.T, np.ones(len(self))
        return {"x": x, "y": y - self.height, "dw": self.width * each, "dh": self.height * each}


def stroke(shape: Sequence[int], start: Array, end: Array, radius: float) -> Array:
    """Return how much of each pixel a round brush covers, from 0 to 1, between two (row, column).

    The radius is in pixels, and the stroke's edge fades over one more.
    """
    offsets, along = np.moveaxis(np.indices(shape[-2:]), 0, -1) - start, end - start
    share = (offsets @ along / (along @ along or 1)).clip(0, 1)
    distances = np.linalg.norm(offsets - share[..., None] * along, axis=-1)
    return np.asarray(radius + 0.5 - distances).clip(0, 1)
