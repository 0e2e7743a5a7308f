"""A network's layers of filters as the pictures read them, and the one filter that they follow."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part
from geoapp.model.lesson import Lesson
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait, of_image
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.kind import unfolded
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.network import Architecture, Network
from geoapp.plots.pictures.images.pixels import largest


class FilterLayer(NamedTuple):
    """A convolution, with whatever pools or bends its maps before the next weights read them."""

    layer: int  # From 1, as in a `Part`.
    kind: Convolution
    pooled: Maps

    def kernels(self, W: Array) -> Array:
        """Return each row of W folded into its kernels: (filters, channels, height, width)."""
        return W.reshape(self.kind.filters, self.kind.image.channels, *self.kind.kernel)

    def maps(self, lesson: Lesson) -> tuple[Array, Array, Array]:
        """Return what the stage reads for the probe, its sums, and what it hands on."""
        (Z, A), k = lesson.trace(), self.layer
        shapes = self.kind.image, self.kind.output, self.pooled
        return A[k - 1].reshape(shapes[0]), Z[k - 1].reshape(shapes[1]), A[k].reshape(shapes[2])


@lru_cache(maxsize=32)
def stages(architecture: Architecture) -> tuple[FilterLayer, ...]:
    found, k = list[FilterLayer](), 0
    for layer in unfolded(architecture.chain):
        k += bool(layer.shapes)
        if isinstance(layer, Convolution):
            found.append(FilterLayer(k, layer, layer.output))
        elif isinstance(layer, Pooling) and found:
            found[-1] = found[-1]._replace(pooled=layer.output)
    return tuple(found)


class Focus(NamedTuple):
    """A filter, the map of its input that is on show, and a row of its kernel for that map."""

    stage: FilterLayer
    filter: int
    channel: int
    row: int

    def kernel(self, W: Array) -> Array:
        return np.asarray(self.stage.kernels(W)[self.filter, self.channel])

    def weights(self, lesson: Lesson) -> Array:
        return self.kernel(lesson.layers[self.stage.layer - 1].W)

    def scale(self, weights: Array) -> float:
        """Return the size of a weight that gets the full colour, and that a brush paints."""
        return max(largest(weights), 1 / self.stage.kind.image.channels)

    def parts(self) -> list[list[Part]]:
        """Return the kernel's weights, row by row."""
        kind = self.stage.kind
        columns = np.arange(kind.shapes["W"][1]).reshape(-1, *kind.kernel)[self.channel].tolist()
        return [[Part(self.stage.layer, self.filter, j, "W") for j in row] for row in columns]


def focus_of(lesson: Lesson) -> Focus:
    """Return the filter that the selection belongs to or reads from, or else the first."""
    every, part = stages(lesson.architecture), lesson.selection or Part(0, 0)
    stage = next((each for each in reversed(every) if each.layer <= part.layer), every[0])
    (height, width), number = stage.kind.kernel, 0
    if part.layer == stage.layer and part.name:
        if part.source is not None:
            return Focus(stage, part.unit, *divmod(part.source // width, height))
        number = part.unit
    elif part.layer == stage.layer + 1 and part.source is not None:
        number = part.source // (stage.pooled.height * stage.pooled.width)
    return Focus(stage, number, 0, height // 2)


def offsets(kernel: Array) -> Array:
    """Return how far below its middle each entry of a kernel lies, and how far to the right."""
    return np.asarray((np.indices(kernel.shape).T - np.subtract(kernel.shape, 1) / 2).T)


def short(value: float, side: int = 3) -> str:
    """Return a number in few enough characters for a cell of such a kernel: −.25, 1.5 or 0."""
    if np.isnan(value):  # An exercise hides it.
        return "?"
    decimals = int(abs(value) < 9.95) + int(abs(value) < 0.995 and side < 4)
    text = f"{value:z.{decimals}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace("0.", ".").replace("-", "−")


class FilterPlane(Plane):
    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return a run's first few kernels, side by side in a square."""
        stage = stages(network.architecture)[0]
        kernels = stage.kernels(network.layers[stage.layer - 1].W)[:9, 0]
        across = int(np.ceil(np.sqrt(len(kernels))))
        framed = np.pad(kernels, ((0, across**2 - len(kernels)), (0, 1), (0, 1)))
        sheet = np.block([list(line) for line in np.split(framed, across)])[:-1, :-1]
        return of_image(sheet / largest(sheet), n, "weights")
