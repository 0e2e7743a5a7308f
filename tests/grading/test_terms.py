"""Each sub-folder of an instructor's folder is an assignment of its own."""

import csv
import json
from pathlib import Path

import pytest

from geoapp.course.catalogue import load_course
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.hand_ins import write_hand_in
from geoapp.grading.assignment import Assignment
from geoapp.grading.gradescope import results
from geoapp.hosts.courses import ServedCourse
from tests.grading.test_gradescope import submit, total
from tests.support.assignment import bundle
from tests.support.term import QUIZ, write_term


@pytest.fixture
def term(tmp_path):
    return write_term(tmp_path / "course")


def hand_in(term, week, reply):
    exercise = load_course(term, only_own=True)[f"week{week}/quiz"]
    replies = {exercise.questions[0].key: reply}
    return json.loads(write_hand_in(exercise, exercise.start, "Ann", "", replies=replies))


def mark(geoapp, what, *hand_ins):
    Path("in.json").write_text(bundle("Ann", hand_ins))
    result = geoapp("grade -o marks.csv", str(what), "in.json")
    assert result.code == 0, result.err
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    return row


def test_weeks_are_in_their_natural_order_and_other_folders_are_left_alone(term):
    for name in ("tables/a.csv", "hand-ins/ann/x.toml", "_drafts/x.toml", ".git/x.toml"):
        (term / name).parent.mkdir(parents=True)
        (term / name).write_text("not an exercise")
    (term / "quiz.toml").write_text(QUIZ.format(week=0))
    course = load_course(term, only_own=True)
    for each in (course, PackedCourse(pack_course(course))):
        assert list(each) == ["quiz", "week1/quiz", "week2/quiz", "week10/quiz"]
        assert all(e.is_assigned and e.name == name for name, e in each.items())
    assert list(Assignment(term).markers) == ["quiz"]


def test_a_server_notices_a_new_week_and_an_edit_in_one(term):
    served = ServedCourse(term, only_own=True)
    write_term(term, [3])
    (term / "week2/quiz.toml").write_text(QUIZ.format(week=22))
    titles = [each.title for each in served.exercises().values()]
    assert titles == ["Quiz 1", "Quiz 22", "Quiz 3", "Quiz 10"]


def test_a_week_is_marked_by_its_folder_or_by_one_file(geoapp, term):
    row = mark(geoapp, term / "week2", hand_in(term, 2, "2"))
    assert (row["quiz"], row["total"], row["notes"]) == ("1", "1", "")
    row = mark(geoapp, term / "week2/quiz.toml", hand_in(term, 2, "2"))
    assert (row["passed"], "handed in for" in row["notes"]) == ("true", False)
    row = mark(geoapp, term / "week2/quiz.toml", hand_in(term, 1, "2"))
    assert "handed in for the assignment “week1”" in row["notes"]
    assert "week1" in geoapp("grade -o marks.csv", str(term), "in.json").err


def test_another_weeks_work_is_refused_and_never_displaces_this_weeks(geoapp, term, tmp_path):
    row = mark(geoapp, term / "week2", hand_in(term, 1, "2"))
    assert row["total"] == "0"
    assert "It is for the assignment “week1”, not “week2”." in row["notes"]
    assert (
        mark(geoapp, term / "week2", hand_in(term, 2, "2"), hand_in(term, 1, "1"))["total"] == "1"
    )

    autograders = Assignment(write_term(tmp_path / "source", [2]) / "week2", title="week2")
    for week, points in ((1, 0), (2, 1)):
        submit(tmp_path, json.dumps(hand_in(term, week, "2")))
        found = results(autograders, tmp_path)
        assert (total(found), "“week1”" in found["output"]) == (points, week == 1)


def test_work_for_a_folder_that_was_since_renamed_is_marked_with_a_note(geoapp, term):
    work = hand_in(term, 2, "2")
    row = mark(geoapp, (term / "week2").rename(term / "Second week"), work)
    assert row["total"] == "1"
    assert "It was handed in for the assignment “week2”." in row["notes"]
