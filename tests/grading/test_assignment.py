import csv
import json
import shutil
from pathlib import Path

import pytest

from geoapp.course.goals import Goal
from geoapp.model.storage.saved import write_run
from tests.support.assignment import NAMES, SAMPLE, bundle, exercise, full_marks, work


def rows_of(path="marks.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(contents):
    for name, content in contents.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def grade(geoapp):
    """Saves some files in a folder, marks it against the sample, and gives the rows by student."""

    def run(contents):
        save(contents)
        result = geoapp("grade -o marks.csv", str(SAMPLE), "in")
        assert result.code == 0, result.err
        return {row["student"]: row for row in rows_of()}

    return run


def points(row):
    return [float(row[name]) for name in (*NAMES, "total")]


def test_the_sample_gives_full_partial_and_no_marks(grade):
    flipped = work("1-flip", "Bo", replies={"1": "0,25"})
    flipped["layers"][0]["W"] = [[0, 1], [1, 0]]
    fence = work("3-fence", "Bo", replies={"step 2.1": "4"})
    del fence["steps"]["1"]
    rows = grade(
        {
            "a.json": full_marks("Ann"),
            "b1.json": flipped,
            "b2.json": work("2-and", "Bo", replies={"2": "It turns"}),
            "b3.json": fence,
            "c.json": bundle("Cy", (work(name, "Cy", solved=False) for name in NAMES)),
        }
    )
    assert list(rows["Ann"]) == ["student", "id", *NAMES, "total", "late", "notes"]
    assert {name: points(row) for name, row in rows.items()} == {
        "Ann": [4, 4, 4, 4, 4, 20],
        "Bo": [2, 2, 2, 0, 0, 6],
        "Cy": [0, 0, 0, 0, 0, 0],
    }
    assert rows["Ann"]["notes"] == rows["Cy"]["notes"] == ""
    assert rows["Bo"]["notes"] == "Not handed in: 4-chain-rule, 5-rings."


def test_the_latest_counts_unless_it_is_damaged(grade):
    good, worse = work("2-and", "x"), work("2-and", "x", replies={})
    later = {
        "worse": worse,
        "cut": json.dumps(worse)[:200],
        "spoilt": worse | {"layers": None},
        "unlocked": good | {"epoch": 5},
        "plain": write_run(exercise("2-and").start),
    }
    contents = {}
    for k, (name, content) in enumerate(later.items()):
        contents |= {
            f"{name}_{k + 10}_900_2-and.json": good,
            f"{name}_{k + 10}_1000_2-and.json": content,
        }
    rows = {row["id"]: row for row in grade(contents).values()}
    worse, cut, spoilt, unlocked, plain = (rows[str(k + 10)] for k in range(5))
    assert [row["total"] for row in (worse, cut, spoilt, unlocked, plain)] == list("24404")
    assert "A later file" in cut["notes"]
    assert "A later hand-in was damaged" in spoilt["notes"]
    assert "forbids training" in unlocked["notes"]


def test_a_friends_variant_fails_or_is_shown_to_be_the_friends(grade):
    anns = work("4-chain-rule", "Ann")
    rows = grade(
        {
            "a.json": anns,
            "b.json": anns | {"student": "Bo", "identifier": "Bo"},
            "c.json": anns | {"student": "Cy"},
            "d.json": anns | {"student": "Di", "identifier": ""},
        }
    )
    assert [rows[name]["total"] for name in ("Ann", "Bo", "Di")] == ["4", "0", "0"]
    assert "seed is locked" in rows["Bo"]["notes"]
    assert "Ann" in rows["Cy"]["notes"]
    assert "no identifier" in rows["Di"]["notes"]


def test_work_for_another_exercise_and_formulas_are_harmless(grade):
    rows = grade({"a.json": work("2-and", "=1+1") | {"exercise": "old", "asked": None}})
    assert rows["'=1+1"]["total"] == "0"
    assert "It is for “old”, which is not in this assignment." in rows["'=1+1"]["notes"]


def test_a_measure_that_fails_on_one_file_stops_no_other(grade, monkeypatch):
    contents = {"a.json": work("2-and", "Ann"), "b.json": work("2-and", "Bo")}
    contents["a.json"]["layers"][0]["b"] = [0]
    value = Goal.value
    monkeypatch.setattr(
        Goal, "value", lambda goal, lesson: value(goal, lesson) + 0 / float(lesson.layers[0].b[0])
    )
    rows = grade(contents)
    assert (rows["Ann"]["total"], rows["Bo"]["total"]) == ("0", "4")
    assert "ZeroDivisionError" in rows["Ann"]["notes"]


def test_one_exercise_gains_columns_for_its_questions_and_points(geoapp):
    save({"a.json": work("1-flip", "Ann"), "b.json": work("1-flip", "Bo", replies={"1": "=2"})})
    geoapp("grade -o marks.csv", str(SAMPLE / "1-flip.toml"), "in")
    columns = "passed", "reason", "Question 1", "points", "identical_to"
    assert [[row[name] for name in columns] for row in rows_of()] == [
        ["true", "", "1/4", "4", ""],
        ["false", "Not right: Question 1.", "'=2", "3", ""],
    ]


def test_the_roster_is_written_back_and_the_unmatched_are_listed(geoapp):
    save({"leeann_11_5_a.json": work("2-and", "Ann"), "whozed_99_6_a.json": work("2-and", "Zed")})
    book = (
        "Student,ID,Section,Quiz (7),Week 1 (8)\n"
        "    Points Possible,,,5,20\n"
        '"Lee, Ann",11,A,3,{}\n'
        '"Ray, Bo",12,A,2,\n'
    )
    Path("book.csv").write_text(book.format(""))
    result = geoapp("grade -o marks.csv --roster book.csv", str(SAMPLE), "in", "--column", "Week 1")
    assert Path("marks.csv").read_text() == (
        "Student,ID,Section,Week 1 (8)\n    Points Possible,,,20\n"
        '"Lee, Ann",11,A,4\n"Ray, Bo",12,A,\n'
    )
    assert "Ray, Bo" in result.err
    assert "99" in result.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("empty in", "empty has no .toml files"),
        ("clash in", "The marks have a column total"),
        ("and-by-hand in --report out", "are for a folder of exercises"),
        ("week1 in --column A", "Give --roster too"),
        ("week1 in --roster none.csv", "none.csv: It cannot be read"),
        ("week1 in --report site", "would overwrite site/index.html"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(geoapp, words, message):
    save({"a.json": work("2-and", "Ann")})
    for folder in ("empty", "clash", "week1", "site"):
        Path(folder).mkdir()
    shutil.copy(SAMPLE / "2-and.toml", "week1")
    shutil.copy(SAMPLE / "2-and.toml", "clash/total.toml")
    Path("site/index.html").write_text("Mine")
    result = geoapp(f"grade {words} -o marks.csv")
    assert (result.code, Path("marks.csv").exists()) == (2, False)
    assert message in result.err
