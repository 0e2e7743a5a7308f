from itertools import product

import numpy as np
import pytest

from geoapp import InputError, LogicLesson
from geoapp.analysis.separability import Inseparable, Separable, apply_weights, verdict
from geoapp.data.expressions import TruthTable, truth_table
from tests.support.lessons import state, trained


def rows_of(n):
    return np.array(list(product((0, 1), repeat=n)))


def table_of(outputs):
    n = len(outputs).bit_length() - 1
    return TruthTable("ABCDEFGH"[:n], "".join(str(int(output)) for output in outputs))


def checked_verdict(outputs):
    """Either verdict carries its own proof, which is checked here."""
    found, rows = verdict(table_of(outputs)), rows_of(len(outputs).bit_length() - 1)
    if isinstance(found, Separable):
        assert all(type(number) is int for number in (*found.weights, found.bias))
        assert np.sign(rows @ found.weights + found.bias).tolist() == [2 * y - 1 for y in outputs]
    else:
        (p, q), (r, s) = found.true_rows, found.false_rows
        assert [outputs[row] for row in (p, q, r, s)] == [1, 1, 0, 0]
        assert (rows[p] + rows[q] == rows[r] + rows[s]).all()
    return found


@pytest.mark.parametrize(("n", "published"), [(1, 4), (2, 14), (3, 104)])
def test_the_separable_functions_are_as_many_as_published(n, published):  # OEIS A000609
    verdicts = [checked_verdict(outputs) for outputs in product((0, 1), repeat=2**n)]
    assert sum(isinstance(found, Separable) for found in verdicts) == published


def test_1882_functions_of_four_inputs_are_separable():
    # Fixing one input of a separable function leaves a separable one, so no others can count.
    halves = [
        outputs
        for outputs in product((0, 1), repeat=8)
        if isinstance(verdict(table_of(outputs)), Separable)
    ]
    verdicts = [checked_verdict(first + second) for first, second in product(halves, halves)]
    assert sum(isinstance(found, Separable) for found in verdicts) == 1882


def test_whatever_a_unit_of_eight_inputs_computes_is_separable():
    random = np.random.default_rng(0)
    for _ in range(50):
        sums = (2 * rows_of(8) - 1) @ random.normal(size=8) + random.normal()
        found = checked_verdict((sums > 0).tolist())
        assert isinstance(found, Separable)
        assert max(map(abs, found.weights)) < 100


def test_one_changed_row_among_256_is_found_out():
    outputs = (rows_of(8).sum(axis=1) > 4).tolist()
    outputs[0] = True
    assert isinstance(checked_verdict(outputs), Inseparable)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("A && B", Separable((2, 2), -3)),
        ("A || !B", Separable((2, -2), 1)),
        ("A && (B || !B)", Separable((2, 0), -1)),
        ("A || !A", Separable((0,), 1)),
        ("A ^ B", Inseparable(true_rows=(1, 2), false_rows=(0, 3))),
    ],
)
def test_familiar_functions_get_the_verdict_that_one_would_find_by_hand(expression, expected):
    assert verdict(truth_table(expression)) == expected


@pytest.mark.parametrize("expression", ["!A", "A && !A", "A && B || C", "A&B&C&D&E&F&G&H"])
def test_the_weights_solve_the_lesson_in_one_step_that_can_be_undone(expression):
    lesson = trained(LogicLesson(expression=expression), 3)
    before = state(lesson)
    apply_weights(lesson)
    assert (lesson.hidden, lesson.status, lesson.scores["accuracy"]) == ((), "solved", 1)
    lesson.undo()
    assert state(lesson) == before


def test_the_weights_are_scaled_no_further_than_needed():
    lesson = LogicLesson(expression="A && B")
    apply_weights(lesson)
    # Doubled, three rows are wrong by σ(−2) = 0.119, and the loss of 0.0107 is just too high.
    assert (lesson.layers[0].W.tolist(), lesson.layers[0].b.tolist()) == ([[6, 6]], [-9])


def test_no_weights_are_applied_for_xor():
    with pytest.raises(InputError, match="needs a hidden layer"):
        apply_weights(LogicLesson())
