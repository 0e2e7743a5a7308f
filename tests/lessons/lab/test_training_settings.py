"""Dropout, the learning rate's schedule, the validation split, and the largest networks."""

import csv
import json
import re

import numpy as np
import pytest

from geoapp import LabLesson, read_table
from geoapp.analysis.arithmetic import Stage, backward_pass, dropout_gates, take_update, update
from geoapp.analysis.code import numpy_script
from geoapp.analysis.diagnoses import diagnose
from geoapp.analysis.seeds import Seeds
from geoapp.course.catalogue import find_exercise
from geoapp.course.files.reading import build_exercise
from geoapp.data.tables.packing import MAX_PACKED
from geoapp.errors import InputError
from geoapp.model.reports import report
from geoapp.model.storage.links import read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import MAX_FILE_BYTES, write_run
from geoapp.shell.cards.arithmetic_formulas import Formulas
from tests.support.lessons import trained
from tests.support.visitors import Visitor

NEW = {"dropout": 0.3, "schedule": "step", "schedule_period": 2, "validation_fraction": 0.2}
EXERCISE = {
    "version": 2,
    "lesson": "lab",
    "title": "Old",
    "prompt": "Train.",
    "goals": [{"measure": "loss", "at_most": 0.1}],
}


def csv_text(names, rows):
    return "\n".join(",".join(map(str, row)) for row in (names, *rows))


def test_a_run_goes_on_alike_from_a_file_from_a_link_and_among_many():
    lesson = trained(LabLesson(seed=2, **NEW), 3)
    from_file, from_link = LabLesson.holding(read_run(write_run(lesson.run))), LabLesson()
    from_link.restore(read_link(write_link(lesson.run), LabLesson).run)
    seeds = Seeds(LabLesson(**NEW), 2, epochs=6)
    for _ in seeds.work():
        pass
    for each in (lesson, from_file, from_link):
        each.train(3)
        assert np.allclose(each.network.theta, seeds.run(1).progress.network.theta, atol=1e-12)
    plain = trained(LabLesson(seed=2, **NEW | {"dropout": 0}), 6)
    assert not np.allclose(plain.network.theta, lesson.network.theta)


def test_dropout_keeps_the_weights_and_leaves_predictions_and_exported_code_whole():
    lesson = trained(LabLesson(), 5)
    before, script = lesson.network(lesson.data.X), {}
    lesson.dropout = 0.5
    exec(numpy_script(lesson), script)
    assert lesson.epoch == 5 and np.array_equal(lesson.network(lesson.data.X), before)
    assert np.allclose(script["predict"](lesson.data.X), before)


def test_the_arithmetic_under_dropout_and_a_schedule_is_that_of_the_step_that_is_taken():
    lesson = trained(LabLesson(hidden=(6, 5), **NEW), 4)
    lesson.test(7)
    batch, before = update(lesson, 7).batch, lesson.network
    passes = [backward_pass(lesson, k) for k in batch]
    assert {gate for each in passes for gate in each.gates[1].tolist()} == {0, 1 / 0.7}
    (W1, b1), (W2, b2), _ = lesson.layers
    first = np.tanh(W1 @ lesson.data.X[7] + b1) * dropout_gates(lesson, 7)[1]
    assert np.allclose(backward_pass(lesson, 7).Z[1], W2 @ first + b2)
    mean = np.mean([lesson.architecture.network(p.gradient).theta for p in passes], axis=0)
    take_update(lesson)
    assert np.allclose(lesson.network.theta, before.theta - 0.03 / 4 * mean, atol=1e-14)


def test_each_written_line_of_a_unit_under_dropout_adds_up():
    lesson = LabLesson(hidden=(4, 4), dropout=0.5)
    lesson.test(3)
    _, lines = Formulas(lesson).of_stage(Stage("forward", 1))
    for (_, _, z), (_, gated, value) in zip(lines[::2], lines[1::2], strict=True):
        z, gate, value = (
            float(re.findall("<mn>(.*?)</mn>", side)[-1].replace("−", "-"))
            for side in (z, gated, value)
        )
        assert gate in (0, 2) and np.tanh(z) * gate == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize("table", [False, True])
