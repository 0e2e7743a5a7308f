import json
from dataclasses import replace

import pytest

from geoapp.plots.marks import VARIES, Chart, Dots, Drawing, Labels
from geoapp.plots.rendering import figures


def chart(mark=None, name="a", **more):
    drawing = Drawing(lambda lesson, view: {}, (), {name: mark or Dots(size=3)})
    return Chart("picture", "Picture", (drawing,), **more)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "FOLDER", tmp_path / "figures")
    return figures.FOLDER


def test_a_figure_is_rendered_once_and_again_if_anything_that_shapes_it_changes(folder):
    first = figures.empty_figure(chart())
    assert figures.empty_figure(replace(chart(), title="Other")) == json.loads(json.dumps(first))
    others = [
        chart(Dots(size=4)),
        chart(Dots(size=VARIES)),
        chart(Labels()),
        chart(name="b"),
        chart(upper=("a",)),
        chart(square=False),
        chart(axes=lambda lesson, view: ("x", "y")),
        chart(units=lambda lesson: (0, 1, 0, 1)),
    ]
    for other in others:
        figures.empty_figure(other)
    assert len(list(folder.iterdir())) == 1 + len(others)


def test_a_damaged_file_or_a_folder_that_cannot_be_made_only_costs_time(folder, monkeypatch):
    figures.empty_figure(chart())
    (path,) = folder.iterdir()
    path.write_text('{"doc": ')
    assert figures.empty_figure(chart())["root_id"] == json.loads(path.read_text())["root_id"]
    monkeypatch.setattr(figures, "FOLDER", path / "beneath a file")
    assert figures.empty_figure(chart())["doc"]["roots"]
