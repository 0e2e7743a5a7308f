import numpy as np
import pytest

from geoapp import LabLesson, LogicLesson, MixedLesson
from geoapp.analysis.seeds import Seeds
from geoapp.model.history import FEW_RUNS, HISTORY_BYTES
from geoapp.model.reports import status_text
from tests.support.lessons import LESSONS, epochs_for, quick, refined, state, trained, weights


@pytest.mark.parametrize("kind", LESSONS.values())
def test_training_from_a_rewound_epoch_gives_the_same_run(kind):
    whole, part = epochs_for(kind, 50), epochs_for(kind, 20)
    lesson, early = trained(quick(kind), whole), trained(quick(kind), part)
    theta, curve = lesson.network.theta, lesson.curve
    lesson.rewind(part + 0.3)
    assert (lesson.epoch, refined(lesson).scores) == (part, early.scores)
    lesson.train(whole - part)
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


def test_every_step_of_undo_can_still_be_rewound():
    lesson = trained(MixedLesson(), 40)
    for value in range(30):
        lesson.edit((1, 0, 0), value)
    for _ in range(30):
        lesson.undo()
    lesson.rewind(17)
    assert weights(lesson) == weights(trained(MixedLesson(), 17))


def test_old_steps_of_undo_keep_fewer_epochs_when_memory_is_short(monkeypatch):
    monkeypatch.setattr("geoapp.model.history.UNDO_HISTORY_BYTES", 150_000)
    lesson = MixedLesson()
    for _ in range(6):
        trained(lesson, 40).reset()
    oldest, *_, newest = (len(history.runs) for history in lesson.undo_stack.past)
    assert (oldest, newest) == (FEW_RUNS, 41)


def test_a_rewind_says_which_setting_it_has_brought_back():
    lesson = trained(MixedLesson(), 5)
    lesson.learning_rate = 0.001
    trained(lesson, 5).rewind(7)
    assert status_text(lesson) == ""
    lesson.rewind(2)
    assert "Learning rate is back at 0.03 (later: 0.001)" in status_text(lesson)


@pytest.mark.parametrize("k", [0, 2])
def test_one_of_many_seeds_can_be_rewound(k):
    seeds = Seeds(LogicLesson(), 3, 40)
    list(seeds.work())
    lesson = LogicLesson.holding(seeds.run(k), seeds.earlier_runs(k))
    lesson.rewind(13)
    assert state(lesson) == state(trained(LogicLesson(seed=1 + k), 13))


@pytest.mark.parametrize("spelling", ["A  ^ B", "A xor B", "(A != B)"])
def test_another_spelling_of_the_expression_lets_the_run_go_on(spelling):
    lesson = trained(LogicLesson(), 9)
    lesson.expression = spelling
    assert weights(trained(lesson, 1)) == weights(trained(LogicLesson(), 10))
