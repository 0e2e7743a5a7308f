import numpy as np
import pytest

from geoapp import ColumnLesson, InputError, LogicLesson, MixedLesson, RowLesson
from geoapp.model.history import CURVE_POINTS, HISTORY_RUNS, UNDO_STEPS
from geoapp.model.reports import status_text
from tests.support.lessons import (
    LESSONS,
    epochs_for,
    quick,
    state,
    train_one_batch,
    trained,
    weights,
)

every_lesson = pytest.mark.parametrize("kind", LESSONS.values())


@every_lesson
def test_pauses_do_not_change_where_training_leads(kind):
    lesson, epochs = quick(kind), epochs_for(kind, 6)
    while lesson.epoch < epochs:
        train_one_batch(lesson)
    assert state(lesson) == state(trained(quick(kind), epochs))


@every_lesson
def test_a_run_that_is_put_back_trains_to_the_same_weights(kind):
    lesson, epochs = quick(kind), epochs_for(kind, 50)
    start = lesson.run
    first = state(trained(lesson, epochs))
    lesson.restore(start)
    assert state(trained(lesson, epochs)) == first


@every_lesson
def test_reset_draws_new_weights_from_a_seed_that_repeats_them_and_keeps_the_data(kind):
    lesson = trained(kind(), 3)
    lesson.reset()
    assert lesson.epoch == 0
    assert weights(kind(seed=lesson.seed)) == weights(lesson)
    assert (weights(lesson) == weights(kind())) == (kind.slug == "backprop")  # Its start is fixed.
    assert np.array_equal(lesson.data.X, kind().data.X)


@every_lesson
def test_the_learning_rate_and_the_speed_keep_the_weights(kind):
    lesson = trained(kind(), 3)
    before = weights(lesson)
    lesson.learning_rate, lesson.speed = 0.011, "max"
    assert (weights(lesson), lesson.epoch, lesson.seed) == (before, 3, kind().seed)
    assert weights(trained(lesson, 1)) != weights(trained(kind(), 4))


@every_lesson
def test_an_edit_changes_one_weight_and_the_loss_follows_at_once(kind):
    lesson = trained(quick(kind), 3)
    theta, loss = lesson.network.theta, lesson.curve[-1, 1]
    name, matrix = next(iter(lesson.layers[0]._asdict().items()))
    row, column = len(matrix) - 1, matrix.shape[1] * 3 // 5  # Not an image's blank edge.
    lesson.edit((1, row, column, "" if lesson.notation.is_dense(1) else name), "−2.5")
    assert lesson.layers[0][0][row, column] == -2.5
    assert (lesson.network.theta != theta).sum() == 1
    assert lesson.curve[-1, 1] == lesson.scores["loss"] != loss


@every_lesson
def test_weights_cannot_be_edited_in_place(kind):
    for lesson in (kind(), trained(kind(), 1)):
        with pytest.raises(ValueError, match="read-only"):
            lesson.layers[0][0][0, 0] = 1


def test_watchers_hear_once_of_a_change_and_find_it_whole():
    lesson, heard = RowLesson(), []
    lesson.param.watch(
        lambda *events: heard.append((lesson.hidden, lesson.sizes, len(lesson.notation.units[1]))),
        ["hidden", "network", "notation", "scores"],
    )
    lesson.hidden = 3
    assert heard == [((3,), (2, 3, 1), 3)]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"hidden": 33}, "from 1 to 32"),
        ({"hidden": "4,2"}, "hidden must be"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"learning_rate": True}, "learning_rate must be"),
        ({"seed": 1.5}, "whole number"),
        ({"speed": 0}, "or max"),
        ({"dataset": "moons"}, "one of blob"),
        ({"hiden": 3}, "Did you mean hidden"),
        ({"epoch": 3}, "cannot be set"),
        ({"probe": [1, 2, 3]}, "2 numbers"),
        ({"hidden": 2, "selection": "1:5"}, "no part"),
        ({"hidden": 2, "layers": []}, "2 layers of weights"),
    ],
)
def test_a_refused_change_names_its_cause_and_changes_nothing(values, cause):
    lesson = trained(RowLesson(), 2)
    before = state(lesson)
    with pytest.raises(InputError, match=cause):
        lesson.change(**{"data_seed": 9} | values)
    assert state(lesson) == before
    assert not lesson.undo_stack.past


@pytest.mark.parametrize("kind", [ColumnLesson, MixedLesson])
def test_divergence_stops_training_keeps_the_last_finite_weights_and_says_why(kind):
    lesson = kind(optimizer="sgd", learning_rate=10, running=True)
    lesson.train(1000)
    assert (lesson.status, lesson.running) == ("diverged", False)
    assert np.isfinite([*lesson.scores.values(), *lesson.curve.ravel()]).all()
    twin = trained(kind(optimizer="sgd", learning_rate=10), lesson.epoch)
    assert (weights(lesson), twin.status) == (weights(twin), "paused")
    assert "Lower the learning rate" in status_text(lesson)


def test_every_kind_of_change_is_undone_and_redone_exactly():
    lesson = trained(MixedLesson(), 5)
    states = [state(lesson)]
    for change in (
        lambda: lesson.edit("1:0:0", 3),
        lambda: lesson.edit("2:1", -1),
        lambda: lesson.change(optimizer="sgd"),
        lesson.reset,
        lambda: lesson.change(hidden=3),
        lambda: lesson.change(dataset="rings"),
        lambda: lesson.restore(MixedLesson(seed=8).run),
    ):
        change()
        states.append(state(lesson))
    for expected in [*states[-2::-1], states[0]]:
        lesson.undo()
        assert state(lesson) == expected
    assert np.array_equal(lesson.data.X, MixedLesson().data.X)
    for expected in [*states[1:], states[-1]]:
        lesson.redo()
        assert state(lesson) == expected


def test_a_drag_is_one_step_to_undo_and_a_new_change_ends_redo():
    lesson = RowLesson()
    for gesture, value in [(1, 1), (1, 2), (2, 3), (2, 4)]:
        lesson.edit("1:0:0", value, gesture)
    lesson.undo()
    assert lesson.layers[0].W[0, 0] == 2
    lesson.undo()
    assert weights(lesson) == weights(RowLesson())
    lesson.edit("1:0:0", 9)
    lesson.redo()
    assert lesson.layers[0].W[0, 0] == 9


def test_looking_around_adds_nothing_to_the_history():
    lesson = trained(MixedLesson(), 10)
    before = state(lesson), len(lesson.timeline.runs)
    for k in range(5):
        lesson.change(
            selection=(1, k),
            probe=[k, 0],
        )
    assert (state(lesson), len(lesson.timeline.runs)) == before
    assert not lesson.undo_stack.past


def test_the_records_of_a_long_run_stay_bounded_and_span_it():
    lesson = trained(ColumnLesson(), 5001)
    epochs = [run.progress.epoch for run in lesson.timeline.runs]
    assert (epochs[0], epochs[-1]) == (0, 5001)
    assert HISTORY_RUNS / 2 <= len(epochs) <= HISTORY_RUNS + 2
    assert CURVE_POINTS / 2 <= len(lesson.curve) <= CURVE_POINTS + 2
    for value in range(2 * UNDO_STEPS):
        lesson.edit("1:0:0", value)
    assert len(lesson.undo_stack.past) == UNDO_STEPS


def test_a_run_of_another_lesson_is_refused():
    with pytest.raises(InputError, match="belongs to the logic lesson"):
        RowLesson().restore(LogicLesson().run)
