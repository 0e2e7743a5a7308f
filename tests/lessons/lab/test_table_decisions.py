"""What the lab decides about an untidy table is said, and one setting overrules it."""

import csv
import io
import json

import numpy as np
import pytest
from sklearn.datasets import load_iris

from geoapp import InputError, LabLesson, read_table
from geoapp.analysis.code import numpy_script
from geoapp.cli.lesson_sources import start_lesson
from geoapp.course.files.reading import build_exercise
from geoapp.model.storage.kept_work import Work, read_work, write_work
from geoapp.model.storage.links import MAX_LINK, read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.lessons.lab.test_table_form import upload
from tests.support.visitors import Visitor

RANDOM = np.random.default_rng(0)
X, Z = RANDOM.uniform(1, 9, (2, 60)).round(2).tolist()
RIPE = ["yes" if x + z > 10 else "no" for x, z in zip(X, Z, strict=True)]
BODY = "".join(f"{x},{z},{ripe}\n" for x, z, ripe in zip(X, Z, RIPE, strict=True))


def text(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def lab(content, **settings):
    return LabLesson(table=read_table(content), **settings)


def reopened(lesson):
    return LabLesson.holding(read_run(write_run(lesson.run)))


def reloaded(lesson):
    parts = {name: part.write() for name, part in write_work(Work.of(lesson)).items()}
    return LabLesson.holding(read_work(json.loads(json.dumps(parts))).history.runs[-1])


def linked(lesson):
    return LabLesson.holding(read_link(write_link(lesson.run), LabLesson).run)


# Gaps among words --------------------------------------------------------------------------------


@pytest.mark.parametrize("gap", ["NA", "", "?", "null"])
def test_a_gap_among_words_is_a_category_however_it_is_spelt(gap):
    sales = [x + (50, 10, 30)[k % 3] for k, x in enumerate(X)]
    content = text(region=[gap, "EU", "AS"] * 20, x=X, sales=sales)
    lesson, filled = lab(content), lab(content, word_gaps="fill")
    for each in (lesson, filled):
        each.train(200)
    assert lesson.scores["test_r2"] > 0.98 > 0.8 > filled.scores["test_r2"]
    assert f"“{gap or '(empty)'}” in “region”" in lesson.description()
    assert lesson.predict_table() == pytest.approx(sales, abs=4)
    assert len(lab(content, gaps="drop", train_fraction=1).data.X) == 40


def test_a_column_of_a_tick_or_nothing_is_an_input_in_exported_code_too():
    lesson = lab(text(hours=X, tutored=["x", ""] * 30, result=["pass", "fail"] * 30))
    lesson.train(100)
    assert (lesson.inputs, lesson.scores["test_accuracy"]) == (("hours", "tutored"), 1)
    exec(numpy_script(lesson), script := {})
    assert script["table"]([[5, "x"], [5, ""], [5, None]]) == [[5, 1], [5, 0], [5, 0]]


@pytest.mark.parametrize("word_gaps", ["category", "fill"])
def test_exported_code_takes_the_files_own_gaps(word_gaps):
    regions, x = ["NA", "EU", "", "AS", "EU"] * 12, ["NA", "?", "", *X[3:]]
    lesson = lab(text(region=regions, x=x, z=Z), word_gaps=word_gaps)
    exec(numpy_script(lesson), script := {})
    said = script["predict"](list(zip(regions, x, strict=True)))
    assert np.ravel(said) == pytest.approx(lesson.predict_table())


def test_rows_with_no_target_are_reported_with_the_spelling_and_can_be_kept():
    lesson = lab(text(x=X, region=["NA", "EU", "AS"] * 20))
    assert "20 rows of 60 for missing values: “NA” in “region”" in lesson.description()
    assert "target_gaps=keep" in lesson.description()
    lesson.target_gaps = "keep"
    assert reopened(lesson).facts()["classes"] == ("AS", "EU", "NA")


def test_a_target_of_ticks_waits_in_the_preview_until_its_gaps_are_kept():
    visitor = Visitor(LabLesson())
    upload(visitor, text(x=X, passed=["x", ""] * 30).encode())
    assert "Not in use yet" in visitor.shown["preview"]
    visitor.do("target_gaps", value="keep")
    assert visitor.lesson.facts()["classes"] == ("(empty)", "x")


# The header and the first row --------------------------------------------------------------------

HEADERS = {
    "a year": ("x,2020,ripe\n", "header=1", {"header": 1}),
    "three rows": ("x,z,ripe\nc,c,d\n,,class\n", "first_row=4", {"first_row": 4}),
    "a survey": (
        "x,z,ripe\nHours,Cups,Passed\nID1,ID2,ID3\n",
        "set header",
        {"header": 1, "first_row": 4},
    ),
}


@pytest.mark.parametrize(("top", "advice", "settings"), HEADERS.values(), ids=HEADERS)
def test_a_misread_header_has_a_note_and_a_setting_everywhere(top, advice, settings, tmp_path):
    assert advice in lab(top + BODY).description()
    (path := tmp_path / "t.csv").write_text(top + BODY)
    after_saving = reopened(lab(top + BODY))
    after_saving.change(**settings)
    fields = {"version": 3, "lesson": "lab", "title": "T", "prompt": "P", "table": "t.csv"}
    fields |= {"settings": settings, "goals": [{"measure": "accuracy", "at_least": 0.9}]}
    for lesson in (
        lab(top + BODY, **settings),
        after_saving,
        linked(after_saving),
        start_lesson("lab", [f"{n}={v}" for n, v in settings.items()], None, [path], None, print),
        build_exercise("e", fields, tmp_path).begin(),
    ):
        assert (lesson.inputs[0], lesson.target) == ("x", "ripe")
        assert lesson.table.column("x").values.tolist() == X
        assert lesson.facts()["classes"] == ("no", "yes")
        assert "set header" not in lesson.description()


def test_reading_again_loses_no_line_and_a_new_table_starts_afresh():
    lesson = lab(
        f"Trial\n\nx,,z,ripe\n{BODY.replace(',', ',,', 1).splitlines()[0]}\n\n2,,3,no\n4,,5,yes\n"
    )
    before = lesson.description()
    lesson.first_row = 6
    assert lesson.table.column("x").values.tolist() == [2, 4]
    lesson = reopened(lesson)
    lesson.first_row = "auto"
    assert (lesson.description(), lesson.table.place(1)) == (before, "line 6")
    lesson.first_row = 6
    lesson.table = read_table("x,z,ripe\n" + BODY)
    assert (lesson.first_row, lesson.table.n_rows) == ("", 60)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"header": 99}, "no such line"),
        ({"header": "top"}, "line's number"),
        ({"first_row": "none"}, "line's number"),
        ({"header": 3, "first_row": 2}, "after the header"),
    ],
)
def test_a_line_that_cannot_be_is_refused_and_changes_nothing(settings, cause):
    lesson = lab("x,z,ripe\n" + BODY)
    with pytest.raises(InputError, match=cause):
        lesson.change(**settings)
    assert (lesson.header, lesson.target) == ("", "ripe")


