import numpy as np
import pytest

from geoapp import ColumnLesson, LabLesson, LogicLesson, MixedLesson, RowLesson, read_table
from geoapp.analysis.diagnoses import diagnose
from geoapp.nn.network import Network
from tests.support.lessons import LESSONS, state, trained


def large_numbers(n=200):
    X = np.random.default_rng(0).uniform(1000, 9000, (n, 2)).round()
    return read_table("a,b,c\n" + "\n".join(f"{a},{b},{'xy'[int(a > 5000)]}" for a, b in X))


def fixed(lesson, diagnosis, epochs):
    diagnosis.fix(lesson)
    assert diagnose(lesson) is None  # The old evidence says nothing about the new settings.
    return trained(lesson, epochs)


@pytest.mark.parametrize(
    ("kind", "settings", "fault", "words"),
    [
        (ColumnLesson, {"learning_rate": 2}, "rate", "grew past 1,000,000"),
        (ColumnLesson, {"learning_rate": 1.05}, "rate", "steps are too long"),
        (MixedLesson, {"learning_rate": 3, "optimizer": "sgd"}, "rate", "grew past"),
        (LabLesson, {"learning_rate": 3, "activation": "sigmoid"}, "rate", "jumped about"),
        (LabLesson, {"learning_rate": 10, "activation": "relu"}, "dead", "both units in hidden"),
        (LabLesson, {"activation": "relu", "hidden": (2,) * 4, "init": "he"}, "dead", "250"),
        (LabLesson, {"learning_rate": 10}, "saturated", "hidden layer"),
        (LabLesson, {"learning_rate": 10, "activation": "sigmoid"}, "saturated", "the output"),
        (RowLesson, {"learning_rate": 10}, "saturated", "300 sampled points"),
        (MixedLesson, {"learning_rate": 3}, "saturated", "all 8 units"),
        (
            LabLesson,
            {"table": large_numbers(), "standardize": False, "activation": "tanh"},
            "saturated",
            "layer 1",
        ),
        (LabLesson, {"init": "zero"}, "identical", "all 4 units in hidden layer 1"),
        (LabLesson, {"init": "zero", "activation": "relu"}, "identical", "act as one"),
        (LabLesson, {"regularization": "l1", "regularization_rate": 0.1}, "penalty", "shrunk"),
    ],
)
def test_a_fault_is_named_and_its_fix_halves_the_loss(kind, settings, fault, words):
    lesson = trained(kind(**settings), 100)
    before, loss = state(lesson), lesson.scores["loss"]
    diagnosis = diagnose(lesson)
    assert state(lesson) == before
    assert diagnosis.kind == fault
    assert words in diagnosis.sentence
    assert fixed(lesson, diagnosis, 200).scores["loss"] < min(loss / 2, 0.25)


@pytest.mark.parametrize(
    ("fault", "layers"),
    [
        ("identical", [{"W": [[0.3, 0.2]] * 4}, {"W": [[0.1] * 4]}]),
        ("saturated", [{"W": np.eye(4, 2), "b": [20, -20, 30, -30]}, {"W": [[0.1] * 4]}]),
    ],
)
def test_weights_that_were_set_badly_by_hand_get_a_new_seed(fault, layers, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda n: 0)
    lesson = trained(LogicLesson(layers=layers), 200)
    diagnosis = diagnose(lesson)
    assert diagnosis.kind == fault
    assert fixed(lesson, diagnosis, 2000).status == "solved"


def test_a_rate_that_only_keeps_the_loss_from_settling_is_lowered_without_starting_again():
    lesson = trained(LabLesson(dataset="reg-plane", hidden=(), noise=50, learning_rate=0.13), 100)
    typical, diagnosis = np.median(lesson.curve[50:, 1]), diagnose(lesson)
    assert diagnosis.button == "Lower the rate to 0.03"
    assert fixed(lesson, diagnosis, 100).epoch == 200
    assert np.median(lesson.curve[150:, 1]) < 0.9 * typical


@pytest.mark.parametrize(
    ("lesson", "unseen"),
    [
        (lambda: LabLesson(noise=50, train_fraction=0.1, hidden=(8, 8)), "test_loss"),
        (lambda: RowLesson(dataset="blob", hidden=32), "expected_loss"),
    ],
)
def test_overfitting_is_named_and_its_fix_lowers_the_loss_on_unseen_points(lesson, unseen):
    lesson = trained(lesson(), 2000)
    loss, diagnosis = lesson.scores[unseen], diagnose(lesson)
    assert diagnosis.kind == "overfitting"
    assert f"{loss:.4f}" in diagnosis.sentence
    assert fixed(lesson, diagnosis, 1000).scores[unseen] < 0.92 * loss


def assert_never_diagnosed(lesson, epochs):
    while lesson.epoch < epochs:
        lesson.train(1 + lesson.epoch // 8)
        assert diagnose(lesson) is None, lesson.epoch


@pytest.mark.parametrize(
    ("slug", "seed"),
    [(s, seed) for s, kind in LESSONS.items() for seed in ([1] if kind.long_epochs else [1, 2, 3])],
)
def test_the_defaults_get_no_diagnosis_from_the_start_until_long_after(slug, seed):
    lesson = LESSONS[slug](seed=seed)
    epochs = 2 * lesson.usual_epochs() if lesson.long_epochs else 1200
    assert_never_diagnosed(lesson, 4000 if slug == "logic" else epochs)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (LabLesson, {"noise": 50}),
        (LabLesson, {"hidden": (2,)}),
        (LabLesson, {"activation": "relu", "off": "1.1,1.2", "hidden": (4,)}),
        (LabLesson, {"activation": "sine", "noise": 50}),
        (LabLesson, {"learning_rate": 1e-5}),
        (LogicLesson, {"hidden": (), "expression": "A && B"}),
        (LogicLesson, {"hidden": (4, 4, 4)}),
    ],
)
def test_an_early_stall_with_none_of_these_causes_is_not_blamed_on_one(kind, settings):
    assert_never_diagnosed(kind(**settings), 200)


def test_a_large_table_is_only_sampled(monkeypatch):
    lesson = LabLesson(table=large_numbers(5000), standardize=False, batch_size=500)
    lesson.train(40)
    n_rows, forward = [], Network.forward
    monkeypatch.setattr(Network, "forward", lambda net, X: n_rows.append(len(X)) or forward(net, X))
    assert diagnose(lesson).button == "Standardise the table"
    assert n_rows == [300]
