import numpy as np
import pytest

from geoapp import InputError, LabLesson, MixedLesson
from geoapp.model.editing.painting import clear_canvas, paint_at
from geoapp.model.reports import status_text
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support.lessons import trained


def paint(lesson, brush, points):
    for point in np.array(points, float):
        paint_at(lesson, brush, point)
    return lesson


def paint_two_clouds(lesson):
    cloud = np.random.default_rng(0).normal(size=(60, 2))
    return paint(paint(lesson, 0, cloud + np.array([3, 0])), 1, cloud - np.array([3, 0]))


def test_a_blank_canvas_takes_more_classes_and_its_points_keep_their_colours():
    lesson = LabLesson()
    assert not lesson.plane.another_class(), "The circle's own points would be lost."
    clear_canvas(lesson)
    for colour, brush in enumerate(lesson.plane.brushes()):
        paint(lesson, brush, [(colour, 0)])
    while changes := lesson.plane.another_class():
        lesson.change(**changes)
        colours = list(lesson.plane.brushes())
        paint(lesson, colours[-1], [(len(colours) - 1, 0)])
    labels = lesson.data.T.argmax(axis=1)
    assert [colours.index(k) for k in labels] == lesson.train_points[:, 0].tolist() == [*range(8)]


def has(lesson, point):
    return (lesson.train_points == point).all(axis=1).any()


def test_painted_points_outlast_fewer_classes_and_another_data_set():
    lesson = paint(LabLesson(dataset="blobs", classes=5), 4, [[5, 5]])
    paint(lesson, 0, [[-5, 5]]).classes = 3
    assert (has(lesson, [-5, 5]), has(lesson, [5, 5])) == (True, False)
    lesson.dataset = "xor"
    assert lesson.paint is None
    lesson.change(dataset="blobs", classes=6)
    assert has(lesson, [-5, 5]) and has(lesson, [5, 5])


@pytest.mark.parametrize("kind", [LabLesson, MixedLesson])
def test_a_rewind_keeps_what_was_painted_and_erased_since(kind):
    lesson = trained(kind(), 5)
    gone = lesson.train_points[0]
    paint(paint(lesson, 0, [[2.9, 2.9]]), "erase", [gone])
    trained(lesson, 5).rewind(2)
    assert (lesson.epoch, has(lesson, [2.9, 2.9]), has(lesson, gone)) == (2, True, False)
    assert "What you painted later stays" in status_text(lesson)
    lesson.rewind(7)
    assert status_text(lesson) == ""


def test_erasing_every_training_point_leaves_a_canvas_that_stays_blank():
    lesson = LabLesson()
    paint(lesson, "erase", lesson.train_points)
    lesson.change(data_seed=7, noise=30, train_fraction=0.8)
    assert len(lesson.train_points) == len(lesson.plane.test_points) == 0
    with pytest.raises(InputError, match="no points to train on"):
        lesson.train(1)


def test_on_a_blank_canvas_the_test_points_are_some_of_those_painted():
    lesson = LabLesson()
    clear_canvas(lesson)
    painted = {tuple(point) for point in paint_two_clouds(lesson).paint.added[:, :2]}
    train, test = (
        {tuple(p) for p in points} for points in (lesson.train_points, lesson.plane.test_points)
    )
    assert train | test == painted and not train & test
    assert len(test) / len(painted) == pytest.approx(0.5, abs=0.15)
    assert trained(lesson, 50).scores["test_accuracy"] > 0.95
    assert np.array_equal(read_run(write_run(lesson.run)).data.test.X, lesson.data.test.X)

    paint(lesson, "erase", lesson.train_points[-3:])
    assert {tuple(point) for point in lesson.plane.test_points} <= test  # None has changed sides.