def test_a_first_row_of_words_is_data_if_its_words_recur():
    rows = "green,large,raw\nred,small,ripe\ngreen,small,raw\nred,large,ripe\n" * 5
    assert read_table(rows).n_rows == read_table("colour,size,state\n" + rows).n_rows == 20
    assert read_table("a,b,c\n" + rows, header="none").n_rows == 21


def test_pandas_numbers_stay_a_header_above_counts_that_repeat_them():
    assert read_table("0,1,2,3,4\n0,1,2,9,9\n7,7,2,3,4\n5,1,5,3,5\n").n_rows == 3


def test_a_repeated_header_is_set_aside():
    table = read_table(("x,z,ripe\n" + BODY) * 2)
    assert table.column("x").values.tolist() == X * 2
    assert table.notes == ("Set aside line 62: the header again.",)


@pytest.mark.parametrize("by_rows", [False, True])
def test_json_as_pandas_writes_it(by_rows):
    columns = {"x": dict(enumerate(X)), "ripe": dict(enumerate(RIPE))}
    rows = {k: {"x": X[k], "ripe": RIPE[k]} for k in range(60)}
    table = read_table(json.dumps(rows if by_rows else columns))
    assert (table.names, table.column("x").values.tolist()) == (("x", "ripe"), X)


# Notes on suspect scores -------------------------------------------------------------------------

