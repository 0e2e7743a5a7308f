"""Training images, each drawn at its place in the narrowest hidden layer."""

import numpy as np

from geoapp.analysis.hidden_space import embed
from geoapp.arrays import Array
from geoapp.data.points import class_of
from geoapp.model.large.images import ImageClassifier
from geoapp.model.lesson import Lesson
from geoapp.plots import shapes
from geoapp.plots.gestures import test, turn
from geoapp.plots.marks import Dots, Drawn, dots, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View
from geoapp.plots.wording import counted

MOST_IMAGES = 150
SIDE = 0.13  # Of an image, where all of them lie within ±1.


def has_hidden_layer(lesson: Lesson) -> bool:
    return len(lesson.sizes) > 2


def narrowest(lesson: Lesson) -> int:
    """Return the number of the narrowest hidden layer: the last, if several are as narrow."""
    return min(range(len(lesson.sizes) - 2, 0, -1), key=lesson.sizes.__getitem__)


def places(lesson: Lesson, view: View) -> Array:
    images, camera = lesson.train_points[:MOST_IMAGES], shapes.camera_matrix(view.camera)[:2]
    morph = (narrowest(lesson) + 1e-9) / len(lesson.layers)
    return embed(lesson, images, len(images), morph, camera)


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
        2: "drawn as they are",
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
    (resting(scattered),),
    lambda lesson, view: (-1.1, 1.1, -1.1, 1.1),
    drag=turn,
    captioned=True,
    applies=lambda lesson, view: has_hidden_layer(lesson),
    describe=describe_space,
    needs=has_hidden_layer,
)
