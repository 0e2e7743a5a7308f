"""The plane of inputs: the two spirals, and what the network says at each point."""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.grid import PLANE, Grid
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import BLINK, Drawn, Images, Paths, drawing, paths, resting
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import region

COARSE = Grid(PLANE.low, PLANE.high, 44)
MANY_WEIGHTS = 4000  # A larger network is drawn on the coarse grid.
FAINT = 1e-4  # If no sum is larger, the output is ½ to the eye, and no boundary is drawn.


def _sums(lesson: Lesson) -> tuple[Grid, Array]:
    """Return a grid, and the output's sum z at its points. Unlike y, z keeps a smooth zero line."""
    grid = COARSE if lesson.architecture.n_weights > MANY_WEIGHTS else PLANE
    with np.errstate(all="ignore"):
        z = lesson.network.rough().forward(grid.points.astype(np.float32)).Z[-1]
        if not np.isfinite(z).all():
            z = lesson.network.forward(grid.points).Z[-1]
    return grid, np.nan_to_num(z[:, 0]).clip(-1e37, 1e37)


@drawing(
    "network",
    heat=Images(cmap=palette.HEAT),
    boundary=Paths(line_color=palette.INK, line_width=2, line_join="round"),
)
def output(lesson: Lesson, view: View) -> Drawn:
    grid, z = _sums(lesson)
    drawn = {"heat": plane.heat(grid, np.tanh(z / 2))}  # That is 2σ(z) − 1.
    if (largest := np.abs(z).max()) > FAINT:
        drawn["boundary"] = paths(shapes.level_set(grid, z / largest, 0))
    return drawn


def describe(lesson: Lesson, view: View) -> str:
    grid, z = _sums(lesson)
    where = (
        f"above a half {region(grid, z > 0)}" if np.abs(z).max() > FAINT else "a half everywhere"
    )
    right = lesson.scores["accuracy"]
    return f"The output is {where}. It gets {right:.1%} of the points on the two spirals right."


ANSWER = Picture(
    "answer",
    "What the network says",
    (resting(output, BLINK), plane.samples(5.5)),
    upper=("samples",),
    describe=describe,
)
