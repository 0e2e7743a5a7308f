"""`geoapp train --from TOUR`, the key that `geoapp variants` writes, and a server's start."""

import csv
import json
from urllib.request import urlopen

import numpy as np
import pytest
from click.testing import CliRunner

from geoapp import RowLesson
from geoapp.cli.command import geoapp
from geoapp.course.variants import draw
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named
from tests.support.sample_tour import SAMPLE
from tests.support.servers import geoapp_server, wait_until


def run(*words):
    return CliRunner().invoke(geoapp, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def tour(tmp_path):
    (tmp_path / "fence.toml").write_text(SAMPLE)
    return tmp_path / "fence.toml"


def loss_after(epochs):
    lesson = RowLesson(hidden=3, dataset="blob", optimizer="adam", learning_rate=0.06)
    lesson.train(epochs)
    return lesson.scores["loss"]


def test_each_step_of_a_tour_is_reported(tour):
    first, _, third, last = json.loads(run("train", "--from", tour, "--json").stdout)["steps"]
    assert [each["goals"][0]["met"] for each in (first, first["solution"])] == [False, True]
    assert (third["step"], third["epoch"], last["epoch"]) == (3, 20, 120)
    assert third["loss"] == pytest.approx(loss_after(20))
    assert third["prediction"]["loss"] == pytest.approx(loss_after(120))
    text = run("train", "--from", tour).stdout
    assert text.index("Step 1: One line") < text.index("Not met") < text.index("After Show me")
    assert f"epoch 20 (paused): loss {loss_after(20):.4f}" in text


def test_one_step_can_be_trained_on_and_saved(tour, tmp_path):
    words = "--step", 3, "--epochs", 5, "--save", tmp_path / "run.json", "--json"
    assert json.loads(run("train", "--from", tour, *words).stdout)["loss"] == pytest.approx(
        loss_after(25)
    )
    assert json.loads((tmp_path / "run.json").read_text())["epoch"] == 25


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--step", 9], "this tour has 4"), (["--epochs", 3], "Pick one with --step")],
)
def test_a_missing_step_is_named(tour, words, message):
    with pytest.raises(InputError, match=message):
        run("train", "--from", tour, *words)


RELU = """
version = 3
title = "T"
prompt = "P"
lesson = "lab"
vary = ["seed"]
training = false
settings = { activation = "relu" }
questions = [
    { ask = "?", quantity = "h1.1", input = [3, 3], tolerance = 0.001 },
    { ask = "?", quantity = "sum h1.1", input = [3, 3], tolerance = 0.001 },
]
"""


def test_the_key_has_each_students_answers_and_an_easy_guess_is_named(tmp_path):
    (tmp_path / "relu.toml").write_text(RELU)
    result = run("variants", tmp_path, "--count", 20, "-o", tmp_path / "key.csv")
    heading, *rows = csv.reader((tmp_path / "key.csv").read_text("utf-8-sig").splitlines())
    assert heading == ["identifier", "relu: question 1", "relu: question 2"]
    firsts = (lesson_named("lab")(activation="relu", seed=draw("seed", r[0])) for r in rows)
    sums = np.array([each.layers[0].W[0] @ [3, 3] + each.layers[0].b[0] for each in firsts])
    assert np.array(rows, float)[:, 1:] == pytest.approx(np.column_stack([sums.clip(0), sums]))
    assert f"the guess 0 answers question 1 for {(sums <= 0.001).sum()} of 20" in result.stderr
    assert "question 2" not in result.stderr


def test_a_server_answers_before_its_tours_are_trained(tmp_path):
    """Training these steps takes many times as long as the test waits."""
    steps = (
        f'[[steps]]\ntext = "A"\nsettings = {{ seed = {k + 1} }}\nepochs = 50000\n'
        for k in range(60)
    )
    (tmp_path / "long.toml").write_text('title = "Long"\nlesson = "lab"\n' + "".join(steps))
    with geoapp_server("--exercises", str(tmp_path)) as server:
        wait_until(lambda: " is at " in server.log.read_text(), "its address")
        with urlopen(server.url, timeout=120) as gallery:
            assert b"Long" in gallery.read()


def test_a_site_is_not_built_around_the_answers(tmp_path):
    (tmp_path / "week1").mkdir()
    with pytest.raises(InputError, match="answers would be published"):
        run("export", "site", "-o", tmp_path, "--exercises", tmp_path / "week1")
