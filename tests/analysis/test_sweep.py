import re
from itertools import islice

import numpy as np
import pytest

from geoapp import InputError, LabLesson, LogicLesson, RowLesson, read_table
from geoapp.analysis.many_runs.suggestions import suggested
from geoapp.analysis.sweep import Sweep
from geoapp.course.catalogue import find_exercise
from tests.support.lessons import LESSONS, state, trained


def finished(sweep):
    list(sweep.work())
    return sweep


def test_each_run_is_the_run_alone_and_the_lesson_is_left_as_it_was():
    lesson = trained(LabLesson(seed=7, noise=20), 3)
    before = state(lesson)
    sweep = finished(Sweep(lesson, "hidden", [1, (), (4, 4)], n=2, epochs=5))
    alone = [
        trained(LabLesson(noise=20, hidden=hidden, seed=seed), 5)
        for hidden in (1, (), (4, 4))
        for seed in (7, 8)
    ]
    assert [state(LabLesson.holding(sweep.run(k))) for k in range(6)] == list(map(state, alone))
    tests = np.concatenate([group.test_losses() for group in sweep.groups])
    assert tests.tolist() == [each.scores["test_loss"] for each in alone]
    assert state(lesson) == before


def test_a_sweep_that_is_left_and_taken_up_again_trains_all_values_and_ends_the_same(monkeypatch):
    monkeypatch.setattr("geoapp.analysis.seeds.SLICE", -1)
    sweep, whole = (Sweep(RowLesson(), "hidden", "2; 3; 4", 2, 30) for _ in range(2))
    list(islice(sweep.work(), 100))
    epochs = [group.epoch for group in sweep.groups]
    assert 0 < min(epochs) == sweep.epoch <= max(epochs) <= min(epochs) + 1 < 30
    ends = [finished(each).run(5).progress.network.theta for each in (sweep, whole)]
    assert np.array_equal(*ends)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (("hiden", "1"), "Did you mean hidden?"),
        (("", "1; 2"), "Name the setting"),
        (("noise", ""), "Give values for noise"),
        (("noise", "1, 2"), "Put semicolons between values."),
        (("noise", "1; 1.0"), "“1” twice"),
        (("activation", "tanh; rellu"), "not “rellu”"),
        (("dataset", "xor; table"), "With dataset at “table”: dataset=table needs a table."),
        (("noise", range(65)), "at most 64 values"),
        (("noise", range(11), 100), "1,100 runs, and the limit is 1,000"),
        (("hidden", [(32 - k,) * 8 for k in range(10)], 100), "4,000,000 weights"),
    ],
)
def test_a_mistake_is_named_before_any_training(asked, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Sweep(LabLesson(), *asked)


def test_only_the_versions_of_a_table_count_towards_the_limit_on_data(monkeypatch):
    lesson = LabLesson(
        table=read_table("a,b,y\n" + "".join(f"{k},{k % 7},{k % 2}\n" for k in range(99)))
    )
    room = lesson.table.nbytes + 2 * lesson.data.nbytes
    monkeypatch.setattr("geoapp.analysis.sweep.MAX_DATA_BYTES", room)
    assert len(Sweep(lesson, "hidden", "1; 2; 3")) == 3
    with pytest.raises(InputError, match="MB of data"):
        Sweep(lesson, "data_seed", "1; 2; 3")


def test_the_hosts_guard_has_its_say_on_each_value():
    def guard(run):
        if run.settings["hidden"] == (3,):
            raise InputError("No room.")

    lesson = RowLesson()
    lesson.guard = guard
    with pytest.raises(InputError, match="at “3”: No room"):
        Sweep(lesson, "hidden", "2; 3")


def test_a_sweep_is_no_way_round_an_exercises_locks():
    exercise = find_exercise("rescue-a-stuck-net")
    lesson = exercise.begin()
    with pytest.raises(InputError, match="expression is locked"):
        Sweep(lesson, "expression", "A; A && B")
    with pytest.raises(InputError, match="locks seed"):
        Sweep(lesson, n=2)
    with pytest.raises(InputError, match="forbids training"):
        Sweep(find_exercise("and-by-hand").begin())
    start = finished(Sweep(lesson, epochs=0)).run(0).progress.network
    assert np.array_equal(start.theta, exercise.start.progress.network.theta)


@pytest.mark.parametrize("kind", LESSONS.values())
def test_every_setting_is_offered_values_that_make_a_sweep(kind):
    lesson = kind()
    for name in lesson.declared().keys() - lesson.with_role("display") - lesson.private:
        assert len(Sweep(lesson, name, suggested(lesson, name), epochs=0)) >= 2, name


def test_the_values_on_offer_suit_the_setting():
    assert suggested(LabLesson(), "learning_rate") == "0.001; 0.003; 0.01; 0.03; 0.1; 0.3"
    assert suggested(LabLesson(), "noise") == "0; 20; 40; 60; 80"
    assert suggested(LogicLesson(), "hidden") == "none; 2; 3; 4; 8"
