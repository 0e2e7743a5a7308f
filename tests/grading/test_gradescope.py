"""The autograder's two scripts are run as Gradescope's specification says."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in
from geoapp.grading.assignment import Assignment
from geoapp.grading.gradescope import results
from tests.support.assignment import NAMES, SAMPLE, bundle, full_marks, work
from tests.support.folders import EXAMPLE
from tests.support.sample_exercises import cells, toml
from tests.support.servers import ROOT


def submit(root, *contents, name="Ann"):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for k, content in enumerate(contents):
        (root / f"submission/{k}.json").write_text(content)
    users = [{"email": f"{name.lower()}@example.edu", "id": 1234, "name": name}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))


def seen_at_once(found):
    return found | {"tests": [test for test in found["tests"] if test["visibility"] == "visible"]}


def total(found):
    return sum(test["score"] for test in found["tests"])


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """The zip, unpacked, and a Python that has only the two libraries that the setup asks for."""
    home = tmp_path_factory.mktemp("gradescope")
    folder, root = shutil.copytree(SAMPLE, home / "week1"), home / "auto grader"
    shutil.copy(EXAMPLE / "exercises/fit-by-hand.toml", folder)
    own = folder / "fit-by-hand.toml"
    if "lesson =" not in own.read_text():
        own.write_text(f'lesson = "{EXAMPLE.name}"\n{own.read_text()}')
    (home / "cells.csv").write_text(cells())
    goal = 'measure = "layers"\nat_most = 9'
    (folder / "table.toml").write_text(toml("lab", 'table = "../cells.csv"', goal=goal))
    table = read_exercise(folder / "table.toml")
    (home / "table.json").write_text(write_hand_in(table, table.start, "Ann", ""))
    words = "export", "gradescope", folder, "--lessons", EXAMPLE.parent, "-o", home / "a.zip"
    subprocess.run([sys.executable, "-m", "geoapp", *words], cwd=ROOT, check=True)
    shutil.rmtree(folder)
    (home / "cells.csv").unlink()

    with ZipFile(home / "a.zip") as archive:
        archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
    venv.create(home / "bare", symlinks=True)
    [packages] = home.glob("bare/lib/*/site-packages")
    for library in ("numpy*", "contourpy*"):
        for path in Path(sysconfig.get_path("platlib")).glob(library):
            (packages / path.name).symlink_to(path)
    return root


def run(root, tools, *command):
    env = {"AUTOGRADER_ROOT": str(root), "PATH": f"{tools}{os.pathsep}{os.defpath}"}
    subprocess.run(command, cwd=root, env=env, check=True, timeout=120)


def test_the_scripts_mark_a_submission_with_nothing_but_the_zip(image):
    tools = image.parent / "bare/bin"
    run(image, tools, "bash", "source/setup.sh")
    submit(image, full_marks("Ann"), (image.parent / "table.json").read_text())
    run(image, tools, "./run_autograder")
    found = json.loads((image / "results/results.json").read_text())
    assert total(found) == 21
    assert sum(test["max_score"] for test in found["tests"]) == 22
    assert found["output"] == "Not handed in: fit-by-hand."


def test_the_setup_fetches_a_python_if_the_images_will_not_do(image, tmp_path):
    """Stand-ins for an old Python with no pip, for apt and for uv note how they are called."""
    bodies = {
        "python3": f'[ "$3" = install ] && mkdir -p "$6/bin" && cp "{tmp_path}/uv" "$6/bin"',
        "apt-get": "",
        "uv": f'[ "$1" != venv ] || ln -s "{image.parent}/bare" "${{!#}}"',
    }
    for name, body in bodies.items():
        (tmp_path / name).write_text(f'#!/bin/bash\necho {name} "$@" >>"{tmp_path}/log"\n{body}\n')
        (tmp_path / name).chmod(0o755)
    run(image, tmp_path, "bash", "source/setup.sh")
    log = (tmp_path / "log").read_text()
    for call in ("apt-get install -y python3 python3-pip", "--python >=3.11", "numpy>=2.2"):
        assert call in log
    assert (image / "source/python-path").read_text().startswith(f"{image}/venv/")


def test_nothing_that_a_student_sees_at_once_tells_right_answers_from_wrong(tmp_path):
    assignment, right = Assignment(SAMPLE), json.loads(full_marks("Ann"))["hand_ins"]
    submit(tmp_path, bundle("Ann", right))
    best = results(assignment, tmp_path)
    submit(tmp_path, bundle("Ann", (each | {"replies": {"1": "7"}} for each in right)))
    worst = results(assignment, tmp_path)
    assert (total(best), total(worst)) == (20, 13)
    assert seen_at_once(best) == seen_at_once(worst)


@pytest.mark.parametrize("contents", [(), ("{",)])
def test_a_submission_with_nothing_to_mark_gets_a_reason(tmp_path, contents):
    submit(tmp_path, *contents)
    found = results(Assignment(SAMPLE), tmp_path)
    assert total(found) == 0
    assert "was not marked" in found["output"]


def test_only_the_instructor_reads_of_a_friends_identifier(tmp_path):
    submit(tmp_path, json.dumps(work(NAMES[3], "Zed")))
    found = results(Assignment(SAMPLE), tmp_path)
    assert [test["visibility"] for test in found["tests"] if "Zed" in test["output"]] == ["hidden"]


@pytest.mark.parametrize(("typed", "noted"), [("Zed Ray", ["hidden"]), ("ann lée", [])])
def test_a_typed_name_that_is_not_the_senders_is_noted(tmp_path, typed, noted):
    submit(tmp_path, json.dumps(work("2-and", typed)), name="Ann Marie Lee")
    found = results(Assignment(SAMPLE), tmp_path)
    assert [test["visibility"] for test in found["tests"] if typed in test["output"]] == noted
