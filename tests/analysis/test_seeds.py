from functools import partial
from itertools import count, islice

import numpy as np
import pytest

from geoapp import ColumnLesson, InputError, LabLesson, LogicLesson, MixedLesson, RowLesson
from geoapp.analysis.seeds import Seeds
from geoapp.course.catalogue import find_exercise
from geoapp.model.declarations import MAX_SEED
from geoapp.nn.step import prepared_step
from tests.support.lessons import LESSONS, epochs_for, quick, state, trained


def finished(lesson, n, epochs):
    seeds = Seeds(lesson, n, epochs)
    for _ in seeds.work():
        pass
    return seeds


def opened(seeds, k):
    lesson = LESSONS[seeds.run(k).lesson]()
    lesson.restore(seeds.run(k))
    return lesson


def assert_each_is_as_alone(seeds, kind, settings, epochs):
    alone = [trained(kind(**settings | {"seed": seed}), epochs) for seed in seeds.seeds]
    for k, lesson in enumerate(alone):
        assert state(opened(seeds, k)) == state(lesson)
        assert seeds.networks()[k].theta.tolist() == lesson.network.theta.tolist()
    last_losses = [lesson.scores_of(lesson.network)["loss"] for lesson in alone]
    assert seeds.curves()[1][-1].tolist() == last_losses
    return alone


@pytest.fixture
def slow_machine(monkeypatch):
    """A second passes between any two looks at the clock, so every chance to yield is taken."""
    clock = count()
    for module in ("analysis.seeds", "analysis.many_runs.stack", "nn.descent"):
        monkeypatch.setattr(f"geoapp.{module}.perf_counter", lambda: next(clock))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        *((kind, {"seed": 7}) for kind in LESSONS.values()),
        (LogicLesson, {"shuffle": False, "hidden": (3, 3), "loss": "cross_entropy"}),
        (LabLesson, {"dataset": "blobs", "optimizer": "adam", "batch_size": 7, "data_seed": 5}),
        (LabLesson, {"regularization": "l1", "regularization_rate": 0.03, "activation": "relu"}),
        (LabLesson, {"dataset": "reg-gauss", "optimizer": "momentum", "off": "1.2", "frozen": "3"}),
        (LabLesson, {"stop_epoch": 5, "train_fraction": 1}),
    ],
)
def test_run_k_is_the_run_that_seed_plus_k_gives_alone(kind, settings):
    epochs = epochs_for(kind, 12)
    seeds = finished(quick(kind, **settings), 3, epochs)
    assert seeds.seeds == [settings.get("seed", 1) + k for k in range(3)]
    assert_each_is_as_alone(seeds, partial(quick, kind), settings, epochs)


def test_each_run_stops_when_it_is_solved_and_keeps_its_last_loss():
    settings = {"hidden": (2,), "learning_rate": 2}
    seeds = finished(LogicLesson(**settings), 6, 700)
    alone = assert_each_is_as_alone(seeds, LogicLesson, settings, 700)
    assert seeds.solved().tolist() == [lesson.status == "solved" for lesson in alone]
    assert 1 < seeds.solved().sum() < 6
    epochs, losses = seeds.curves()
    assert (epochs[0], epochs[-1]) == (0, 700) and len(epochs) < 260
    for k, lesson in enumerate(alone):
        assert set(losses[epochs >= lesson.epoch, k]) == {lesson.scores["loss"]}


def test_the_work_ends_with_the_last_run():
    seeds = finished(LogicLesson(expression="A", hidden=()), 3, 10**9)
    assert seeds.done
    assert seeds.epoch == max(seeds.run(k).progress.epoch for k in range(3))


def test_a_run_diverges_without_taking_the_others_along():
    settings = {"optimizer": "sgd", "learning_rate": 2.1}
    seeds = finished(MixedLesson(**settings), 8, 60)
    alone = assert_each_is_as_alone(seeds, MixedLesson, settings, 60)
    assert {lesson.status for lesson in alone} == {"diverged", "paused"}


def test_slices_and_small_groups_change_nothing(slow_machine, monkeypatch):
    monkeypatch.setattr("geoapp.analysis.many_runs.stack.AT_ONCE", 800)
    settings = {"regularization": "l1", "regularization_rate": 0.03, "optimizer": "adam"}
    seeds = finished(LabLesson(**settings), 5, 3)
    assert_each_is_as_alone(seeds, LabLesson, settings, 3)


def test_a_large_stack_yields_after_each_batch_of_a_few_runs(slow_machine, monkeypatch):
    batches = []

    def counting(network, *arguments):
        step, workspace = prepared_step(network, *arguments)
        return lambda: (batches.append(len(network.theta)), step()), workspace

    monkeypatch.setattr("geoapp.nn.descent.prepared_step", counting)
    seeds, n_batches = Seeds(LabLesson(hidden=(32,) * 8), 30, 1), [0]
    n_batches += [len(batches) for _ in seeds.work()]
    assert np.diff(n_batches).max() == 1
    assert 1 < max(batches) < 20 and sum(batches) == 30 * 25


def test_it_can_be_read_and_cancelled_at_any_moment_and_go_on(slow_machine):
    seeds = Seeds(LogicLesson(), 2, 4)
    while not seeds.done:
        epochs, losses = seeds.curves()
        assert losses.shape == (len(epochs), 2)
        assert opened(seeds, 1).curve[0, 0] == 0
        job = seeds.work()
        list(islice(job, 1))
        job.close()
    assert_each_is_as_alone(seeds, LogicLesson, {}, 4)


def test_the_lesson_is_left_alone_and_may_change_meanwhile():
    lesson = trained(LogicLesson(), 5)
    before, seeds = state(lesson), Seeds(lesson, 2, 10)
    assert state(lesson) == before
    lesson.change(expression="A && B && C", learning_rate=2)
    list(seeds.work())
    assert_each_is_as_alone(seeds, LogicLesson, {}, 10)


def test_an_opened_run_trains_on_as_if_it_had_always_been_alone():
    lesson = trained(opened(finished(LabLesson(optimizer="adam"), 2, 4), 1), 4)
    assert state(lesson) == state(trained(LabLesson(optimizer="adam", seed=2), 8))


@pytest.mark.parametrize(
    ("kind", "settings", "epochs"),
    [
        (RowLesson, {}, 250),
        (ColumnLesson, {}, 400),
        (MixedLesson, {}, 300),
        (LabLesson, {}, 150),
        (LabLesson, {"dataset": "reg-plane"}, 10),
    ],
)
def test_the_criterion_tells_trained_runs_from_untrained_ones(kind, settings, epochs):
    assert not finished(kind(**settings), 2, 0).solved().any()
    assert finished(kind(**settings), 2, epochs).solved().all()


@pytest.mark.parametrize(("seed", "n"), [(1, 0), (1, 101), (MAX_SEED, 2)])
def test_seeds_that_do_not_exist_are_refused(seed, n):
    with pytest.raises(InputError, match="seeds"):
        Seeds(LogicLesson(seed=seed), n, 1)


def test_an_exercise_that_forbids_training_forbids_many_seeds_too():
    lesson = find_exercise("and-by-hand").begin()
    with pytest.raises(InputError, match="forbids training"):
        Seeds(lesson, 2, 1)
