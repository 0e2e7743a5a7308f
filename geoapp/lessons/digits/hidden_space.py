"""Training images, each drawn at its place in the narrowest hidden layer."""

import numpy as np

from geoapp.analysis.hidden_space import embed
from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import class_of
from geoapp.errors import counted
from geoapp.model.large.images import ImageClassifier
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import test, turn
from geoapp.plots.marks import Dots, Drawn, Images, Paths, dots, drawing, paths, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View

MOST_IMAGES = 150
SIDE = 0.13  # Of an image, where all of them lie within ±1.
GRID = Grid(-1.1, 1.1, 56)


def has_hidden_layer(lesson: Lesson) -> bool:
    return len(lesson.sizes) > 2


def narrowest(lesson: Lesson) -> int:
    """Return the number of the narrowest hidden layer: the last, if several are as narrow."""
    return min(range(len(lesson.sizes) - 2, 0, -1), key=lesson.sizes.__getitem__)


def is_plane(lesson: Lesson) -> bool:
    return lesson.sizes[narrowest(lesson)] == 2


def _sums(lesson: Lesson) -> tuple[Array, Array, Array]:
    """Return the images' sums in a layer of two units, and each sum's middle and half its range.

    The units' values would do too, but their activation piles the images up along the edges.
    """
    Z = lesson.network.forward(lesson.data.X[:MOST_IMAGES]).Z[narrowest(lesson) - 1]
    low, high = Z.min(axis=0), Z.max(axis=0)
    return Z, (low + high) / 2, ((high - low) / 2).clip(1e-9)


def places(lesson: Lesson, view: View) -> Array:
    if is_plane(lesson):
        Z, middle, reach = _sums(lesson)
        return np.asarray((Z - middle) / reach)
    images, camera = lesson.train_points[:MOST_IMAGES], shapes.camera_matrix(view.camera)[:2]
    morph = (narrowest(lesson) + 1e-9) / len(lesson.layers)
    return embed(lesson, images, len(images), morph, camera)


@drawing(
    "network", "data",
    regions=Images(cmap=palette.CLASS_REGIONS, alpha=0.45),
    borders=Paths(line_color=palette.NEUTRAL, line_alpha=0.6, line_join="round"),
)  # fmt: skip
def regions(lesson: Lesson, view: View) -> Drawn:
    """Draw which class the later layers choose at each place of a plane of two sums."""
    if not is_plane(lesson):
        return {}
    (_, middle, reach), k = _sums(lesson), narrowest(lesson)
    bends, Z = lesson.architecture.activations, middle + reach * GRID.points
    for (W, b), bend in zip(lesson.layers[k:], bends[k - 1 : -1], strict=True):
        Z = bend.apply(Z) @ W.T + b
    Y = bends[-1].apply(Z)
    return {"regions": plane.regions(GRID, Y), "borders": paths(shapes.boundary(GRID, Y))}


@drawing(
    "network", "data", "camera",
    images=pixels.tinted(),
    targets=Dots(drawn=False, tap=test, tip="{name}", reach=12),
)  # fmt: skip
def scattered(lesson: ImageClassifier, view: View) -> Drawn:
    seen, side, names = places(lesson, view), lesson.side, lesson.class_names()
    images = lesson.train_points[: len(seen)].reshape(-1, side, side)
    classes = class_of(lesson.data.T[: len(seen)])
    return {
        "images": Tiles.around(seen, SIDE).tinted_images(images, classes),
        "targets": dots(
            seen, part=list(map(str, range(len(seen)))), name=[names[k] for k in classes]
        ),
    }


def how_seen(lesson: Lesson) -> str:
    k = narrowest(lesson)
    how = {
        1: "drawn from left to right",
        2: "its two sums. Each tint is one class’s region",
        3: "which a drag turns",
    }.get(lesson.sizes[k], "seen along the two directions that best tell the classes apart")
    return f"In layer {k} an image is {counted(lesson.sizes[k], 'number')}, {how}."


def describe_space(lesson: ImageClassifier, view: View) -> str:
    seen = places(lesson, view)
    classes, distances = class_of(lesson.data.T[: len(seen)]), seen[:, None] - seen
    nearest = ((distances**2).sum(axis=-1) + 9 * np.eye(len(seen))).argmin(axis=1)
    alike = f"{(classes[nearest] == classes).sum()} of {counted(len(seen), 'training image')}"
    return f"{how_seen(lesson)} {alike} lie next to one of their own class."


HIDDEN_IMAGES = Picture(
    "hidden_space",
    "Hidden space",
    (resting(regions), resting(scattered)),
    lambda lesson, view: (-1.1, 1.1, -1.1, 1.1),
    drag=turn,
    captioned=True,
    applies=lambda lesson, view: has_hidden_layer(lesson),
    describe=describe_space,
    needs=has_hidden_layer,
)
