"""Work on tables that was made under version 2, and the weights that it went on to reach then.

Each table has a trait that version 3 reads otherwise: gaps among words, a count of years, a first
row of words that are no names, or merged cells. released.json has the weights five epochs later.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from geoapp import LabLesson, read_table
from geoapp.course.catalogue import review
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import read_exercise
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions.search import Found
from geoapp.model.storage.kept_work import read_work
from geoapp.model.storage.links import read_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run

HERE = Path(__file__).parent / "version-2" / "tables"
RELEASED = json.loads((HERE / "released.json").read_text())


def opened(name):
    text = (HERE / name).read_text()
    if name.endswith(".toml"):
        return read_exercise(HERE / name).start
    if name == "kept.json":
        return read_work(json.loads(text)).history.runs[-1]
    return read_link(text, LabLesson).run if name == "link.txt" else read_run(text)


def assert_goes_on_as_released(run, name):
    lesson, then = LabLesson.holding(run), RELEASED[name]
    assert (lesson.target, [*lesson.data.source.names]) == (then["target"], then["units"])
    assert (lesson.table.n_rows, lesson.epoch) == (then["rows"], then["epoch"])
    lesson.train(5)
    np.testing.assert_allclose(lesson.network.theta, then["weights"], rtol=1e-11)


@pytest.mark.parametrize("name", RELEASED)
def test_old_work_reaches_the_same_weights_even_once_it_has_been_saved_again(name):
    assert_goes_on_as_released(opened(name), name)
    assert_goes_on_as_released(read_run(write_run(opened(name))), name)


@pytest.mark.parametrize("name", ["sales.toml", "words.toml", "merged.toml"])
def test_an_old_exercise_is_the_same_after_packing_for_the_browser_edition(name):
    course = PackedCourse(pack_course({"old": read_exercise(HERE / name)}))
    assert_goes_on_as_released(course["old"].start, name)


def test_an_old_hand_in_passes_its_old_exercise():
    found = Found("a.json", (HERE / "hand-in.json").read_bytes())
    (mark,) = mark_all(read_exercise(HERE / "sales.toml"), [found])
    assert (mark.passed, mark.reason) == (True, "")


def test_the_author_is_told_what_would_differ_today():
    assert LabLesson(table=read_table((HERE / "sales.csv").read_text())).inputs[0] == "region"
    review([read_exercise(HERE / "sales.toml")], (notes := []).append)
    assert "word_gaps would be “category”" in notes[0] and "inputs would be" in notes[0]
