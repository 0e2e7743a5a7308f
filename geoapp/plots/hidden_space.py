"""The points and a grid, warped as a hidden layer sees them."""

import numpy as np

from geoapp.analysis.hidden_space import embed
from geoapp.lessons import Lesson, LogicLesson
from geoapp.lessons.lab import sample
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import Drawn, Paths, Picture, drawing, paths
from geoapp.plots.portraits import data_dots

LINES, STEPS = 11, 41


@drawing(
    "network",
    "data",
    "probe",
    "morph",
    "camera",
    "tab",
    mesh=Paths(line_color=palette.MUTED, line_alpha=0.4, line_width=1),
    samples=plane.class_dots(),
)
def warped(lesson: Lesson) -> Drawn:
    if not len(lesson.points):
        return {}
    rows = sample(len(lesson.points), 400)
    points, mesh = lesson.points[rows], np.empty((0, STEPS, 2))
    inputs = points
    if lesson.project(points).shape[1] == 2:
        low, high = (0, 1) if isinstance(lesson, LogicLesson) else plane.extent(lesson)[:2]
        ticks = np.linspace(low, high, STEPS), np.linspace(low, high, LINES)
        lines = np.stack(np.meshgrid(*ticks), axis=-1)
        mesh = np.concatenate([lines, lines[..., ::-1]])
        inputs = np.vstack([points, lesson.lift(mesh.reshape(-1, 2))])
    seen = embed(lesson, inputs, len(points), shapes.camera_matrix(lesson.camera)[:2]).clip(-50, 50)
    return {
        "mesh": paths(seen[len(points) :].reshape(mesh.shape)),
        "samples": data_dots(lesson, seen[: len(points)], rows, 14 if len(points) <= 16 else 5.5),
    }


HIDDEN_SPACE = Picture(
    "hidden",
    "As the layers see it",
    (warped,),
    lambda lesson: (-1.25, 1.25, -1.25, 1.25),
    square=False,
    drag="turn",
    wanted=lambda lesson: lesson.tab == "hidden_space",
)
