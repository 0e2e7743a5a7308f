"""The Mistakes card of a classifier of images: its confusion matrix, and a cell's images."""

from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.data.sampling import sample
from geoapp.errors import counted
from geoapp.live.frames import Frame, readout
from geoapp.model.large.images import PicturedLesson
from geoapp.model.settings import read_whole
from geoapp.nn.network import Network
from geoapp.plots.marks import REST, VARIES, Boxes, Drawn, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View
from geoapp.plots.wording import listed
from geoapp.shell.card import Card, as_action
from geoapp.shell.cards.confusion import confusion_frame

TILES = Tiles.grid(12, across=4, gap=(0.2, 0.5))
READS = ("network", "data", "estimated", "picked")
SETTLING = 0.5  # Seconds between changes of the images while it trains.


def pick(lesson: PicturedLesson, view: View, cell: str) -> None:
    """Pick a cell of the confusion matrix. A second tap lets go of it."""
    place = read_whole(cell, "The cell", 0, len(lesson.class_names()) ** 2 - 1)
    view.picked = None if place == _cell(lesson, view) else (lesson.data, place)


def try_image(lesson: PicturedLesson, view: View, row: str) -> None:
    last = len(lesson.judged().X) - 1
    lesson.change(probe=lesson.test_image(read_whole(row, "The test image", 0, last)))


def _cell(lesson: PicturedLesson, view: View) -> int | None:
    data, place = view.picked or (None, 0)
    return place if data is lesson.data and place < len(lesson.class_names()) ** 2 else None


@lru_cache(maxsize=2)
def _outputs(network: Network, judged: Data, most: int) -> tuple[Array, Array]:
    """Return the rows of some of the judged points and the outputs for them, the surest first."""
    rows = np.arange(len(judged.X))[sample(len(judged.X), most)]
    Y = np.vstack([network(judged.X[part]) for part in np.array_split(rows, len(rows) // 250 + 1)])
    order = np.argsort(-Y.max(axis=1), kind="stable")
    return rows[order], Y[order]


def verdicts(lesson: PicturedLesson, view: View) -> Array:
    """Return rows of (row, true class, predicted class): the picked cell's, or the mistakes."""
    judged, cell = lesson.judged(), _cell(lesson, view)
    most = lesson.sample_size if lesson.estimated else len(judged.X)
    rows, Y = _outputs(lesson.network, judged, most)
    true, said = lesson.classes_of(judged.T[rows]), lesson.classes_of(Y)
    found = np.column_stack([rows, true, said])
    return found[true != said if cell is None else true * len(lesson.class_names()) + said == cell]


def picked_rows(lesson: PicturedLesson, view: View) -> Array:
    """Return the judged rows in the picked cell. With no cell picked, there are none."""
    return np.empty(0, int) if _cell(lesson, view) is None else verdicts(lesson, view)[:, 0]


@drawing(
    *READS,
    images=pixels.inked(),
    photographs=pixels.coloured(),
    verdicts=pixels.captions(y_offset=9, text_font_size=VARIES),
    targets=Boxes(drawn=False, tap=try_image, tip="{tip}", reach=0),
)
def examples(lesson: PicturedLesson, view: View) -> Drawn:
    if not len(found := verdicts(lesson, view)[: len(TILES)].tolist()):
        return {}
    tiles, names = TILES[: len(found)], lesson.class_names()
    images = np.array([lesson.test_image(row) for row, _, _ in found])
    texts = [f"{names[t][:3]}→{names[s][:3]}" for _, t, s in found]
    sizes = ["12px" if len(text) < 6 else "10px" for text in texts]
    return {
        **tiles.photographs(lesson.image_form.shades(images), "images", "photographs"),
        "verdicts": tiles.captions(texts, text_font_size=sizes),
        "targets": tiles.frames(
            part=[str(row) for row, _, _ in found],
            tip=[f"“{names[t]}”, read as “{names[s]}”" for _, t, s in found],
        ),
    }


def heading(lesson: PicturedLesson, view: View) -> str:
    names, cell, n = lesson.class_names(), _cell(lesson, view), len(verdicts(lesson, view))
    some = f"{len(TILES)} of " * (n > len(TILES))
    if cell is None:
        return some + counted(n, "mistake")
    true, said = divmod(cell, len(names))
    return f"{names[true]} → {names[said]}: {some}{counted(n, 'image')}"


def describe_examples(lesson: PicturedLesson, view: View) -> str:
    names, first = lesson.class_names(), verdicts(lesson, view)[:3].tolist()
    some = listed(f"a “{names[true]}” read as “{names[said]}”" for _, true, said in first)
    return f"{heading(lesson, view)}." + f" They begin with {some}." * bool(first)


@readout("network", "data", "estimated", rest=2 * REST)
def counts(lesson: PicturedLesson, view: View) -> Frame:
    table, n = lesson.confusion(), len(lesson.judged().X)
    sampled = f"{table.sum():,} of the " * int(table.sum() < n)
    words = f"{sampled}{n:,} {lesson.judged_name()} {lesson.noun}."
    return confusion_frame(lesson, table) | {"confusion_of": words}


@readout(*READS, rest=SETTLING)
def picked_cell(lesson: PicturedLesson, view: View) -> Frame:
    cell = _cell(lesson, view)
    picked = {} if cell is None else {f"at{cell}": "picked"}
    return {"title/mistakes": heading(lesson, view), "picked_cell": picked}


EXAMPLES = Picture(
    "mistakes",
    "The test images of one cell",
    (resting(examples, SETTLING),),
    lambda lesson, view: TILES.extent(0.04, below=0.5),
    square=False,
    describe=describe_examples,
)
MISTAKES = Card(
    "mistakes", "Mistakes", "cards/mistakes", EXAMPLES, (counts, picked_cell), (as_action(pick),)
)
