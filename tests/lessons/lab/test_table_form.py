import base64
import io

import numpy as np
import pytest
from openpyxl import Workbook

from geoapp import LabLesson
from geoapp.data.spreadsheets import inert_cell
from geoapp.data.tables import read_table
from geoapp.lessons.lab import diagram
from geoapp.plots.plane import activations
from tests.support.visitors import Visitor, whole_frame

ROWS = [("x", "y", "kind"), *((k * 7 % 13, k * k % 11, "ab"[k % 2]) for k in range(30))]
CSV = "\n".join(",".join(map(str, row)) for row in ROWS)


def upload(visitor, content):
    visitor.do("table", name="mine", size=len(content), content=base64.b64encode(content).decode())


def test_a_workbook_whose_first_sheet_is_no_table_offers_its_other_sheets():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    cells = book.create_sheet("<b>Data")
    for row in ROWS:
        cells.append(row)
    book.save(file)
    visitor = Visitor(LabLesson())
    upload(visitor, file.getvalue())
    assert visitor.lesson.table is None
    assert "Not in use yet" in visitor.shown["preview"]
    visitor.do("sheet", value="1")
    assert (visitor.lesson.target, visitor.lesson.inputs) == ("kind", ("x", "y"))
    assert "&lt;b&gt;Data" in visitor.shown["preview"]
    upload(visitor, CSV.encode())
    assert "Sheet" not in visitor.shown["preview"]


def test_roles_that_wait_or_change_nothing_keep_the_trained_weights():
    visitor = Visitor(LabLesson())
    upload(visitor, CSV.encode())
    before = visitor.shown["preview"]
    visitor.do("step")
    visitor.do("role", name="0", value="input")
    visitor.do("no_inputs")
    assert "at least one column" in visitor.shown["preview"]
    visitor.do("drop_form")
    assert (visitor.lesson.epoch, visitor.shown["preview"]) == (1, before)
    visitor.do("no_inputs")
    visitor.do("role", name="1", value="input")
    assert visitor.lesson.inputs == ("y",)
    visitor.do("undo")
    assert (visitor.lesson.epoch, visitor.shown["preview"]) == (1, before)


@pytest.mark.parametrize("dataset", ["circle", "reg-plane"])
def test_a_built_in_set_lists_its_points_until_the_data_changes(dataset):
    visitor = Visitor(LabLesson(dataset=dataset))
    visitor.do("tab", value="results")
    visitor.do("pick", value="0")
    assert "test point" in visitor.shown["picked_of"]
    visitor.do("set", name="noise", value="10")
    assert not visitor.shown["picked_of"]


@pytest.mark.parametrize("problem", ["classification", "regression"])
def test_with_no_test_rows_the_results_judge_the_training_rows(problem):
    lesson = LabLesson(table=read_table(CSV), target="y", problem=problem, train_fraction=1)
    frame = whole_frame(lesson)
    assert "training points" in frame["verdict"] + frame.get("confusion_of", "")


@pytest.mark.parametrize("sizes", [(128, 32, 16), (61, 64, 64, 10), (128, *[64] * 8, 16), (17, 1)])
def test_no_two_units_of_a_wide_diagram_overlap(sizes):
    centres, (width, side, _, _) = diagram.plan(sizes).centres, diagram.tiling(sizes)
    apart = abs(centres[:, None] - centres).max(axis=2)
    assert (apart < side).sum() == len(centres)
    assert (centres > 0).all()
    assert (centres < (width, 1)).all()


def test_a_cell_is_a_number_or_cannot_run():
    for number in ("-3", "-0.25", "-1.5e-07", "1e+16"):
        assert inert_cell(number) == number
    for formula in ("-1+1", "=1", "+1", "@a", "-1\n=2", "-3e"):
        assert inert_cell(formula).startswith("'")
    assert inert_cell("a;=1") == "a;'=1"


def test_the_slice_of_a_wide_table_shows_what_the_network_gives_there():
    cells = np.random.default_rng(0).normal(50, 9, size=(40, 13)).round(2)
    table = read_table("\n".join(",".join(map(str, row)) for row in ["abcdefghijklm", *cells]))
    lesson = LabLesson(table=table, plot=("k", "c"))
    lesson.edit("0:0", 55)
    points = lesson.plane.lift(diagram.COARSE.points)
    drawn = activations(lesson, diagram.COARSE)[-1]
    assert np.allclose(drawn, lesson.network(lesson.encode(points)), atol=1e-5)
