"""A few seeded cases of those that benchmarks/diagnoses.py measures over many seeds."""

import pytest

from benchmarks.diagnoses import made
from geoapp import LabLesson, LogicLesson
from geoapp.analysis.diagnoses import diagnose
from tests.support.lessons import LESSONS, state, trained


@pytest.mark.parametrize(
    ("case", "epochs", "kind", "words"),
    [
        ("logic hidden=", 0, "impossible", "(0,1) + (1,0) add up to the false rows (0,0) + (1,1)"),
        ("logic hidden= learning_rate=2", 300, "impossible", "no hidden layer"),
        ("logic hidden= expression=A^B^C^D", 0, "impossible", "no hidden layer"),
        ("logic hidden=2 seed=3", 3000, "minimum", "h₂ settled on “A && !B”"),
        ("logic hidden=2 seed=8", 3000, "minimum", "h₂ settled on “!A && B”"),
        ("logic hidden=2 seed=19", 3000, "minimum", "2 of the 4 rows"),
        ("logic hidden=2 expression=A^B^C", 10_000, "small", "3 units in its first layer, not 2"),
        ("logic hidden=4,4,4", 10_000, "slow", "plateau"),
        ("logic learning_rate=0.01", 2500, "slow", "only 0.01, where 0.8 is usual"),
        ("rows hidden=2 dataset=blob", 400, "small", "3 lines to enclose"),
        ("columns learning_rate=0.03", 500, "slow", "single minimum"),
        ("mixed hidden=1", 0, "impossible", "at most 90%"),
        ("mixed hidden=2 seed=2", 500, "minimum", "the 2 units of layer 1 settled on"),
        ("mixed hidden=2 dataset=rings", 500, "small", "3 lines to enclose"),
        ("backprop learning_rate=0.01", 400, "slow", "only 0.01"),
        ("lab hidden=", 0, "impossible", "with no hidden layer"),
        ("lab activation=linear dataset=xor", 0, "impossible", "with a linear activation"),
        ("lab hidden= dataset=reg-gauss", 0, "impossible", "least squares"),
        ("lab frozen=1,2,3", 0, "impossible", "every layer is frozen"),
        ("lab hidden=2", 400, "small", "3 lines to enclose"),
        ("lab hidden=4 off=1.1,1.2", 400, "small", "3 lines to enclose"),
        ("lab features=x", 400, "small", "these features"),
        ("lab frozen=1,2", 400, "frozen", "layers 1 and 2 are frozen"),
        ("lab learning_rate=0.00001", 400, "slow", "only 1e-05"),
    ],
)
def test_a_stuck_run_is_told_why_and_its_fix_solves_it(case, epochs, kind, words, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda n: 0)
    lesson = trained(made(case), epochs)
    before, found = state(lesson), diagnose(lesson)
    assert state(lesson) == before
    assert found.kind == kind
    assert words in found.sentence
    found.fix(lesson)
    assert diagnose(lesson) is None
    lesson.train()
    assert lesson.criterion().is_met(lesson.scores)


@pytest.mark.parametrize(
    "case",
    [
        "lab noise=50",
        "lab dataset=gauss noise=50 hidden=",
        "lab dataset=reg-plane noise=50 hidden=",
        "lab hidden= features=xSquared,ySquared",
        "mixed dataset=blobs hidden=1",
    ],
)
def test_a_network_that_does_as_well_as_the_data_allow_is_left_alone(case):
    lesson = made(case)
    assert diagnose(lesson) is None
    assert diagnose(trained(lesson, 450)) is None


def test_two_layers_that_rest_for_long_and_then_learn_are_left_alone():
    lesson = LogicLesson(hidden=(4, 4), seed=10)
    while lesson.status != "solved" and lesson.epoch < lesson.default_epochs:
        assert diagnose(lesson) is None, lesson.epoch
        lesson.train(200)
    assert lesson.status == "solved"
    assert lesson.epoch > lesson.guide.patience


def test_nothing_is_called_impossible_that_a_lenient_stop_rule_lets_pass():
    all_alike = f"{'&&'.join('ABCDEFGH')} || !({'||'.join('ABCDEFGH')})"
    lesson = LogicLesson(expression=all_alike, hidden=())
    assert diagnose(lesson).kind == "impossible"
    lesson.stop_accuracy = 0.95
    assert diagnose(lesson) is None
    assert trained(lesson, 100).status == "solved"


def test_units_that_bend_back_are_not_said_to_draw_one_line():
    assert diagnose(LabLesson(hidden=1)).kind == "impossible"
    assert diagnose(LabLesson(hidden=1, activation="sine")) is None


def test_every_lesson_has_a_guide():
    assert all(kind.guide for kind in LESSONS.values())
