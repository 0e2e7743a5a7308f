"""Points for written answers, from the empty column to the gradebook and the feedback."""

import csv
from pathlib import Path

import pytest

from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in

EXERCISE = """\
title = "Slope"
lesson = "logic"
prompt = "Answer."
question = "Why?"
question_points = 2
[[questions]]
ask = "What is the slope of the sigmoid at 0?"
answer = 0.25
points = 3
"""
COLUMN = "q written (of 2)"
WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Ann Ñ,,5.00,-,\nParticipant 2,Bo Ray,,5.00,-,\nParticipant 3,Cy 王,,5.00,-,\n"
)
MARK, FILL = "grade week1 in -o marks.csv", "grade week1 in --roster book.csv -o import.csv"


def hand_in(name, number, answer):
    exercise = read_exercise("week1/q.toml")
    path = Path(f"in/{name}_{number}_assignsubmission_file/q.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = write_hand_in(exercise, exercise.start, name, answer, replies={"1": "0.25"})
    path.write_text(text, encoding="utf-8")
    return path


def rows_of(path="marks.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(heading, path="marks.csv"):
    return [row[heading] for row in rows_of(path)]


def type_in(*points, encoding="utf-8-sig", separator=",", **more):
    """Save the marks as a spreadsheet would, sorted another way and with some cells filled."""
    rows = [row | {COLUMN: text} | more for row, text in zip(rows_of(), points, strict=True)]
    with open("marks.csv", "w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(reversed(rows))
    return Path("marks.csv").read_bytes()


@pytest.fixture(autouse=True)
def first(geoapp):
    Path("week1").mkdir()
    Path("week1/q.toml").write_text(EXERCISE)
    Path("book.csv").write_text(WORKSHEET, encoding="utf-8")
    hand_in("Ann Ñ", 1, "It is σ(1 − σ),\nat a half.")
    hand_in("Bo Ray", 2, "")
    hand_in("Cy 王", 3, "=1/4")
    return geoapp(MARK)


def test_the_marks_have_each_answer_beside_an_empty_cell(first):
    assert column("q answer") == ["It is σ(1 − σ),\nat a half.", "", "'=1/4"]
    assert (column(COLUMN), column("total")) == ([""] * 3, ["3"] * 3)
    assert ["lacks written points" in note for note in column("notes")] == [True, False, True]
    assert "not in the totals yet: 2" in first.err


@pytest.mark.parametrize(
    ("half", "form"), [("1.5", {}), ("1,5", {"encoding": "cp1252", "separator": ";"})]
)
def test_typed_points_reach_the_gradebook_the_feedback_and_the_total(geoapp, half, form):
    type_in(half, "", "0", remark="See me", **form)
    assert geoapp(f"{FILL} --written marks.csv --report out").code == 0
    assert column("Grade", "import.csv") == ["4.5", "3", "3"]
    comment = column("Feedback comments", "import.csv")[0]
    assert comment == "Slope: 4.5 of 5 (written answer: 1.5 of 2)."
    [page] = Path("out/students").glob("ann-*")
    assert "<b>4.5</b> of 5" in page.read_text(encoding="utf-8")
    for _ in range(2):
        geoapp(MARK)
        assert (column(COLUMN), column("total")) == ([half, "", "0"], ["4.5", "3", "3"])
        assert (column("remark"), column("notes")) == (["See me"] * 3, [""] * 3)


def test_a_gradebook_waits_for_every_written_answer(geoapp):
    type_in("2", "", "")
    assert "--written marks.csv" in geoapp(FILL).err
    assert "of “Cy 王 (3)” have no points" in geoapp(f"{FILL} --written marks.csv").err
    assert not Path("import.csv").exists()


def test_points_for_an_answer_that_has_since_changed_are_shown_and_do_not_count(geoapp):
    type_in("2", "", "1")
    hand_in("Cy 王", 3, "I have thought again.")
    hand_in("Al Late", 4, "Mine.")
    assert geoapp(f"{FILL} --written marks.csv").code == 2
    for _ in range(2):
        geoapp(MARK)
        assert (column(COLUMN), column("total")) == (["", "2", "", "was 1"], list("3533"))
    type_in("0", "2", "", "2")
    geoapp(MARK)
    assert column("total") == list("3535")


@pytest.mark.parametrize(
    ("points", "words", "message"),
    [
        ("3", MARK, "has “3”. Give a number from 0 to 2"),
        ("-1", MARK, "Give a number"),
        ("good", MARK, "For “Ann Ñ”"),
        ("1", "grade week1 in --roster book.csv -o marks.csv", "Give -o another name"),
        ("1", "grade week1 in --roster book.csv --written marks.csv -o marks.csv", "another name"),
        ("1", "grade and-by-hand in -o marks.csv", "fits no written answer"),
        ("1", "grade week1 other -o marks.csv", "has points for “Ann Ñ”"),
        ("1", f"{MARK} --written book.csv", "no column for a written answer"),
    ],
)
def test_nothing_that_was_typed_is_overwritten(geoapp, points, words, message):
    Path("other").mkdir()
    hand_in("Di Four", 5, "Mine.").rename("other/q.json")
    saved = type_in(points, "", "")
    result = geoapp(words)
    assert (result.code, Path("marks.csv").read_bytes()) == (2, saved)
    assert message in result.err


def test_one_exercise_takes_written_points_too(geoapp):
    geoapp("grade week1/q.toml in -o marks.csv")
    type_in("2", "", "0.5")
    Path("in").rename("moved")
    geoapp("grade week1/q.toml moved -o marks.csv")
    assert column("points")[:2] == ["5", "3"]
