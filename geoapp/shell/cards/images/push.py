"""The Push card of a classifier of images: a faint change along the gradient fools it.

This is the fast gradient sign method of Goodfellow, Shlens and Szegedy (2015).
"""

from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.data.images import scrambled
from geoapp.data.points import Data, class_of
from geoapp.data.sampling import sample
from geoapp.live.frames import Frame, readout
from geoapp.model.large.images import ImageClassifier
from geoapp.model.looks import MOST_PUSH
from geoapp.model.settings import read_number
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Network
from geoapp.plots import palette
from geoapp.plots.marks import Drawn, Labels, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.page import Page

TILES = Tiles.grid(3, across=3, gap=(0.3, 0))
MOST_SCORED = 500


def uphill(network: Network, X: Array, T: Array) -> Array:
    """Return the sign of the loss's derivative by each pixel of each image."""
    # In float32, a very sure network's δ = y − t rounds to 0 for the right class.
    precise = Network(network.architecture, network.theta.astype(float))
    return np.sign(precise.backward(X, T, CROSS_ENTROPY).by_input).astype(np.int8)


def pushed(X: Array, direction: Array, distance: float) -> Array:
    """Return the images with each pixel moved so far, but no further than paper or full ink."""
    return np.clip(X + np.float32(distance) * direction, 0, 1)


def _pushing(lesson: ImageClassifier, view: View) -> tuple[Array, list[str]]:
    """Return the probe, the push's direction and the result, and how the two images are read.

    An image with no known class is pushed away from the class that it is read as.
    """
    network, names, x = lesson.network, lesson.class_names(), lesson.encode(lesson.probe[None])
    right = lesson.probe_class()
    T = np.eye(len(names))[[int(network(x).argmax()) if right is None else right]]
    direction = uphill(network, x, T)
    three = np.vstack([x, direction, pushed(x, direction, view.push)])
    verdicts = [f"read as “{names[y.argmax()][:12]}”: {y.max():.0%}" for y in network(three[::2])]
    return scrambled(three, undo=True) if lesson.scramble else three, verdicts


@drawing(
    "network", "probe", "data", "push",
    images=pixels.inked(),
    change=pixels.signed(),
    signs=Labels(text_color=palette.MUTED, text_font_size="22px"),
    verdicts=pixels.captions(text_color=palette.INK),
)  # fmt: skip
def equation(lesson: ImageClassifier, view: View) -> Drawn:
    three, (before, after) = _pushing(lesson, view)
    three, (x, y) = three.reshape(3, lesson.side, lesson.side), TILES.centres.T
    return {
        "images": TILES[::2].images(three[::2]),
        "change": TILES[1].images(three[[1]], 2),
        "signs": {"x": (x[1:] + x[:-1]) / 2, "y": y[1:], "text": ["+", "="]},
        "verdicts": TILES.captions([before, f"{view.push:g} × the way uphill", after]),
    }


def describe_push(lesson: ImageClassifier, view: View) -> str:
    before, after = _pushing(lesson, view)[1]
    return f"The image is {before}. With each pixel pushed by {view.push:.2f}, it is {after}."


@lru_cache(maxsize=2)  # The slider changes only the distance.
def _scored(network: Network, test: Data) -> tuple[Array, Array, Array]:
    rows = sample(len(test.X), MOST_SCORED)
    return test.X[rows], class_of(test.T[rows]), uphill(network, test.X[rows], test.T[rows])


@readout("network", "data", "shift", "push", rest=1.0)
def pushed_accuracy(lesson: ImageClassifier, view: View) -> Frame:
    if not len(lesson.test_set.X):
        return {"push": view.push, "pushed_accuracy": ""}
    X, classes, direction = _scored(lesson.network, lesson.test_set)
    before, after = (
        (class_of(lesson.network(pushed(X, direction, distance))) == classes).mean()
        for distance in (0, view.push)
    )
    words = f"Of {len(X):,} test images, it reads {before:.1%}"
    words += f", and {after:.1%} after this push." if view.push else "."
    return {"push": view.push, "pushed_accuracy": words}


@action()
def push(page: Page, message: Message) -> None:
    page.view.push = read_number(message.get("value"), "The push", 0, MOST_PUSH)


EQUATION = Picture(
    "push",
    "Each pixel moves the way that raises the loss",
    (resting(equation, 0.25),),
    lambda lesson, view: TILES.extent(0.1, below=0.15),
    square=False,
    describe=describe_push,
)
PUSH = Card("push", "Push", "cards/push", EQUATION, (pushed_accuracy,), (push,))
