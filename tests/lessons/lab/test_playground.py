"""The lab against TensorFlow Playground: its engine's own runs, its data sets and its links."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from geoapp import LabLesson
from geoapp.model.storage.links import read_link
from tests.support.servers import GEOAPP

HERE = Path(__file__).parent
# Points, starting weights and results of runs of Playground's engine.
RUNS = json.loads((HERE / "playground-runs.json").read_text())
# Links from courses and bug reports, each with its source.
LINKS = list(
    csv.DictReader((HERE / "playground-links.tsv").read_text().splitlines(), delimiter="\t")
)


def train(*arguments):
    done = subprocess.run([*GEOAPP, "train", *arguments, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout), done.stderr.decode()


def opened(fragment):
    return read_link(f"https://playground.tensorflow.org/#{fragment}", LabLesson)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run["settings"]["activation"])
def test_the_same_points_and_weights_give_playgrounds_result(run, tmp_path):
    table, weights = tmp_path / "points.csv", tmp_path / "weights.json"
    table.write_text("x1,x2,t\n" + "\n".join(",".join(map(str, row)) for row in run["points"]))
    weights.write_text(json.dumps(run["start"]))
    settings = [f"--set={name}={value}" for name, value in run["settings"].items()]
    settings.append("--set=optimizer=sgd")
    result, _ = train(
        "lab", "--data", table, "--weights", weights, f"--epochs={run['epochs']}", *settings
    )

    assert result["loss"] == pytest.approx(run["expected"]["loss"], abs=1e-12)
    for ours, theirs in zip(result["layers"], run["expected"]["layers"], strict=True):
        np.testing.assert_allclose(ours["W"], theirs["W"], atol=1e-12, rtol=0)
        np.testing.assert_allclose(ours["b"], theirs["b"], atol=1e-12, rtol=0)
    assert (result["n_train"], result["n_test"], result["test_loss"]) == (
        len(run["points"]),
        0,
        None,
    )


@pytest.mark.parametrize("row", LINKS, ids=lambda row: row["source"])
def test_a_real_link_opens_and_trains_without_nan(row):
    link, lesson = read_link(row["link"], LabLesson), LabLesson()
    assert link.has_settings
    assert all("Noise above" in note or "10 hidden layers" in note for note in link.notes)
    lesson.restore(link.run)
    lesson.train(3)
    assert np.isfinite([*lesson.scores.values(), *lesson.network.theta]).all()
    assert lesson.epoch == 3 or lesson.status == "diverged"


def test_the_command_line_takes_a_link_and_says_what_it_adapted():
    (link,) = (row["link"] for row in LINKS if row["source"] == "Playground request 63")
    result, notes = train("--from", link, "--epochs=0")
    assert (result["lesson"], result["settings"]["noise"]) == ("lab", 50)
    assert result["settings"]["hidden"] == [8] * 8
    assert "10 hidden layers" in notes


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        ("", {"dataset": "circle", "hidden": (4, 2), "learning_rate": 0.03, "batch_size": 10}),
        ("networkShape=&activation=", {"hidden": (), "activation": "tanh"}),
        (
            "xSquared=true&sinY=true&sinY_hide=true&y=false",
            {"features": ("x", "xSquared"), "hide": ("sinY",)},
        ),
        ("problem=regression&dataset=xor&regDataset=reg-gauss", {"dataset": "reg-gauss"}),
        ("problem=regression&dataset=xor", {"dataset": "reg-plane"}),
        ("regularizationRate=0.1", {"regularization": "none"}),
        ("regularization=L1&percTrainData=90", {"regularization": "l1", "train_fraction": 0.9}),
        (
            "noise=80&initZero=true&cosX=true&other=1",
            {"noise": 80, "init": "zero", "features": ("x", "y")},
        ),
        ("percTrainData_hide=true&noise_hide=false", {"hide": ("train_fraction",)}),
    ],
)
def test_a_link_means_what_it_means_in_playground(fragment, expected):
    link = opened(fragment)
    assert {name: link.run.settings[name] for name in expected} == expected
    assert not link.notes


def test_a_bad_value_in_a_link_is_named_and_the_rest_applies():
    link = opened("activation=swish&dataset=spiral&seed=any text")
    assert link.run.settings["dataset"] == "spiral"
    assert [("activation" in note and "swish" in note) for note in link.notes] == [True]


def points(**settings):
    data = LabLesson(train_fraction=1, **settings).data
    return (*data.X.T, data.T[:, 0])


def test_the_labelled_sets_have_playgrounds_shapes():
    x, y, t = points(dataset="circle")
    radius = np.hypot(x, y)
    assert (len(t), t.sum()) == (500, 0)
    assert radius[t > 0].max() < 2.5 and 3.5 <= radius[t < 0].min() < radius.max() <= 5
    assert radius[t > 0].mean() == pytest.approx(1.25, abs=0.15)  # Uniform in radius, not in area.

    x, y, t = points(dataset="xor")
    assert (t == np.sign(x * y)).all() and 0.3 <= np.abs([x, y]).min() < np.abs([x, y]).max() <= 5.3

    x, y, t = points(dataset="gauss", noise=50)
    assert np.mean([x * t, y * t]) == pytest.approx(2, abs=0.2)
    assert np.var([x - 2 * t, y - 2 * t]) == pytest.approx(4, rel=0.15)

    x, y, t = points(dataset="spiral")
    radius = np.hypot(x, y)
    angle = 3.5 * np.pi * radius / 5 + np.pi * (t < 0)
    np.testing.assert_allclose([x, y], radius * np.array([np.sin(angle), np.cos(angle)]), atol=1e-9)


def test_the_regression_sets_have_playgrounds_shapes():
    x, y, t = points(dataset="reg-plane")
    assert len(t) == 1200 and 5.9 < np.abs([x, y]).max() <= 6
    np.testing.assert_allclose(t, (x + y) / 10)

    x, y, t = points(dataset="reg-gauss")
    tip_x, tip_y = 4 * np.round(x / 4), 2.5 * np.sign(y)
    sign = np.where(tip_x == 0, -1, 1) * np.sign(y)
    np.testing.assert_allclose(
        t, sign * np.maximum(0, 1 - np.hypot(x - tip_x, y - tip_y) / 2), atol=1e-12
    )
