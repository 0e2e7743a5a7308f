"""What the lab adds to training."""

import numpy as np
import pytest
from scipy.special import erf

from geoapp import InputError, LabLesson, MixedLesson
from geoapp.model.editing.lines import move_line
from geoapp.model.editing.painting import paint_at
from geoapp.model.storage.links import read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from geoapp.nn.activations import ACTIVATIONS
from geoapp.nn.network import Network


def reopened(lesson):
    other = type(lesson)()
    other.restore(read_run(write_run(lesson.run)))
    return other


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("dataset", ["circle", "reg-gauss", "blobs"])
@pytest.mark.parametrize("loss", ["squared", "cross_entropy"])
def test_a_step_follows_the_numerical_gradient_of_the_loss_shown(activation, dataset, loss):
    lesson = LabLesson(
        activation=activation, dataset=dataset, loss=loss, hidden=(3, 2), off=["1.2"],
        train_fraction=0.04, batch_size=1000, learning_rate=1,
    )  # fmt: skip
    architecture, theta = lesson.network.architecture, lesson.network.theta
    slopes = [
        np.subtract(
            *(lesson.measure(Network(architecture, theta + s * nudge))["loss"] for s in (1, -1))
        )
        / 2e-6
        for nudge in 1e-6 * np.eye(len(theta))
    ]
    lesson.train(1)
    np.testing.assert_allclose(theta - lesson.network.theta, slopes, atol=1e-6)


def test_gelu_is_close_to_its_definition():
    z = np.linspace(-5, 5, 101)
    np.testing.assert_allclose(
        ACTIVATIONS["gelu"].apply(z), z * (1 + erf(z / 2**0.5)) / 2, atol=1e-3
    )


def test_the_default_learns_the_circle_on_nine_seeds_in_ten():
    lessons = [LabLesson(seed=seed) for seed in range(10)]
    for lesson in lessons:
        lesson.train(300)
    assert sum(lesson.scores["test_accuracy"] > 0.97 for lesson in lessons) >= 9


def test_softmax_learns_eight_classes_and_the_confusion_matrix_agrees():
    lesson = LabLesson(dataset="blobs", classes=8, hidden=8)
    lesson.train(60)
    counts = lesson.confusion()
    assert counts.sum(axis=1).tolist() == lesson.data.test.T.sum(axis=0).tolist()
    assert counts.trace() / 250 == pytest.approx(lesson.scores["test_accuracy"])
    assert lesson.scores["test_accuracy"] > 0.95


def test_momentum_adds_nine_tenths_of_the_last_step():
    heavy, plain = (LabLesson(optimizer=name, batch_size=250) for name in ("momentum", "sgd"))
    start = plain.network.theta
    heavy.train(2)
    plain.train(1)
    first = plain.network.theta - start
    plain.train(1)
    np.testing.assert_allclose(heavy.network.theta - plain.network.theta, 0.9 * first, atol=1e-14)


@pytest.mark.parametrize(
    ("init", "variance"), [("xavier", 2 / 64), ("he", 2 / 32), ("zero", 0), ("uniform", 1 / 12)]
)
def test_each_start_has_its_variance(init, variance):
    assert LabLesson(init=init, hidden=(32, 32)).layers[1].W.var() == pytest.approx(
        variance, rel=0.1
    )


def test_l1_prunes_for_good_even_across_a_save_until_a_weight_is_edited():
    lesson = LabLesson(regularization="l1", regularization_rate=0.03, optimizer="momentum")
    lesson.train(20)
    zeros, other = lesson.network.theta == 0, reopened(lesson)
    lesson.train(20)
    other.train(20)
    assert zeros.any() and not lesson.network.theta[zeros].any()
    assert not zeros[~lesson.network.architecture.is_weight].any()
    np.testing.assert_array_equal(other.network.theta, lesson.network.theta)

    unit, source = np.argwhere(lesson.layers[0].W == 0)[0].tolist()
    lesson.edit((1, unit, source), 3)
    lesson.train(1)
    assert lesson.layers[0].W[unit, source] not in (0, 3)


