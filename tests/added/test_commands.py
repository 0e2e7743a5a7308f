"""The tutorial's lesson at the command line, and what may load code."""

import csv
import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from geoapp import LogicLesson
from geoapp.cli import main
from geoapp.course.catalogue import find_exercise
from geoapp.course.hand_ins import write_hand_in
from geoapp.model.folders import VARIABLE, lesson_named
from tests.support.folders import NAME, copy_example, geoapp
from tests.support.lessons import state, trained


@pytest.fixture
def kind(folder, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(folder))
    return lesson_named(NAME)


def report(*arguments, **variables):
    result = geoapp("train", "--json", *arguments, **variables)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_it_trains_to_the_fit_that_scikit_learn_finds(folder, kind):
    found, data = report(NAME, "--lessons", folder, "--set", "students=80"), kind(students=80).data
    best = LogisticRegression(C=np.inf, tol=1e-10).fit(data.X, data.T[:, 0])
    assert found["lesson"] == NAME
    assert found["layers"][0]["W"][0] == pytest.approx(best.coef_[0], abs=1e-4)
    assert found["layers"][0]["b"] == pytest.approx(best.intercept_, abs=1e-4)


def test_a_saved_run_goes_on_with_the_variable_and_not_without(folder, tmp_path):
    run = tmp_path / "run.json"
    report(NAME, "--lessons", folder, "--epochs", 20, "--save", run)
    resumed = report("--from", run, "--epochs", 20, GEOAPP_LESSONS=str(folder))
    assert resumed == report(NAME, "--lessons", folder, "--epochs", 40, GEOAPP_LESSONS="nowhere")
    refused = geoapp("train", "--from", run)
    assert refused.returncode == 2
    assert f"There is no lesson called “{NAME}”" in refused.stderr


def test_every_seed_reaches_the_bottom_of_the_bowl(folder):
    runs = report(NAME, "--lessons", folder, "--seeds", 5)["runs"]
    assert [run["settings"]["seed"] for run in runs] == [1, 2, 3, 4, 5]
    assert max(run["slope"] for run in runs) < 0.001


def test_the_help_lists_its_settings(folder):
    assert "students, learning_rate" in geoapp("train", "--lessons", folder, "--help").stdout


def test_its_exercise_is_marked(folder, kind, tmp_path):
    exercise = find_exercise("fit-by-hand")
    for student, (w, b) in {"close": (0.8, -4), "steep": (3, -15)}.items():
        lesson = exercise.begin()
        lesson.layers = [{"W": [[w]], "b": [b]}]
        (tmp_path / f"{student}.json").write_text(write_hand_in(exercise, lesson.run, student, ""))
    marks, hand_ins = tmp_path / "marks.csv", sorted(tmp_path.glob("*.json"))
    result = geoapp("grade", "fit-by-hand", *hand_ins, "-o", marks, "--lessons", folder)
    assert result.returncode == 0, result.stderr
    rows = csv.DictReader(marks.read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["passed"] for row in rows} == {"close": "true", "steep": "false"}


def test_a_lesson_may_build_on_a_shipped_one_through_a_base_of_its_own(tmp_path):
    (tmp_path / "wide").mkdir()
    (tmp_path / "wide/lesson.py").write_text(
        "from geoapp import MixedLesson\n"
        "class Base(MixedLesson): default_epochs = 1\n"
        "class Wide(Base): default_epochs = 3\n"
    )
    assert report("wide", "--lessons", tmp_path)["epoch"] == 3


@pytest.mark.parametrize("name", ["trap", "_trap", "../trap", "{home}/trap", "trap.lesson"])
def test_no_file_or_link_loads_code(name, tmp_path, monkeypatch):
    """Each trap would leave a mark. They lie beside the files, on the path, and in the folder."""
    home, mark, name = tmp_path, tmp_path / "mark", name.format(home=tmp_path)
    own = copy_example(home / "own")
    for trap in (home / "trap", own / "_trap"):
        (trap / "exercises").mkdir(parents=True)
        for module in ("__init__", "lesson"):
            (trap / f"{module}.py").write_text(f"open({str(mark)!r}, 'w').close()")
    run = state(trained(LogicLesson(), 1)) | {"lesson": name, "exercise": "and-by-hand"}
    (home / "run.json").write_text(json.dumps(run))
    (exercise := home / "trap/exercises/task.toml").write_text(f"lesson = {json.dumps(name)}")
    monkeypatch.setenv(VARIABLE, str(own))
    monkeypatch.syspath_prepend(home)

    def run_here(*words):
        """Return the exit code. Starting Python for each command would take far longer."""
        monkeypatch.setattr("sys.argv", ["geoapp", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    for origin in (home / "run.json", exercise, f"http://localhost/{name}?seed=2&lessons={home}"):
        assert run_here("train", "--from", origin) == 2
    run_here("grade", "and-by-hand", home / "run.json", "-o", home / "marks.csv")
    assert "no lesson called" in (home / "marks.csv").read_text("utf-8-sig")
    assert not mark.exists()
