"""Reading the numbers and shapes that a step of a tour shows."""

import numpy as np

from tests.support.gestures import place, rows, settled
from tests.support.tours import expect_goals


def live(tab, name):
    """A live number in the step's text."""
    return settled(tab).page.locator(f'.tour [data-text="live:{name}"]').first


def curves(tab, picture, mark):
    """Each path of a mark, as an array of points."""
    columns = settled(tab).drawn(picture, mark)
    pairs = zip(columns["xs"], columns["ys"], strict=True)
    paths = (np.array(pair, float).reshape(2, -1).T for pair in pairs)
    return [path[np.isfinite(path).all(axis=1)] for path in paths]


def dots(tab, picture, mark):
    return np.array([(row["x"], row["y"]) for row in rows(tab, picture, mark)])


def boundary(tab):
    return np.concatenate(curves(tab, "plane", "boundary"))


def is_closed(points):
    """A boundary that is not closed runs to the edge of the plane, at 3."""
    return np.abs(points).max() < 2.9


def move(tab, picture, mark, to, part=None, along=0.5):
    tab.drag(picture, place(tab, picture, mark, part, along), to)
    settled(tab)


def train_to_goals(tab):
    tab.button("Train").click()
    expect_goals(tab)
    tab.button("Pause").click()
    settled(tab)


def pixels(tab, picture, mark):
    """A mark's images, as shares of the value that gets the full colour."""
    levels, shape = (
        settled(tab)
        .picture(picture)
        .evaluate(
            """(box, mark) => {
          const { image } = box.figure.rows(mark).columns;
          return [Array.from(image), image.shape];
        }""",
            mark,
        )
    )
    return np.reshape(levels, shape) / 127 - 1


def spot_of_pixel(tab, picture, mark, tile, row, column):
    """Where the middle of one pixel of a mark's images is, in the window."""
    at, (_, down, across) = rows(tab, picture, mark)[tile], pixels(tab, picture, mark).shape
    x, y = (column + 0.5) / across, 1 - (row + 0.5) / down
    return tab.at(picture, at["x"] + x * at["dw"], at["y"] + y * at["dh"])