def test_validation_points_come_out_of_the_training_share_and_the_test_points_stay(table):
    cells = [(k, k * k % 17, "ab"[k % 2]) for k in np.random.default_rng(0).permutation(500)]
    own = {"table": read_table(csv_text(["u", "v", "label"], cells))} if table else {}
    whole, split = (
        LabLesson(**own, train_fraction=0.8, validation_fraction=share).data.source
        for share in (0, 0.25)
    )
    assert [len(part.y) for part in split.parts] == [300, 100, 100]
    assert np.array_equal(whole.test.inputs, split.test.inputs)
    known = split.train.join(split.validation).inputs
    assert sorted(known.tolist()) == sorted(whole.train.inputs.tolist())


def test_the_rows_marked_for_validation_score_what_is_reported(clock):
    a, b = np.random.default_rng(0).normal(size=(2, 200)).round(3)
    text = csv_text(["a", "label"], zip(a, np.where(a + b > 0, "yes", "no"), strict=True))
    lesson = trained(LabLesson(table=read_table(text), validation_fraction=0.25), 10)
    visitor = Visitor(lesson)
    visitor.do("predictions")
    rows = csv.DictReader(visitor.shown["download"].tobytes().decode("utf-8-sig").splitlines())
    right = [r["label"] == r["predicted label"] for r in rows if r["used for"] == "validation"]
    said = report(lesson)
    assert (said["n_validation"], said["validation_accuracy"]) == (40, np.mean(right))
    assert lesson.curve[-1].tolist() == [10, said["loss"], said["validation_loss"]]


def test_overfitting_is_told_by_the_validation_loss():
    lesson = find_exercise("tune-on-validation").begin()
    lesson.train(1000)
    assert "the validation loss has risen" in diagnose(lesson).sentence


@pytest.mark.parametrize("name", NEW)
def test_an_exercise_locks_a_new_setting_that_it_does_not_name(name, tmp_path):
    exercise = build_exercise("old", EXERCISE, tmp_path)
    with pytest.raises(InputError, match=f"{name} is locked"):
        exercise.begin().change(**{name: NEW[name]})


def test_an_exercise_frees_dropout_by_naming_it(tmp_path):
    lesson = build_exercise("new", EXERCISE | {"settings": {"dropout": 0}}, tmp_path).begin()
    lesson.dropout = 0.5
    assert lesson.dropout == 0.5


def test_the_largest_network_trains_and_fits_a_saved_run_beside_the_largest_table():
    names = [f"the brightness of pixel number {k}" for k in range(1024)]
    cells = np.random.default_rng(0).integers(0, 9, (192, 1024)).tolist()
    text = csv_text([*names, "label"], ([*row, f"c{k % 64}"] for k, row in enumerate(cells)))
    lesson = trained(LabLesson(table=read_table(text), hidden=256, optimizer="adam"), 1)
    assert lesson.sizes == (1024, 256, 64)
    file = write_run(lesson.run)
    assert len(file) - len(json.loads(file)["table"]) + MAX_PACKED < MAX_FILE_BYTES
    assert np.array_equal(read_run(file).progress.moments, lesson.run.progress.moments)
    with pytest.raises(InputError, match="344,640 weights and biases, and the limit is 300,000"):
        lesson.hidden = (256, 256)


def test_an_older_exercise_chooses_its_columns_within_the_limits_of_its_time(tmp_path):
    rows = [(k % 7 / 2, k % 5, k % 26) for k in range(260)]
    fields = EXERCISE | {"table": csv_text(["u", "v", "label"], rows)}
    old, new = (build_exercise("e", fields | {"version": n}, tmp_path) for n in (2, 3))
    assert [each.start.settings["problem"] for each in (old, new)] == [
        "regression",
        "classification",
    ]
