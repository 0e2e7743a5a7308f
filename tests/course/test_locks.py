import numpy as np
import pytest

from geoapp import LabLesson, LogicLesson, MixedLesson
from geoapp.course.catalogue import find_exercise
from geoapp.data.paint import Paint
from geoapp.data.tables import read_table
from geoapp.errors import InputError
from geoapp.model.storage.links import read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support.lessons import state, train_one_batch, trained, weights
from tests.support.sample_exercises import XOR, cells, toml

UNITS = 'measure = "units"\nat_most = 3'


def test_a_locked_setting_is_refused_by_name_and_the_others_are_free(read):
    lesson = read(XOR).begin()
    lesson.change(seed=7, learning_rate=1.5)
    before = state(lesson)
    with pytest.raises(InputError, match="hidden is locked at “2”, so it cannot be “4”"):
        lesson.hidden = 4
    with pytest.raises(InputError, match="hidden is locked"):
        lesson.restore(LogicLesson(hidden=3).run)
    assert state(lesson) == before


def test_undo_cannot_go_back_past_the_start(read):
    lesson = read(XOR).begin()
    lesson.undo()
    assert lesson.hidden == (2,)


def test_an_expression_is_locked_by_its_meaning(read):
    exercise = read(XOR)
    exercise.check(LogicLesson(expression="a xor b", hidden=2).run)
    with pytest.raises(InputError, match="expression is locked"):
        exercise.check(LogicLesson(expression="A || B", hidden=2).run)


@pytest.mark.parametrize(
    "change",
    [
        {"dataset": "gauss"},
        {"data_seed": 2},
        {"noise": 5},
        {"train_fraction": 0.9},
        {"paint": Paint(erased=np.zeros((1, 2)))},
    ],
)
def test_the_points_are_always_locked(read, change):
    exercise, [name] = read(toml("lab", goal=UNITS)), change
    assert name in exercise.locked
    with pytest.raises(InputError, match=f"{name} is locked"):
        exercise.check(LabLesson(**change).run)


def test_features_standardising_and_the_loss_are_free_unless_needed(read):
    run = LabLesson(features="xSquared", standardize=True, loss="cross_entropy").run
    read(toml("lab", goal=UNITS)).check(run)


def test_a_goal_on_a_loss_locks_whatever_changes_its_units(read):
    table = f"table = '''\n{cells()}'''"
    assert read(toml("lab", table)).locked & {"loss", "standardize"} == {"loss"}
    assert (
        "standardize" in read(toml("lab", table, 'target = "age"\nproblem = "regression"')).locked
    )


def test_a_table_is_locked_by_its_cells(read):
    exercise = read(toml("lab", f"version = 3\ntable = '''\n{cells()}'''"))
    exercise.check(read_run(write_run(exercise.start)))
    with pytest.raises(InputError, match="table is locked"):
        exercise.check(LabLesson(table=read_table(cells().replace("-3.5,0", "-3.5,1"))).run)


def test_forbidden_training_is_refused_even_for_one_batch(read):
    exercise, begun = read(toml("logic", "training = false")), LogicLesson()
    train_one_batch(begun)
    for lesson in (begun, trained(LogicLesson(), 1)):
        with pytest.raises(InputError, match="forbids training"):
            exercise.check(lesson.run)
    with pytest.raises(InputError, match="forbids training"):
        exercise.begin().train(1)


def test_a_run_of_another_lesson_is_refused(read):
    with pytest.raises(InputError, match="belongs to the mixed lesson"):
        read(XOR).check(MixedLesson().run)


LOCKED_RATE = toml("logic", 'locked = ["learning_rate"]')


def trained_at_another_rate():
    lesson = trained(LogicLesson(learning_rate=2), 5)
    lesson.learning_rate = 0.8
    return trained(lesson, 5)


def test_a_run_that_was_ever_trained_against_a_lock_is_refused(read):
    exercise, lesson = read(LOCKED_RATE), trained_at_another_rate()
    with pytest.raises(InputError, match=r"locked at “0\.8”, and this run was trained at “2”"):
        exercise.check(read_run(write_run(lesson.run)))
    lesson.rewind(0)
    lesson.learning_rate = 0.8
    exercise.check(trained(lesson, 5).run)  # Nothing is left of the other rate.


@pytest.mark.parametrize("query", [None, "", "?learning_rate=0.8"], ids=str)
def test_a_links_weights_are_left_out_if_their_settings_break_a_lock(read, query):
    exercise = read(LOCKED_RATE)
    own_query, _, fragment = write_link(trained(LogicLesson(learning_rate=2), 5).run).partition("#")
    link = read_link(f"{own_query if query is None else query}#{fragment}", exercise.begin)
    assert (link.has_weights, link.run.progress.epoch) == (False, 0)
    assert "learning_rate is locked" in link.problems[-1]
    assert read_link(write_link(trained(exercise.begin(), 5).run), exercise.begin).has_weights


def test_with_the_seed_locked_reset_always_gives_the_exercises_own_weights():
    exercise = find_exercise("rescue-a-stuck-net")
    lesson = exercise.begin()
    lesson.restore(read_run(write_run(trained(exercise.begin(), 5).run)))
    lesson.learning_rate = 1.5
    lesson.reset()
    assert (lesson.epoch, lesson.learning_rate) == (0, 1.5)
    assert weights(lesson) == exercise.start.progress.network.theta.tolist()
