"""Work on tables that the first release made, and the weights that it went on to reach itself.

released.json has, for each file, its settings, the first input of each training row, the scales,
and the weights five epochs later.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from geoapp import InputError, LabLesson, read_table
from geoapp.course.catalogue import review, shipped
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import read_exercise
from geoapp.course.files.writing import write_exercise
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions.search import Found
from geoapp.model.storage.kept_work import read_work
from geoapp.model.storage.links import read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from geoapp.model.storage.versions import VERSION

HERE = Path(__file__).parent / "version-1" / "tables"
RELEASED = json.loads((HERE / "released.json").read_text())


def opened(name):
    text = (HERE / name).read_text()
    if name.endswith(".toml"):
        return read_exercise(HERE / name).start
    if name == "course.json":
        return PackedCourse(text)["named"].start
    if name == "link.txt":
        link = read_link(text, LabLesson)
        assert link.has_weights and not link.problems
        return link.run
    return read_run(text)


def assert_goes_on_as_released(run, name):
    lesson, then = LabLesson.holding(run), RELEASED[name]
    data = lesson.data
    assert then["settings"].items() <= json.loads(json.dumps(lesson.settings)).items()
    assert (lesson.epoch, len(data.test.X)) == (then["epoch"], then["n_test"])
    assert data.source.train.inputs[:, 0].tolist() == then["train"]
    for scale, old in zip((data.encoding.scale, data.target_scale), then["scales"], strict=True):
        np.testing.assert_allclose(np.concatenate(scale), old, rtol=1e-13)
    lesson.train(5)
    np.testing.assert_allclose(lesson.network.theta, then["weights"], rtol=1e-11)


@pytest.mark.parametrize("name", RELEASED)
def test_old_work_keeps_its_rows_and_scales_and_reaches_the_same_weights(name):
    assert_goes_on_as_released(opened(name), name)


@pytest.mark.parametrize("name", RELEASED)
def test_it_still_does_once_it_has_been_saved_again(name):
    assert_goes_on_as_released(read_run(write_run(opened(name))), name)
    assert_goes_on_as_released(read_link(write_link(opened(name)), LabLesson).run, name)


def test_a_run_that_a_browser_kept_tells_its_own_version():
    fields = json.loads((HERE / "small.json").read_text())
    parts = {"table/1": fields.pop("table"), "run": fields | {"own": {"table": "table/1"}}}
    assert_goes_on_as_released(read_work(parts).history.runs[-1], "small.json")


def test_a_run_that_leaves_settings_out_gets_the_old_defaults():
    fields = json.loads((HERE / "large.json").read_text())
    assert_goes_on_as_released(read_run(json.dumps(fields | {"settings": {}})), "large.json")


def test_an_old_exercise_is_the_same_after_packing_for_the_browser_edition():
    course = PackedCourse(pack_course({"bare": read_exercise(HERE / "bare.toml")}))
    assert_goes_on_as_released(course["bare"].start, "bare.toml")


def marked(exercise, name):
    (mark,) = mark_all(exercise, [Found("a.json", (HERE / f"{name}-hand-in.json").read_bytes())])
    return mark


@pytest.mark.parametrize("name", ["packed", "named", "bare"])
def test_an_old_hand_in_passes_its_old_exercise(name):
    mark = marked(read_exercise(HERE / f"{name}.toml"), name)
    assert (mark.passed, mark.reason) == (True, "")


def with_first_line(line, folder, name="named"):
    shutil.copy(HERE / "flats.csv", folder)
    (folder / "e.toml").write_text(f"{line}\n" + (HERE / f"{name}.toml").read_text())
    return folder / "e.toml"


def test_it_does_not_pass_on_other_cells_or_under_the_new_defaults(tmp_path):
    path = with_first_line("version = 2", tmp_path)
    assert "is locked" in marked(read_exercise(path), "named").reason
    path = with_first_line("", tmp_path)
    (tmp_path / "flats.csv").write_text((HERE / "flats.csv").read_text().replace(",12,", ",13,"))
    assert "table is locked" in marked(read_exercise(path), "named").reason


@pytest.mark.parametrize(
    "change", [{"gaps": "fill"}, {"split": "fair"}, {"scale_target": "always"}]
)
def test_an_exercise_locks_the_settings_that_move_its_data(change):
    with pytest.raises(InputError, match="is locked"):
        read_exercise(HERE / "named.toml").begin().change(**change)


def told(path):
    notes = []
    review([read_exercise(path)], notes.append)
    return " ".join(note for note in notes if "version" in note)


def test_the_author_is_told_only_what_would_differ(tmp_path):
    named, bare = told(HERE / "named.toml"), told(HERE / "bare.toml")
    assert "target would be “class” and not “price”" in named and "gaps would" in named
    assert "scale_target" not in named and "scale_target would" in bare and "gaps" not in bare
    assert told(with_first_line("version = 2", tmp_path)) == ""
    plain = shipped()["overfit"].read_text()
    (tmp_path / "plain.toml").write_text(plain.replace(f"version = {VERSION}\n", ""))
    assert told(tmp_path / "plain.toml") == ""


def test_new_exercises_name_their_version():
    texts = [write_exercise(LabLesson()), *(path.read_text() for path in shipped().values())]
    assert all(f"\nversion = {VERSION}\n" in "\n" + text for text in texts)


def test_an_exercise_of_a_later_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="newer geoapp"):
        read_exercise(with_first_line(f"version = {VERSION + 1}", tmp_path))


def test_a_new_table_in_place_of_an_old_one_gets_the_new_defaults():
    lesson, table = (
        LabLesson.holding(opened("large.json")),
        read_table((HERE / "flats.csv").read_text()),
    )
    lesson.table = table
    assert lesson.settings == LabLesson(table=table).settings
