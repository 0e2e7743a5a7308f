from itertools import product

import numpy as np
import pytest

from geoapp import LabLesson
from geoapp.analysis.limits import fewest_errors, most_explained_by_planes, neighbours_score
from geoapp.data.expressions import truth_table
from geoapp.lessons.logic.designs import units_enough


def fewest_by_trial(X, signs):
    """Every threshold, in each of many directions."""
    angles = np.linspace(0, 2 * np.pi, 20_000) + 0.1
    ordered = signs[(np.column_stack([np.cos(angles), np.sin(angles)]) @ X.T).argsort(axis=1)]
    return int((signs < 0).sum() + min(0, ordered.cumsum(axis=1).min()))


@pytest.mark.parametrize("seed", range(10))
def test_the_fewest_errors_of_a_line_are_exact_for_scattered_points(seed):
    random = np.random.default_rng(seed)
    X, signs = random.normal(size=(15, 2)), random.choice([-1, 1], 15)
    assert fewest_errors(X, signs) == fewest_by_trial(X, signs)


def test_points_in_rows_and_on_top_of_each_other_never_make_a_false_proof():
    X = np.array([*product(range(3), repeat=2), (0, 0), (1, 1)], float)
    for signs in np.random.default_rng(0).choice([-1, 1], (30, len(X))):
        assert fewest_errors(X, signs) <= fewest_by_trial(X, signs)


def test_descent_comes_up_to_the_ceiling_for_planes_and_does_not_pass_it():
    lesson = LabLesson(dataset="reg-plane", noise=50, hidden=(), batch_size=600)
    lesson.train(500)
    explained = 1 - 2 * lesson.scores["loss"] / lesson.data.T.var()
    assert -1e-12 < most_explained_by_planes(lesson.data) - explained < 1e-6


def test_neighbours_predict_a_rule_and_not_noise():
    X = np.random.default_rng(0).normal(size=(400, 3))
    assert neighbours_score(X[:, :2], np.sign(X[:, :1]), is_classes=True) > 0.95
    assert neighbours_score(X[:, :2], np.sign(X[:, 2:]), is_classes=True) < 0.6


@pytest.mark.parametrize(
    ("expression", "n"),
    [("A && B", 1), ("A ^ B", 2), ("A ^ !B ^ C", 3), ("A^B^C^D^E", 5), ("A&&B || C&&D", 2)],
)
def test_a_design_has_a_unit_for_each_term_or_step(expression, n):
    assert units_enough(truth_table(expression)) == n
