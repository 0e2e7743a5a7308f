"""Whatever leaves the lab scores what the page shows, against the uploaded file's own labels."""

import csv
import json
import subprocess

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, r2_score

from geoapp import LabLesson, read_table
from geoapp.analysis.code import numpy_script
from tests.support.servers import GEOAPP
from tests.support.visitors import Visitor

TARGETS = {
    "number": lambda z: round(100 + 10 * z, 2),
    "yes or no": lambda z: "yes" if z > 0.4 else "no",
    "one or zero": lambda z: int(z > 0.4),
    "three classes": lambda z: "low" if z < -0.5 else "middle" if z < 0.5 else "high",
}


@pytest.fixture(params=TARGETS)
def case(request):
    """The file's text, its inputs and targets, and a lesson that has trained on it."""
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200)).round(3)
    inputs = np.column_stack([a, b]).tolist()
    truth = [TARGETS[request.param](z) for z in (a - b + noise / 2).tolist()]
    text = "a,b,target\n" + "".join(
        f"{a},{b},{t}\n" for (a, b), t in zip(inputs, truth, strict=True)
    )
    lesson = LabLesson(table=read_table(text))
    lesson.train(40)
    return text, inputs, np.array(truth, str), lesson


def assert_scores_as_shown(scores, truth, said):
    if "test_r2" in scores:
        shown, found = scores["test_r2"], r2_score(truth.astype(float), np.array(said, float))
    else:
        shown, found = scores["test_accuracy"], accuracy_score(truth, said)
    assert found == pytest.approx(shown) and found > 0.65


def test_the_downloaded_predictions(case, clock):
    _, _, truth, lesson = case
    visitor = Visitor(lesson)
    visitor.do("predictions")
    file = visitor.shown["download"].tobytes().decode("utf-8-sig")
    rows = list(csv.DictReader(file.splitlines()))
    tested = [k for k, row in enumerate(rows) if row["used for"] == "test"]
    said = [rows[k]["predicted target"] for k in tested]
    assert_scores_as_shown(lesson.scores, truth[tested], said)


def test_predict_table_and_the_confusion_matrix_index_the_reported_classes(case):
    _, _, truth, lesson = case
    tested, classes = lesson.data.source.test_rows, lesson.facts()["classes"]
    said = [classes[y] if classes else y for y in lesson.predict_table()[tested]]
    assert_scores_as_shown(lesson.scores, truth[tested], said)
    if classes:
        counts = confusion_matrix(truth[tested], said, labels=classes)
        assert lesson.confusion().tolist() == counts.tolist()


def test_the_exported_script(case):
    _, inputs, truth, lesson = case
    exec(numpy_script(lesson), script := {"__name__": "exported"})
    tested = lesson.data.source.test_rows
    said = np.ravel(script.get("classify", script["predict"])(inputs))
    assert_scores_as_shown(lesson.scores, truth[tested], said[tested])


def test_the_json_report_is_enough_to_work_out_its_own_scores(case, tmp_path):
    text, inputs, truth, lesson = case
    (file := tmp_path / "mine.csv").write_text(text)
    command = ["train", "lab", "--data", str(file), "--epochs", "40", "--json"]
    report = json.loads(subprocess.check_output([*GEOAPP, *command]))
    assert report["settings"]["activation"] == "leaky_relu"
    a = (np.array(inputs) - report["input_scale"]["mean"]) / report["input_scale"]["std"]
    for layer in report["layers"]:
        z = a @ np.transpose(layer["W"]) + layer["b"]
        a = np.maximum(z, 0.1 * z)
    if classes := report["classes"]:
        said = np.array(classes)[z.argmax(axis=1) if len(classes) > 2 else (z[:, 0] > 0) * 1]
    else:
        said = z[:, 0] * report["target_scale"]["std"] + report["target_scale"]["mean"]
    tested = lesson.data.source.test_rows
    assert_scores_as_shown(report, truth[tested], said[tested])