def test_frozen_weights_hold_the_loss_still_while_the_penalty_is_shown_apart():
    lesson = LabLesson(frozen="1,2,3", regularization="l2")
    loss = lesson.scores["loss"]
    lesson.regularization_rate = 0.5
    lesson.train(3)
    assert lesson.scores["loss"] == loss
    assert lesson.scores["penalty"] == pytest.approx(
        0.25 * sum((W**2).sum() for W, _ in lesson.layers)
    )

    before, lesson.frozen = lesson.layers, [2]
    lesson.train(1)
    assert [(old.W == new.W).all() for old, new in zip(before, lesson.layers, strict=True)] == [
        False,
        True,
        False,
    ]


def test_a_unit_that_is_off_acts_as_a_zero_column_and_comes_back_unchanged():
    lesson, cut = LabLesson(activation="sigmoid"), LabLesson(activation="sigmoid")
    before, lesson.off = lesson.layers, ["1.3"]
    for unit in range(2):
        cut.edit((2, unit, 2), 0)
    assert lesson.scores == pytest.approx(cut.scores)
    lesson.train(5)
    lesson.off = ()
    assert lesson.epoch == 5
    np.testing.assert_array_equal(lesson.layers[0].W[2], before[0].W[2])


@pytest.mark.parametrize(("off", "n_on"), [([], 6), (["1.3"], 5), (["1.1", "1.4", "2.2"], 3)])
def test_a_goal_can_count_the_units_that_are_on(off, n_on):
    lesson = LabLesson(hidden=[4, 2], off=off)
    assert lesson.measures["units_on"].compute(lesson) == n_on
    assert lesson.measures["units"].compute(lesson) == 6


def test_it_stops_at_the_given_epoch_and_restarts_from_the_same_edited_weights():
    lesson = LabLesson(stop_epoch=7)
    lesson.edit((1, 0, 0), 2)
    lesson.train(100)
    first = lesson.network.theta
    lesson.restart()
    assert (lesson.epoch, lesson.layers[0].W[0, 0]) == (0, 2)
    lesson.train(100)
    assert lesson.epoch == 7
    np.testing.assert_array_equal(lesson.network.theta, first)
    lesson.train(3)
    assert lesson.epoch == 10


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": 1, "batch_size": 1},
        {"learning_rate": 10, "batch_size": 1},
        {"learning_rate": 0.3, "regularization": "l2", "regularization_rate": 10},
    ],
)
def test_wild_settings_stop_with_finite_weights(settings):
    lesson = LabLesson(dataset="reg-plane", hidden=8, noise=50, **settings)
    lesson.train(10)
    assert lesson.status == "diverged"
    assert np.isfinite(list(reopened(lesson).scores.values())).all()


def test_the_problem_and_the_data_set_follow_each_other():
    assert LabLesson(problem="regression").dataset == "reg-plane"
    assert LabLesson(dataset="reg-gauss").problem == "regression"
    with pytest.raises(InputError, match="xor is not a regression"):
        LabLesson(dataset="xor", problem="regression")


@pytest.mark.parametrize("name", ["off", "frozen"])
def test_a_part_that_is_not_there_is_refused_and_nothing_changes(name):
    lesson = LabLesson()
    with pytest.raises(InputError, match=name):
        lesson.change(learning_rate=1, **{name: "9.1"})
    assert lesson.settings == LabLesson().settings


def test_a_dragged_line_passes_through_the_point_even_when_inputs_are_standardised():
    lesson = LabLesson(standardize=True, probe=[2, -3])
    move_line(lesson, 1, lesson.probe)
    assert lesson.trace().Z[0][0, 1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("kind", [LabLesson, MixedLesson])
def test_painting_keeps_the_weights_and_goes_into_files_and_links(kind):
    lesson = kind()
    lesson.train(5)
    theta, n = lesson.network.theta, len(lesson.data.X)
    paint_at(lesson, 1, np.array([2.75, -2.75]))
    assert lesson.data.X[-1].tolist() == [2.75, -2.75] and lesson.data.T[-1, -1] == 1
    assert (lesson.epoch, len(lesson.data.X)) == (5, n + 1)
    np.testing.assert_array_equal(lesson.network.theta, theta)

    gone = lesson.data.X[0]
    paint_at(lesson, "erase", gone)
    assert np.hypot(*(lesson.data.X - gone).T).min() > 0.25
    linked = read_link(write_link(lesson.run), kind).run
    for data in (reopened(lesson).data, linked.data):
        np.testing.assert_array_equal(data.X, lesson.data.X)

    lesson.undo()
    lesson.undo()
    assert len(lesson.data.X) == n
