"""How a model's points, whatever their units, lie in a square from −1 to 1."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Scale
from geoapp.data.grid import Grid
from geoapp.data.sampling import sample
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.dense import Dense
from geoapp.nn.network import Network
from geoapp.plots.pictures.images.pixels import image_shape

from .layers import unit_maps, with_rows

if TYPE_CHECKING:
    from .lesson import ModelLesson

REACH = 0.8  # Of the points. Beyond them is room for the rulers.
ALIKE = 3  # Two inputs whose ranges differ by less than this factor are drawn to one scale.
CHANCES = Scale(np.array([0.5]), np.array([0.5 / REACH]))
MOST_LANES = 12
GOLDEN = (5**0.5 - 1) / 2


def input_scale(rows: Array) -> Scale:
    centre, spread = Scale.fitting(rows, REACH)
    is_alike = len(spread) == 2 and spread.max() < ALIKE * spread.min()
    return Scale(centre.astype(float), np.full(2, spread.max()) if is_alike else spread)


class ModelPlane(Plane):
    """A plane for two inputs. With one, or with many, its height and width show the outputs."""

    grid = Grid(-1, 1, 72)
    lesson: ModelLesson

    @property
    def exists(self) -> bool:
        return self.lesson.main_picture == "plane"

    @property
    def output(self) -> int:
        """The output that is drawn, of several numbers: the selected one, or else the first."""
        lesson, last = self.lesson, len(self.lesson.layers)
        part, is_dense = lesson.selection, lesson.architecture.is_dense(last - 1)
        return (
            min(part.unit, lesson.sizes[-1] - 1) if part and part.layer == last and is_dense else 0
        )

    @property
    def output_scale(self) -> Scale:
        if self.lesson.class_names():
            return CHANCES
        return Scale(*(each[[self.output]] for each in self.lesson.data.target_scale))

    @property
    def lanes(self) -> Array:
        """The height of each class's lane of points. Very many classes share one."""
        n = len(self.lesson.class_names())
        return 0.96 - 1.8 * (np.arange(n) + 0.6) / n if n <= MOST_LANES else np.full(n, 0.05)

    def lift(self, points: Array) -> Array:
        return self.lesson.data.input_scale.undo(points[:, : self.lesson.sizes[0]])

    def project(self, points: Array) -> Array:
        return self.lesson.data.input_scale.apply(points)

    def linear_map(self) -> tuple[Array, Array] | None:
        if not (self.exists and isinstance(self.lesson.architecture.chain[0], Dense)):
            return None
        origin, *steps = self.lesson.encode(self.lift(np.eye(3, 2, -1)))
        return np.column_stack(steps) - origin[:, None], origin

    def limits(self, index: int) -> tuple[float, float]:
        centre, spread = (float(each[index]) for each in self.lesson.data.input_scale)
        return centre - spread, centre + spread

    def leaning(self, Y: Array) -> Array:
        lesson = self.lesson
        if lesson.main_picture == "images":  # Then only a portrait's weights come this way.
            return Y[..., 0]
        if not lesson.class_names():
            return self.output_scale.apply(Y[..., self.output]) / REACH
        return Y[..., 0] if lesson.low else super().leaning(Y)

    def heights(self, Y: Array) -> Array:
        """Return the places along an axis of each class's chance, or of the one drawn output."""
        lesson = self.lesson
        return self.output_scale.apply(
            lesson.chances(Y) if lesson.class_names() else Y[:, [self.output]]
        )

    def places(self, network: Network, rows: Array) -> Array:
        """Return where these points of the lesson's `point_set` are drawn."""
        lesson, points = self.lesson, self.lesson.point_set
        X, y = points.X[rows].reshape(len(rows), -1), points.y[rows]
        if self.exists:
            return self.project(X)
        jitter = rows * GOLDEN % 1 - 0.5
        if lesson.main_picture == "curve":
            up = self.heights(y)[:, 0] if not points.classes else REACH + 0.06 * (1.4 + jitter)
            is_low = (y == 0) & (len(points.classes) == 2) if points.classes else False
            return np.column_stack([self.project(X), np.where(is_low, 0.12 - up, up)])
        said = self.heights(network(lesson.encode(X))).clip(-0.98, 0.98)
        if not points.classes:
            return np.column_stack([self.heights(y), said])
        width = 0.9 / len(set(self.lanes))
        return np.column_stack([said[np.arange(len(y)), y], self.lanes[y] + width * jitter])

    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        lesson, extent = self.lesson, (-1, 1, -1, 1)
        if self.exists:
            return super().portrait(network, path, n)
        if lesson.main_picture == "images":
            return Portrait(outputs=self._first_row(network, n))
        rows = np.arange(lesson.point_set.n_train)
        points = self.places(network, rows[sample(len(rows), min(200, lesson.sample_size))])
        if lesson.main_picture == "results":
            line = [[0, -1], [0, 1]] if lesson.class_names() else [[-1, -1], [1, 1]]
            return Portrait(extent, guides=np.array(line, float), points=points)
        x = np.linspace(-1, 1, 3 * n)[:, None]
        curve = self.heights(network(lesson.encode(self.lift(x))))[:, -1:]
        return Portrait(extent, points=points, lines=np.hstack([x, curve]))

    def folded_rows(self, layer: int, W: Array) -> Array:
        """Return a layer's rows in the form of what they read: (n, channels, height, width)."""
        architecture = self.lesson.architecture
        kind, maps = architecture.weighted[layer - 1], unit_maps(architecture)[layer - 1]
        if isinstance(kind, Convolution):
            return W.reshape(len(W), -1, *kind.kernel)
        if not maps and layer == with_rows(architecture)[0]:
            return self.lesson.image_form.folded(W)
        return W.reshape(len(W), *(maps or (1, *image_shape(W.shape[1]))))

    def _first_row(self, network: Network, n: int) -> Array:
        """Return the first template or kernel as n × n pixels, from −1 to 1."""
        layer = with_rows(network.architecture)[0]
        image = self.folded_rows(layer, network.layers[layer - 1].W[:1])[0].mean(axis=0)
        rows, columns = (np.arange(n) * side // n for side in image.shape)
        return np.asarray(
            image[np.ix_(rows[::-1], columns)].reshape(-1, 1) / (abs(image).max() or 1)
        )
