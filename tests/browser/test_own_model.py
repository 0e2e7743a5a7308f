"""An exercise that asks for a model from the student's own code, from the download to the mark."""

import csv
import json
import subprocess

import pytest
from playwright.sync_api import expect

from geoapp.lessons.model.sets import SETS
from tests.support.gestures import downloaded, field
from tests.support.servers import GEOAPP, ROOT

torch = pytest.importorskip("torch")

NAME = "digits-on-a-budget"
FIRST_LAYERS = "nn.Flatten(),\n    nn.Linear(X[0].numel(),"
HINTED_LAYERS = "nn.AvgPool2d(2), nn.Flatten(), nn.Linear(196,"
BETTER_LAYERS = "nn.Conv2d(1, 8, 5), nn.MaxPool2d(6), nn.ReLU(), nn.Flatten(), nn.Linear(128,"


def run_starter(folder, layers, epochs):
    """Run the notebook with these layers, and return the test accuracy that PyTorch finds."""
    cells = json.loads((folder / f"{NAME}.ipynb").read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    torch.manual_seed(0)
    exec(code.replace(FIRST_LAYERS, layers).replace("range(10)", f"range({epochs})"), names := {})
    digits = SETS["digits"].points()
    X, y = (torch.tensor(each[digits.n_train :]) for each in (digits.X, digits.y))
    return (names["model"](X).argmax(1) == y).double().mean().item()


def open_model(tab, path):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Open your model").click()
    chooser.value.set_files(path)


def test_the_page_and_the_marks_judge_a_model_as_pytorch_does(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("geoapp.show", lambda lesson: None)  # test_notebook.py shows a recording.
    tab, handed_in = visit(f"model?exercise={NAME}"), tmp_path / "class"
    goals = tab.page.locator(".goals")
    for button in "Download the data", "Starter notebook":
        (file := downloaded(tab, tab.button(button))).save_as(file.suggested_filename)

    torch.save({}, "net.pt")
    open_model(tab, "net.pt")
    expect(tab.shown("notice")).to_contain_text('load_state_dict(torch.load("net.pt"))')

    first = run_starter(tmp_path, FIRST_LAYERS, epochs=1)
    open_model(tab, f"{NAME}-model.json")
    expect(goals).to_contain_text(f"{first:.1%}")
    expect(goals).to_contain_text("7,850")
    expect(tab.shown("passed")).to_be_hidden()
    handed_in.mkdir()
    (tmp_path / f"{NAME}-model.json").rename(handed_in / "first.json")

    shrunk = run_starter(tmp_path, HINTED_LAYERS, epochs=1)
    open_model(tab, f"{NAME}-model.json")
    expect(goals).to_contain_text(f"{shrunk:.1%}")
    expect(goals).to_contain_text("1,970")

    better = run_starter(tmp_path, BETTER_LAYERS, epochs=4)
    open_model(tab, f"{NAME}-model.json")
    expect(tab.shown("passed")).to_be_visible()
    field(tab, "Your name").fill("Student 2")
    tab.page.reload()
    expect(tab.ready().shown("passed")).to_be_visible()
    expect(goals).to_contain_text(f"{better:.1%}")
    downloaded(tab, tab.button("Hand in")).save_as(handed_in / "second.json")

    command = [*GEOAPP, "grade", NAME, handed_in, "-o", tmp_path / "marks.csv"]
    subprocess.run(command, cwd=ROOT, check=True)
    one, two = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["Test accuracy at least 94%"]) for row in (one, two)] == pytest.approx(
        [first, better]
    )
    assert (one["passed"], two["passed"], two["student"]) == ("false", "true", "Student 2")
