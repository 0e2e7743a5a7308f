import math

import numpy as np
import pytest

from geoapp import InputError, LogicLesson
from tests.support.lessons import state, trained, weights

AND_OF_EIGHT = " && ".join("ABCDEFGH")


def unit(row, inputs):
    """A row holds a unit's weights, then its bias."""
    return 1 / (1 + math.exp(-sum(w * x for w, x in zip(row, [*inputs, 1], strict=True))))


def nudged(row, delta, inputs):
    return [w + 0.8 * delta * x for w, x in zip(row, [*inputs, 1], strict=True)]


@pytest.mark.parametrize("loss", ["squared", "cross_entropy"])
def test_an_epoch_follows_the_update_rule_worked_row_by_row(loss):
    lesson = LogicLesson(hidden=2, shuffle=False, loss=loss)
    hidden, (out,) = (np.column_stack(layer).tolist() for layer in lesson.layers)
    table = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}
    for x, t in table.items():
        h = [unit(row, x) for row in hidden]
        o = unit(out, h)
        delta = (t - o) * (o * (1 - o) if loss == "squared" else 1)
        hidden = [nudged(hidden[j], h[j] * (1 - h[j]) * out[j] * delta, x) for j in range(2)]
        out = nudged(out, delta, h)

    lesson.train(1)
    np.testing.assert_allclose(np.column_stack(lesson.layers[0]), hidden, atol=1e-14)
    np.testing.assert_allclose(np.column_stack(lesson.layers[1]), [out], atol=1e-14)
    errors = [t - unit(out, [unit(row, x) for row in hidden]) for x, t in table.items()]
    assert lesson.scores["loss"] == pytest.approx(np.mean(np.square(errors)))


@pytest.mark.parametrize(("init", "gain"), [("small", 2), ("glorot", 6)])
def test_starting_weights_fill_their_stated_range(init, gain):
    lesson = LogicLesson(expression=AND_OF_EIGHT, hidden=(12, 12, 12), init=init)
    for W, b in lesson.layers[:3]:
        assert 0.9 < np.abs(W).max() / math.sqrt(gain / sum(W.shape)) <= 1
        assert 0.05 < np.abs(b).max() <= 0.1


def test_shuffling_changes_the_path_of_training():
    assert weights(trained(LogicLesson(), 3)) != weights(trained(LogicLesson(shuffle=False), 3))


def test_training_stops_at_the_first_solved_epoch_and_can_go_on():
    lesson = LogicLesson(expression="A && B", running=True)
    lesson.train()
    epoch = lesson.epoch
    assert (lesson.status, lesson.running, lesson.scores["accuracy"]) == ("solved", False, 1)
    earlier = trained(LogicLesson(expression="A && B"), epoch - 1)
    assert lesson.scores["loss"] < 0.01 <= earlier.scores["loss"]
    assert trained(lesson, 10).epoch == epoch + 10


def test_with_95_percent_the_and_of_eight_stops_while_still_wrong():
    lenient = trained(LogicLesson(expression=AND_OF_EIGHT, stop_accuracy=0.95), 5)
    assert (lenient.status, lenient.epoch, lenient.scores["accuracy"]) == ("solved", 1, 255 / 256)
    strict = trained(LogicLesson(expression=AND_OF_EIGHT), 5)
    assert (strict.status, strict.epoch) == ("paused", 5)


def test_with_no_hidden_layer_and_is_learned_but_xor_is_not():
    assert trained(LogicLesson(expression="A && B", hidden=""), 2000).status == "solved"
    assert trained(LogicLesson(expression="A ^ B", hidden=""), 2000).scores["accuracy"] <= 0.75


def test_a_bad_expression_leaves_the_last_good_network():
    lesson = trained(LogicLesson(), 5)
    before = state(lesson)
    with pytest.raises(InputError, match="At character"):
        lesson.expression = "A ^"
    assert state(lesson) == before


def test_a_new_variable_gets_its_own_label_column_and_input():
    lesson = LogicLesson(expression="C && A", selection="0:1")
    lesson.test(3)
    assert lesson.notation.units[0] == ("A", "C")
    lesson.expression = "A && B && C"
    assert lesson.notation.units[0] == ("A", "B", "C")
    assert lesson.layers[0].W.shape == (4, 3)
    assert (lesson.probe.tolist(), lesson.selection) == ([0, 0, 0], None)


def test_an_input_holds_any_value_from_0_to_1_until_a_toggle_changes():
    lesson = LogicLesson()
    lesson.edit("0:0", 0.25)
    with pytest.raises(InputError, match="from 0 to 1"):
        lesson.edit("0:0", 1.5)
    assert trained(lesson, 2).probe.tolist() == [0.25, 0]
    lesson.test(1)
    assert lesson.probe.tolist() == [0, 1]
