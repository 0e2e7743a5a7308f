"""How a row of inputs is an image: its shape, and which numbers stand for paper and for ink."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array
from geoapp.data.handwriting import MNIST, Hand, prepare


@dataclass(frozen=True, eq=False)
class ImageForm:
    """The form of a lesson's images. By default they are grey, and prepared as MNIST's are."""

    height: int
    width: int
    channels: int = 1
    channels_last: bool = False  # Whether a pixel's channels lie side by side in the row.
    paper: Array | float = 0  # The inputs of a blank image: one number, or one for each input.
    ink: Array | float = 1  # Those of an image that is all ink. In colour, that is white.
    hand: Hand = MNIST

    def folded(self, rows: Array) -> Array:
        """Return rows with an entry for each input as images: (n, channels, height, width)."""
        if self.channels_last:
            return rows.reshape(-1, self.height, self.width, self.channels).transpose(0, 3, 1, 2)
        return rows.reshape(-1, self.channels, self.height, self.width)

    def shades(self, rows: Array) -> Array:
        """Return rows of inputs as images, with 0 for paper and 1 for ink."""
        return self.folded(((rows - self.paper) / (self.ink - self.paper)).clip(0, 1))

    def written(self, strokes: Sequence[Array]) -> Array:
        """Return the row of inputs that a drawing becomes."""
        side = min(self.height, self.width)
        margins = [((n - side) // 2, (n - side + 1) // 2) for n in (self.height, self.width)]
        image = np.pad(prepare(strokes, side, self.hand), margins).round(3)
        shades = np.stack([image] * self.channels, axis=-1 if self.channels_last else 0).ravel()
        return np.asarray(self.paper + shades * (self.ink - self.paper))
