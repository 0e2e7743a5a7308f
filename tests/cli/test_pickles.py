"""A pickle is refused wherever it is brought, with lines that really convert it."""

import base64
import csv
import pickle
from pathlib import Path
from zipfile import ZipFile

import joblib
import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from geoapp import DigitLesson, LabLesson, LogicLesson
from geoapp.course.catalogue import find_exercise
from tests.support.sample_exercises import hand_in
from tests.support.visitors import Visitor

X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32)
Y = np.array([0, 0, 0, 1])
CONVERTS = 'geoapp.from_model(model, X, y).save("mine.json")'


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def converts(geoapp, name, model):
    """Run the lines that a command prints, and return whether their file opens."""
    lines = geoapp("train --from", name).err.splitlines()[-3:]
    exec("\n".join(lines), {"model": model, "X": X, "y": Y})
    return geoapp("train --from mine.json --epochs 0 --json").report["lesson"] == "model"


@pytest.mark.parametrize("name", ["net.pkl", "net.joblib", "net.joblib.gz", "net.z", "net.json"])
def test_the_lines_convert_what_scikit_learn_saved(geoapp, name):
    joblib.dump(MLPClassifier(3).partial_fit(X, Y, classes=[0, 1]), name)
    assert converts(geoapp, name, None)


@pytest.mark.parametrize("name", ["my net.pt", "net.pkl", "net.zip"])
@pytest.mark.parametrize("is_whole", [False, True])
def test_the_lines_convert_what_pytorch_saved(geoapp, name, is_whole):
    torch = pytest.importorskip("torch")
    model = torch.nn.Sequential(torch.nn.Linear(2, 2))
    torch.save(model if is_whole else model.state_dict(), name)
    assert converts(geoapp, name, None if is_whole else model)
    said = geoapp("grade and-by-hand -o marks.csv", name).err
    assert "torch.load" in said + "".join(path.read_text("utf-8") for path in Path().glob("*.csv"))


@pytest.mark.parametrize(
    "words",
    ["train --from", "train lab --weights", "train --data", "train digits --data",
     "grade and-by-hand -o marks.csv"],
)  # fmt: skip
@pytest.mark.parametrize("name", ["net.pth", "net"])
def test_no_command_loads_one(geoapp, words, name):
    Path(name).write_bytes(pickle.dumps(Trap()))
    result = geoapp(words, name)
    assert (result.code, result.err.splitlines()[-1]) == (2, CONVERTS)
    assert not Path("unpickled").exists()


def test_a_student_who_sent_only_a_pickle_gets_a_row_that_says_so(geoapp):
    with ZipFile("class.zip", "w") as archive:
        archive.writestr("ada_101_5001_work.json", hand_in(find_exercise("and-by-hand")))
        archive.writestr("ada_101_5002_net.pkl", pickle.dumps(Trap()))
        archive.writestr("ben_102_5003_net.pt", pickle.dumps(Trap()))
    assert CONVERTS in geoapp("grade and-by-hand class.zip -o marks.csv").err
    with open("marks.csv", encoding="utf-8-sig") as file:
        ada, ben = csv.DictReader(file)
    assert ada["reason"].startswith("Not met")
    assert CONVERTS in ben["reason"]


@pytest.mark.parametrize("kind", [LogicLesson, LabLesson, DigitLesson])
def test_no_page_loads_one_even_if_it_is_too_large_to_send(clock, kind):
    visitor, content = Visitor(kind()), base64.b64encode(pickle.dumps(Trap())).decode()
    for file in {"name": "net", "content": content, "size": 99}, {"name": "a.pt", "size": 10**9}:
        visitor.do("open", **{"content": ""} | file)
        assert visitor.shown.pop("notice").endswith(CONVERTS)


def test_a_saved_run_opens_whatever_its_name(geoapp):
    LogicLesson().save("run.pt")
    assert geoapp("train --from run.pt --epochs 0").code == 0
