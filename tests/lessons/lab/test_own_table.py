"""The lab on a user's table."""

import numpy as np
import pytest

from geoapp import InputError, LabLesson, read_table
from geoapp.hosts.snapshot import snapshot
from geoapp.model.storage.links import read_link, write_link, write_query
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run


def table(**columns):
    rows = zip(*columns.values(), strict=True)
    return read_table("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]))


def flats(n=120):
    area, floor, age = np.random.default_rng(0).uniform([30, 0, 0], [150, 9, 80], (n, 3)).T.round(2)
    size = np.where(area > 90, "large", "compact")
    return table(
        area=area, floor=floor, age=age, price=(3000 * area - 500 * age).round(), size=size
    )


def test_the_defaults_are_told_from_the_table_and_classes_sorted_to_minus_and_plus_one():
    lesson = LabLesson(table=flats())
    assert (lesson.inputs, lesson.target) == (("area", "floor", "age", "price"), "size")
    assert (lesson.problem, lesson.dataset, lesson.standardize) == ("classification", "table", True)
    assert ((lesson.data.T[:, 0] == 1) == (lesson.data.source.train.inputs[:, 0] > 90)).all()


def test_inputs_are_standardised_from_the_training_rows_only():
    data = LabLesson(table=flats()).data
    train, test = data.source.train.inputs, data.source.test.inputs
    np.testing.assert_allclose([data.X.mean(axis=0), data.X.std(axis=0) - 1], 0, atol=1e-12)
    np.testing.assert_allclose(data.test.X, (test - train.mean(axis=0)) / train.std(axis=0))


def test_a_target_in_large_units_is_learned_with_the_defaults():
    lesson = LabLesson(table=flats(), target="price")
    lesson.train(200)
    assert (lesson.problem, lesson.status) == ("regression", "paused")
    assert lesson.scores["test_loss"] < 0.02


def test_a_constant_column_gives_a_finite_loss():
    lesson = LabLesson(
        table=table(a=[0.1] * 8, b=[3, 1, 4, 1, 5, 9, 2, 6], t=[0, 1] * 4), inputs="a,b"
    )
    lesson.train(5)
    assert np.isfinite(lesson.scores["loss"]) and np.abs(lesson.data.X[:, 0]).max() < 1e-12


def test_the_plane_is_a_slice_through_the_probe_in_the_users_units():
    lesson = LabLesson(table=flats(), plot="age,area")
    lesson.edit("0:1", 7)
    points = lesson.data.source.train.inputs
    lifted = lesson.plane.lift(lesson.plane.project(points))
    np.testing.assert_allclose(lifted[:, [0, 2]], points[:, [0, 2]])
    assert (lifted[:, 1] == 7).all()


def test_a_table_travels_in_files_and_links_but_not_in_the_address():
    lesson, other = LabLesson(table=flats(), inputs="age,area"), LabLesson()
    lesson.train(5)
    runs = read_run(write_run(lesson.run)), read_link(write_link(lesson.run), LabLesson).run
    lesson.train(5)
    for run in runs:
        other.restore(run)
        other.train(5)
        np.testing.assert_array_equal(other.network.theta, lesson.network.theta)

    bare = read_link(write_query(lesson.settings), LabLesson)
    assert bare.run.settings["dataset"] == "circle"
    assert "needs a table" in bare.problems[0]


def test_leaving_a_table_drops_it_and_undo_brings_it_back():
    lesson = LabLesson(table=flats())
    lesson.dataset = "xor"
    assert lesson.settings == LabLesson(dataset="xor").settings
    assert "table" not in write_run(lesson.run)
    lesson.undo()
    assert lesson.target == "size"


def test_an_unknown_column_is_refused_and_the_run_stays():
    lesson = LabLesson(table=flats())
    lesson.train(3)
    with pytest.raises(InputError, match="prize"):
        lesson.target = "prize"
    assert (lesson.target, lesson.epoch) == ("size", 3)


def test_a_large_table_can_stop_mid_epoch_and_ends_with_exact_scores():
    lesson = LabLesson(table=flats(30_000), batch_size=1, hidden=(32,) * 8, init="xavier")
    lesson.train(1, seconds=0)
    assert lesson.epoch == 0 and lesson.run.progress.position > 0 and lesson.estimated
    assert write_link(lesson.run) is None

    lesson.train(0)
    error = lesson.network(lesson.data.test.X) - lesson.data.test.T
    assert lesson.scores["test_loss"] == pytest.approx((error**2).mean() / 2)
    assert not lesson.estimated
    assert len(snapshot(lesson)) < 8_000_000
