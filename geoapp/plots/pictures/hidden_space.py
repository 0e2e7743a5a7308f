"""The points and a grid, warped as a hidden layer sees them."""

import numpy as np

from geoapp.analysis.hidden_space import embed, stop_names
from geoapp.data.sampling import sample
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import turn
from geoapp.plots.marks import Drawn, Paths, drawing, paths
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.portraits import data_dots
from geoapp.plots.view import View
from geoapp.plots.wording import number

LINES, STEPS = 11, 41
MOST_POINTS = 400


@drawing(
    "network",
    "data",
    "probe",
    "morph",
    "camera",
    mesh=Paths(line_color=palette.MUTED, line_alpha=0.4, line_width=1),
    samples=plane.class_dots(),
)
def warped(lesson: Lesson, view: View) -> Drawn:
    if not len(lesson.data.X):
        return {}
    rows = sample(len(lesson.data.X), MOST_POINTS)
    points, mesh = lesson.train_points[rows], np.empty((0, STEPS, 2))
    inputs = points
    if lesson.plane.exists:
        low, high = lesson.input_range
        ticks = np.linspace(low, high, STEPS), np.linspace(low, high, LINES)
        lines = np.stack(np.meshgrid(*ticks), axis=-1)
        mesh = np.concatenate([lines, lines[..., ::-1]])
        inputs = np.vstack([points, lesson.plane.lift(mesh.reshape(-1, 2))])
    seen = embed(
        lesson, inputs, len(points), view.morph, shapes.camera_matrix(view.camera)[:2]
    ).clip(-50, 50)
    return {
        "mesh": paths(seen[len(points) :].reshape(mesh.shape)),
        "samples": data_dots(lesson, seen[: len(points)], rows, 14 if len(points) <= 16 else 5.5),
    }


def describe_space(lesson: Lesson, view: View) -> str:
    if not len(lesson.data.X):
        return "There are no points to show."
    names, X = stop_names(lesson), lesson.data.X[sample(len(lesson.data.X), MOST_POINTS)]
    k = round(view.morph * (len(names) - 1))
    values = lesson.network.forward(X).A[k]
    return (
        f"{counted(len(X), 'training point')}, nearest to the stop “{names[k]}”. There each is "
        f"{counted(values.shape[1], 'number')}, from {number(values.min())} to "
        f"{number(values.max())}."
    )


HIDDEN_SPACE = Picture(
    "hidden_space",
    "As the layers see it",
    (warped,),
    lambda lesson, view: (-1.25, 1.25, -1.25, 1.25),
    square=False,
    drag=turn,
    describe=describe_space,
)
