import numpy as np
import pytest

from geoapp import ColumnLesson, MixedLesson, RowLesson
from geoapp.model.editing import lines
from tests.support.lessons import LESSONS, trained

LEARNED = {
    "rows": lambda lesson: lesson.scores["expected_loss"] < lesson.scores["floor"] + 0.02,
    "columns": lambda lesson: lesson.scores["distance"] < 0.005,
    "mixed": lambda lesson: lesson.scores["accuracy"] >= 0.98,
    "logic": lambda lesson: lesson.status == "solved",
}


def logistic(z):
    return 1 / (1 + np.exp(-z))


@pytest.mark.parametrize("slug", LEARNED)
def test_the_defaults_learn_in_fifteen_seconds_on_nine_seeds_in_ten(slug):
    lessons = [LESSONS[slug](seed=seed) for seed in range(1, 11)]
    assert not any(map(LEARNED[slug], lessons))
    assert sum(LEARNED[slug](trained(each, int(15 * each.speed))) for each in lessons) >= 9


def test_rows_shows_the_loss_of_a_sigmoid_of_a_sum_of_tanhs():
    lesson = trained(RowLesson(), 5)
    (W, b), (v, c) = lesson.layers
    f = np.array([logistic(v @ np.tanh(W @ x + b) + c) for x in lesson.data.X])
    assert lesson.scores["loss"] == pytest.approx(np.mean((f - lesson.data.T) ** 2) / 2)
    assert lesson.scores["accuracy"] == np.mean(f.round() == lesson.data.T)


def test_mixed_shows_the_loss_of_columns_weighted_by_sigmoids():
    lesson = trained(MixedLesson(), 5)
    (W, b), (U, c) = lesson.layers
    Y, T = np.array([U @ logistic(W @ x + b) + c for x in lesson.data.X]), lesson.data.T
    assert lesson.scores["loss"] == pytest.approx(((Y - T) ** 2).sum(axis=1).mean() / 2)
    assert lesson.scores["accuracy"] == np.mean(Y.argmax(axis=1) == T.argmax(axis=1))


def test_training_drives_the_sum_of_mixeds_outputs_to_one():
    lesson = trained(MixedLesson(), 500)
    assert np.abs(lesson.network(lesson.data.X).sum(axis=1) - 1).mean() < 0.02


def test_the_expected_loss_stays_above_its_floor_while_the_training_loss_dips_below():
    lesson = trained(RowLesson(), 1000)
    _, training, expected = lesson.curve.T
    assert training.min() < lesson.scores["floor"] < expected.min()


def test_a_step_of_columns_follows_the_gradient_in_the_text():
    lesson = ColumnLesson()
    W, X, T = lesson.layers[0].W, lesson.data.X.T, lesson.data.T.T
    assert lesson.scores["loss"] == pytest.approx(((W @ X - T) ** 2).sum() / 2 / 60)
    lesson.train(1)
    np.testing.assert_allclose(lesson.layers[0].W, W - 0.2 * (W @ X - T) @ X.T / 60)
    assert not lesson.layers[0].b.any()


def test_descent_and_solving_exactly_both_reach_the_least_squares_matrix():
    descended, solved = trained(ColumnLesson(), 2000), ColumnLesson()
    solved.solve()
    X, T = solved.data.X, solved.data.T
    for lesson in (descended, solved):
        np.testing.assert_allclose(lesson.layers[0].W.T, np.linalg.solve(X.T @ X, X.T @ T))


def test_old_momentum_does_not_carry_the_exact_solution_away():
    lesson = trained(ColumnLesson(optimizer="adam"), 5)
    lesson.solve()
    assert trained(lesson, 1).scores["distance"] < 1e-6


def test_moving_a_line_slides_it_through_the_point_and_changes_no_other_row():
    lesson, point = RowLesson(), np.array([1.0, -2.0])
    before = lesson.layers[0]
    lines.move_line(lesson, 3, point)
    W, b = lesson.layers[0]
    assert W[3] @ point + b[3] == pytest.approx(0)
    assert np.array_equal(W, before.W)
    assert np.flatnonzero(b != before.b).tolist() == [3]


def test_moving_a_normal_puts_its_tip_there_and_turns_the_line_about_its_foot():
    lesson = MixedLesson()
    foot = lines.lines(lesson).foot[2]
    tip = foot + np.array([0.5, -0.7])
    lines.move_normal(lesson, 2, foot, tip)
    moved = lines.lines(lesson, anchor=foot)
    np.testing.assert_allclose([moved.foot[2], moved.tip[2]], [foot, tip])
