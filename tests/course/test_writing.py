import json
import tomllib

import numpy as np
import pytest

from geoapp import LabLesson, LogicLesson, MixedLesson
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.writing import exercise_fields, write_exercise
from geoapp.course.hand_ins import MAX_ANSWER, MAX_STUDENT, read_cover, write_hand_in
from geoapp.data.paint import Paint
from geoapp.data.tables import read_table
from geoapp.errors import InputError
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support.lessons import LESSONS, state, trained, weights
from tests.support.sample_exercises import XOR, cells, passes, toml


@pytest.mark.parametrize("slug", LESSONS)
def test_a_fresh_page_makes_an_exercise_that_is_still_to_solve(read, slug):
    lesson = LESSONS[slug](seed=5)
    text = write_exercise(lesson)
    exercise = read(text)
    assert "weights" not in tomllib.loads(text)
    assert state(exercise.begin()) == state(lesson)
    assert not passes(exercise, exercise.begin())


@pytest.mark.parametrize(
    "make",
    [
        lambda: LogicLesson(hidden=()),
        lambda: MixedLesson(paint=Paint(np.array([[1.0, 2.0, 1.0]]), np.zeros((1, 2)))),
        lambda: LabLesson(dataset="reg-plane", off="1.2", frozen="2"),
        lambda: LabLesson(table=read_table(cells()), target="age", standardize=False),
    ],
)
def test_an_exercise_keeps_the_pages_weights_and_data_but_starts_at_epoch_0(read, make):
    lesson = trained(make(), 3)
    exercise = read(write_exercise(lesson))
    begun = exercise.begin()
    assert (weights(begun), begun.scores, begun.epoch) == (weights(lesson), lesson.scores, 0)
    assert begun.settings == lesson.settings
    exercise.check(lesson.run)


@pytest.mark.parametrize("epochs", [0, 3])
@pytest.mark.parametrize("slug", LESSONS)
def test_a_goal_can_be_added_as_the_docs_show(read, slug, epochs):
    text = write_exercise(trained(LESSONS[slug](), epochs))
    exercise = read(text + '\n[[goals]]\nmeasure = "epochs"\nat_most = 500\n')
    assert [goal.name for goal in exercise.goals[1:]] == ["epochs"]


def test_weights_can_be_added_as_the_docs_show(read):
    layer = "\n[[weights]]\nW = [[6, 6]]\nb = [-9]\n"
    begun = read(write_exercise(LogicLesson(hidden=())) + layer).begin()
    assert begun.network.theta.tolist() == [6, 6, -9]
    text = write_exercise(trained(LogicLesson(hidden=()), 3))
    assert len(tomllib.loads(text + layer)["weights"]) == 2


def test_controls_that_a_link_hid_stay_hidden(read):
    assert read(write_exercise(LabLesson(hide="noise,sinX"))).hide == {"noise", "sinX"}


def test_a_packed_course_needs_no_files(course, read, tmp_path):
    (tmp_path / "t.csv").write_text(cells(), encoding="utf-8")
    whole = course | {"week1": read(toml("lab", 'table = "t.csv"'))}
    (tmp_path / "t.csv").unlink()
    unpacked = PackedCourse(pack_course(whole))
    assert list(unpacked) == list(whole)
    for name, exercise in whole.items():
        assert exercise_fields(unpacked[name]) == exercise_fields(exercise)
        assert write_run(unpacked[name].start) == write_run(exercise.start)
        assert [g.label for g in unpacked[name].goals] == [g.label for g in exercise.goals]


def test_a_hand_in_keeps_what_was_typed_and_opens_as_a_saved_run(read):
    exercise = read(XOR)
    run = trained(exercise.begin(), 5).run
    text = write_hand_in(exercise, run, " Étudiant A ", "OR,\nthen “AND”")
    assert list(read_cover(json.loads(text))[:3]) == ["week1", "Étudiant A", "OR,\nthen “AND”"]
    assert write_run(read_run(text)) == write_run(run)


@pytest.mark.parametrize(
    ("student", "answer", "message"),
    [
        (" ", "", "Type your name"),
        ("A" * (MAX_STUDENT + 1), "", "Your name has 201 characters"),
        ("Student A", "a" * (MAX_ANSWER + 1), "Shorten it to 10,000"),
    ],
    ids=["no name", "long name", "long answer"],
)
def test_a_student_is_told_before_anything_is_cut(read, student, answer, message):
    exercise = read(XOR)
    with pytest.raises(InputError, match=message):
        write_hand_in(exercise, exercise.start, student, answer)


def test_texts_that_were_edited_into_a_file_are_cut_or_dropped():
    fields = json.loads(write_run(LogicLesson().run)) | {"student": [1], "answer": "a" * 40_000}
    assert read_cover(fields)[:3] == ("", "", "a" * MAX_ANSWER)
