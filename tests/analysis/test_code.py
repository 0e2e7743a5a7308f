import subprocess
import sys

import numpy as np
import pytest

from geoapp import LabLesson, read_table
from geoapp.analysis.code import numpy_script, torch_script
from geoapp.data.features import FEATURES
from geoapp.nn.activations import ACTIVATIONS, Activation
from tests.support.lessons import LESSONS, epochs_for, quick, trained
from tests.support.oracles import need_torch


@pytest.fixture(params=["numpy", "torch"])
def write(request):
    if request.param == "torch":
        need_torch()
    return {"numpy": numpy_script, "torch": torch_script}[request.param]


def loaded(script):
    names = {"__name__": "exported"}
    exec(script, names)
    return names


def assert_same_outputs(write, lesson):
    points = np.random.default_rng(0).uniform(-3, 3, (20, len(lesson.probe)))
    if lesson.data.X.dtype.kind != "f":  # The inputs are letters' indices.
        points = lesson.data.X[:20]
    outputs = loaded(write(lesson))["predict"](points.tolist()).tolist()
    rounding = 1e-12 if lesson.architecture.dtype is np.float64 else 1e-4  # A script has float64.
    np.testing.assert_allclose(outputs, lesson.network(lesson.encode(points)), atol=rounding)


def table(header, rows):
    quoted = (['"' + str(cell).replace('"', '""') + '"' for cell in row] for row in [header, *rows])
    return read_table("\n".join(map(",".join, quoted)))


@pytest.mark.parametrize("slug", LESSONS)
def test_the_script_gives_the_outputs_of_each_lesson(write, slug):
    assert_same_outputs(write, trained(quick(LESSONS[slug]), epochs_for(LESSONS[slug], 5)))


@pytest.mark.parametrize(
    "settings",
    [
        *({"activation": name} for name in ACTIVATIONS),
        {"features": tuple(FEATURES), "standardize": True},
        {"features": "y", "hidden": (), "dataset": "reg-gauss"},
        {"dataset": "pinwheel", "classes": 5},
        {"off": "1.2,2.1", "activation": "sigmoid"},
    ],
    ids=str,
)
def test_the_script_gives_the_outputs_of_any_lab(write, settings):
    assert_same_outputs(write, trained(LabLesson(**settings), 2))


def test_the_script_looks_letters_up_in_their_embedding(write):
    assert_same_outputs(write, LESSONS["letters"](context=3, dimensions=2, hidden=4))


def test_the_script_scrambles_the_pixels_as_the_lesson_does(write):
    assert_same_outputs(write, quick(LESSONS["digits"], scramble=True))


def test_a_new_activation_needs_no_entry_for_export(write, monkeypatch):
    def apply(z):
        return np.where(z > 0, z, np.exp(np.minimum(z, 0)) - 1) + np.maximum(-z, 1) / 2

    monkeypatch.setitem(ACTIVATIONS, "relu", Activation("new one", apply, lambda z, a: 1, True))
    assert_same_outputs(write, LabLesson(activation="relu"))


def test_inputs_and_outputs_are_in_the_units_of_the_table(write):
    flats = np.random.default_rng(0).uniform([30, 0, 1900], [150, 9, 2000], (60, 3)).round(1)
    rows = [(*flat, round(3000 * flat[0] + 100 * flat[2])) for flat in flats]
    lesson = LabLesson(
        table=table(["area", "floor", "year", "price"], rows), hidden=(), regularization="none"
    )
    price = loaded(write(trained(lesson, 300)))["predict"]([100, 2, 1950])
    assert price.tolist() == [[pytest.approx(495_000, abs=10)]]


def test_the_script_takes_a_tables_own_words_and_fills_its_gaps(write):
    rows = [
        [k % 9 if k % 5 else "", ["no", "yes", ""][k % 3], ["n", "s'", "w", ""][k % 4], k / 7]
        for k in range(60)
    ]
    lesson = trained(LabLesson(table=table(["age", "smoker", "region", "cost"], rows)), 5)
    script = loaded(write(lesson))
    assert script["INPUTS"] == ["age", "smoker", "region"]
    outputs = script["predict"]([row[:3] for row in rows])
    np.testing.assert_allclose(np.ravel(outputs), lesson.predict_table(), atol=1e-10)
    assert (
        script["predict"]([np.nan, None, "w"]).tolist() == script["predict"](["", "", "w"]).tolist()
    )
    with pytest.raises(ValueError, match="region must be one of"):
        script["predict"]([1, "no", "e"])
    exec(write(lesson), {"__name__": "__main__"})


@pytest.mark.parametrize("n_classes", [2, 3])
def test_awkward_names_stay_text_and_classes_come_back_by_name(write, n_classes):
    header = ['a"""; raise SystemExit #', "b'); 1/0; ('{x}\\", "kind"]
    labels = ["it's \\", '"""+str(1/0)+"""', "ü {0} %s"][:n_classes]
    rows = [(10 * (k % n_classes) + k / 100, k % 5, labels[k % n_classes]) for k in range(60)]
    names = loaded(write(trained(LabLesson(table=table(header, rows), hidden=()), 300)))
    assert names["INPUTS"] == header[:2]
    assert names["classify"]([[10 * k, 2] for k in range(n_classes)]) == labels


def test_the_script_runs_alone_and_prints_an_example(write, tmp_path):
    lesson = trained(LESSONS["rows"](), 5)
    (tmp_path / "network.py").write_text(write(lesson), encoding="utf-8")
    assert "import geoapp" not in write(lesson) and "from geoapp" not in write(lesson)
    printed = subprocess.check_output([sys.executable, tmp_path / "network.py"], text=True)
    example, output = printed.splitlines()[0].split(" -> ")
    assert example == "[[1.5, 1.0]]"
    assert float(output.strip("[]\r\n")) == pytest.approx(lesson.trace().A[-1].item())