SUM = [round(x + z, 2) for x, z in zip(X, Z, strict=True)]
SUSPECT = {
    "“alive” gives the target away": text(x=X, alive=RIPE, survived=[int(s > 10) for s in SUM]),
    "“score” gives the target away": text(x=X, score=SUM, ripe=RIPE),
    "“cents” gives the target away": text(x=X, cents=[round(100 * s) for s in SUM], price=SUM),
    "“end” has only one row, at the bottom (line 62)": f"x,z,ripe\n{BODY}1,1,end\n",
    "“-200” in “x” (6 rows)": text(x=[-200] * 6 + X[6:], z=Z, ripe=RIPE),
    "“600” in “y” (line 62)": text(x=[*X, 300], z=[*Z, 300], y=[*SUM, 600]),
}


@pytest.mark.parametrize("note", SUSPECT)
def test_a_note_names_what_makes_a_score_suspect(note):
    (only,) = lab(SUSPECT[note]).data.source.suspicions
    assert note in only


def test_a_sound_table_gets_no_note():
    iris = load_iris()
    flowers = text(**dict(zip("abcd", iris.data.T, strict=True)), species=iris.target)
    for content in (flowers, text(x=X, z=Z, ripe=RIPE), text(x=X, z=Z, y=SUM)):
        assert len(lab(content).notes()) <= 3 and not lab(content).data.source.suspicions


def test_a_column_that_counts_up_from_any_start_is_an_identifier():
    assert lab(text(passenger=range(892, 952), x=X, ripe=RIPE)).inputs == ("x",)
    assert lab(text(year=range(1950, 2010), x=X)).inputs == ("year",)


def test_a_class_column_that_cannot_be_the_target_is_named():
    letters = [f"sign {k % 70}" for k in range(240)]
    said = lab(text(**{"class": letters}, x=[*X] * 4, z=[*Z] * 4)).description()
    assert "Passed over “class” as the target: it has 70 different values" in said


# What leaves the page ----------------------------------------------------------------------------

TYPED = {
    "id": ["000101", "000102", "+7", "1e3"],
    "price": ["1.50", "NA", "-", "-0.250"],
    "pay": ["$1,200", "$53,700.10", "-$4", ""],
    "share": ["12,5%", "-3,0%", "7%", "n/a"],
    "day": ["2024-03-01", "01/02/2024", "", "NULL"],
    "region": ["NA", "two  spaces", "two\nlines", "e\u0301"],
    "x": ["1", "2", "3", "4"],
    "label": ["a", "b", "a", "?"],
}


@pytest.mark.parametrize("later", [lambda lesson: lesson, reopened, reloaded, linked])
def test_downloaded_predictions_have_the_users_own_cells(later, clock):
    rows, file = [[*TYPED], *map(list, zip(*TYPED.values(), strict=True))], io.StringIO()
    csv.writer(file).writerows(rows)
    visitor = Visitor(later(lab(file.getvalue(), inputs="x")))
    visitor.do("predictions")
    written = io.StringIO(visitor.shown["download"].tobytes().decode("utf-8-sig"))
    assert [row[:-2] for row in csv.reader(written)] == rows


def test_fifteen_trained_rows_of_iris_fit_in_a_link_and_go_on_alike():
    iris = load_iris()
    names = ["SepalLengthCm", "SepalWidthCm", "PetalLengthCm", "PetalWidthCm"]
    species = [f"Iris-{name}" for name in iris.target_names[iris.target[::10]]]
    lesson = lab(text(**dict(zip(names, iris.data[::10].T, strict=True)), Species=species))
    lesson.train(100)
    assert len(write_link(lesson.run)) <= MAX_LINK
    other = linked(lesson)
    for each in (lesson, other):
        each.train(5)
    assert other.network.theta.tolist() == lesson.network.theta.tolist()
