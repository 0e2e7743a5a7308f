import numpy as np
import pytest

from geoapp import LabLesson, MixedLesson
from geoapp.lessons import LESSONS
from geoapp.lessons.history import HISTORY_BYTES


@pytest.mark.parametrize("kind", LESSONS.values())
def test_training_from_a_rewound_epoch_gives_the_same_run(kind):
    lesson, early = kind(), kind()
    lesson.train(50)
    early.train(20)
    theta, curve = lesson.network.theta, lesson.curve
    lesson.rewind(20.3)
    assert (lesson.epoch, lesson.scores) == (20, early.scores)
    lesson.train(30)
    np.testing.assert_array_equal(lesson.network.theta, theta)
    np.testing.assert_array_equal(lesson.curve, curve)


def test_rewinding_passes_through_edits_both_ways_and_can_be_undone_after_a_branch():
    lesson = MixedLesson()
    lesson.train(10)
    lesson.learning_rate = 0.1
    lesson.edit((1, 0, 0), 9)
    lesson.train(10)
    theta = lesson.network.theta

    lesson.rewind(5)
    assert lesson.learning_rate == 0.03
    lesson.rewind(10)
    assert (lesson.learning_rate, lesson.layers[0].W[0, 0]) == (0.1, 9)
    lesson.rewind(1e9)
    assert lesson.ahead is None and lesson.network.theta is theta

    lesson.rewind(3)
    lesson.train(1)
    assert lesson.timeline.runs[-1].progress.epoch == 4 and lesson.ahead is None
    lesson.undo()
    assert lesson.epoch == 20 and lesson.network.theta is theta


def test_a_large_network_records_fewer_runs():
    lesson = LabLesson(hidden=(32,) * 8, train_fraction=0.01)
    lesson.train(300)
    runs = lesson.timeline.runs
    assert len(runs) > 16
    assert sum(run.progress.network.theta.nbytes for run in runs[2:]) <= HISTORY_BYTES
