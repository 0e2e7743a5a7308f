import math

import pytest

from geoapp import ColumnLesson, LabLesson, LogicLesson
from geoapp.course.goals import Goal
from tests.support.lessons import trained


def goal_of(name, **more):
    return Goal(name, LabLesson.measures[name], **more)


def columns(W):
    return ColumnLesson(layers=[{"W": W}])


def test_counts_leave_out_inputs_outputs_and_biases():
    layers = [{"W": [[1, 0], [0, 0], [2, 3]], "b": [1, 1, 1]}, {"W": [[0, 1, 0]], "b": [1]}]
    lesson = LogicLesson(hidden=3, layers=layers)
    counts = {"inputs": 2, "layers": 1, "units": 3, "nonzero_weights": 4, "epochs": 0}
    assert {name: goal_of(name).value(lesson) for name in counts} == counts
    assert goal_of("epochs").value(trained(lesson, 3)) == 3


def test_the_gap_is_test_loss_minus_training_loss():
    lesson = trained(LabLesson(train_fraction=0.02), 200)
    assert goal_of("gap").value(lesson) == lesson.scores["test_loss"] - lesson.scores["loss"] > 0


def test_the_rank_ratio_ignores_size_and_a_zero_matrix_has_none():
    goal = goal_of("rank_ratio", at_most=0.05, options={"layer": 1})
    assert goal.value(columns([[4, 0, 0], [0, 0, 1]])) == pytest.approx(0.25)
    assert goal.value(columns([[4e-9, 0, 0], [0, 0, 1e-9]])) == pytest.approx(0.25)
    assert goal.is_met(goal.value(columns([[1, 2, 3], [2, 4, 6]])))
    zero = goal.value(columns([[0, 0, 0], [0, 0, 0]]))
    assert (goal.is_met(zero), goal.text(zero)) == (False, "none")


def test_a_layer_that_was_removed_has_no_rank():
    assert math.isnan(goal_of("rank_ratio", options={"layer": 2}).value(LogicLesson(hidden=())))


def test_a_miss_is_the_distance_from_the_output_to_its_target():
    goal = goal_of("miss", at_most=0.1, options={"input": (1.0, 0.0, 2.0), "output": (0.0, -1.0)})
    assert goal.value(columns([[1, 9, 1], [1, 9, 1]])) == 5
    assert goal.label == "Distance from f(1, 0, 2) to (0, −1) at most 0.1"


@pytest.mark.parametrize(
    ("goal", "value", "met", "text"),
    [
        (goal_of("loss", at_most=0.01), 0.01, True, "0.0100"),
        (goal_of("loss", at_most=0.01), 0.010004, False, "0.010004"),
        (goal_of("accuracy", at_least=0.95), 0.94996, False, "94.996%"),
        (goal_of("accuracy", at_least=0.9), 0.3 + 0.6, True, "90.0%"),
        (goal_of("accuracy", at_least=0.9), 0.99999, True, "99.9%"),
        (goal_of("accuracy", at_least=1), 1.0, True, "100%"),
        (goal_of("epochs", at_least=10, at_most=1000), 1001.0, False, "1,001"),
    ],
)
def test_the_text_of_a_value_never_contradicts_the_verdict(goal, value, met, text):
    assert (goal.is_met(value), goal.text(value)) == (met, text)
