import numpy as np
import pytest

from geoapp import ColumnLesson, LabLesson, LogicLesson, MixedLesson
from geoapp.plots.gestures import select
from geoapp.plots.marks import Boxes, Chart, Dots, Paths, Segments, drawing
from geoapp.plots.rendering.hits import hit_test
from geoapp.plots.rendering.pointer import Pointer
from geoapp.plots.view import View
from tests.support.lessons import LAYOUTS, weights

SCALE = np.array([100, 100])
MARKS = {"box": Boxes, "line": Segments, "path": Paths, "dot": Dots}
CHART = Chart(
    "", "", (drawing(**{n: kind(tap=select, reach=5) for n, kind in MARKS.items()})(dict),)
)
DRAWN = {
    "box": {"left": [0], "right": [2], "bottom": [0], "top": [2], "part": ["a"]},
    "line": {"x0": [0, 0], "y0": [1, 1.3], "x1": [3, 3], "y1": [1, 1.3], "part": ["b", "c"]},
    "path": {"xs": [[5, 6, np.nan, 8, 9]], "ys": [[0, 0, np.nan, 0, 0]], "part": ["d"]},
    "dot": {"x": [1], "y": [1], "part": ["e"]},
}


@pytest.mark.parametrize(
    ("point", "part"),
    [
        ((1, 0.2), "a"), ((-0.04, 0.2), "a"), ((-0.06, 0.2), None), ((1, -0.4), "a"),
        ((2.5, 1.1), "b"), ((2.5, 1.2), "c"), ((3.06, 1), None),
        ((5.5, 0.4), "d"), ((7, 0), None), ((1.03, 1.3), "e"),
    ],
)  # fmt: skip
def test_the_hit_is_the_nearest_row_of_the_uppermost_mark_in_pixels(point, part):
    hit = hit_test(CHART, DRAWN, np.array(point), np.array([100, 10]))
    assert (hit and hit.part) == part


def pointer_on(lesson, name, **view):
    return Pointer(LAYOUTS[lesson.slug].pictures[name], lesson, View(**view))


def test_a_tap_on_a_corner_tests_it():
    lesson = LogicLesson()
    pointer_on(lesson, "plane").tap(np.array([1.02, 0.01]), SCALE)
    assert lesson.probe.tolist() == [1, 0]


def test_a_drag_keeps_hold_of_its_column_and_is_one_step():
    lesson = ColumnLesson()
    pointer, before, tip = pointer_on(lesson, "plane"), weights(lesson), lesson.layers[0].W[:, 1]
    for end in ([1, 1], [-0.75, 0.5]):
        pointer.drag(1, tip, np.array(end), SCALE)
    assert lesson.layers[0].W[:, 1].tolist() == [-0.75, 0.5]
    lesson.undo()
    assert weights(lesson) == before


def test_a_drag_turns_by_the_same_angle_in_one_move_or_many():
    one, many = (pointer_on(MixedLesson(), "hidden_space") for _ in range(2))
    one.drag(1, np.zeros(2), np.array([0.2, 0.1]), SCALE)
    for share in (0.3, 0.5, 1):
        many.drag(1, np.zeros(2), share * np.array([0.2, 0.1]), SCALE)
    assert many.view.camera == pytest.approx(one.view.camera)
    assert many.view.camera != pytest.approx(View().camera)


def test_a_tap_on_the_curve_rewinds():
    lesson = MixedLesson()
    lesson.train(20)
    pointer_on(lesson, "loss").tap(np.zeros(2), SCALE)
    assert lesson.epoch == 0


def test_a_brush_paints_over_the_probe():
    lesson = LabLesson()
    probe, count = lesson.probe, len(lesson.train_points)
    pointer_on(lesson, "plane", brush=0).drag(1, probe, probe + 1, SCALE)
    assert lesson.probe is probe
    assert len(lesson.train_points) > count
