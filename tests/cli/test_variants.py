import pytest
from click.testing import CliRunner

from geoapp.cli.command import geoapp
from geoapp.course.catalogue import load_course
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.variants import draw
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named

XOR = """
title = "XOR"
lesson = "logic"
prompt = "Train."
vary = ["seed"]
settings = { expression = "A ^ B", hidden = [] }
goals = [{ measure = "accuracy", at_least = 0.75 }, { measure = "accuracy", at_least = 1 }]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "xor.toml").write_text(XOR)
    return tmp_path


def report(*words):
    return CliRunner().invoke(geoapp, ["variants", *map(str, words)], catch_exceptions=False).output


def test_it_counts_the_variants_that_reach_each_goal(folder):
    starts = [
        lesson_named("logic")(expression="A ^ B", hidden=[], seed=draw("seed", str(k + 1)))
        for k in range(12)
    ]
    lucky = sum(each.scores["accuracy"] >= 0.75 for each in starts)
    assert 0 < lucky < 12
    lines = report(folder, "--count", 12, "--epochs", 0).splitlines()
    assert lines[1].split()[:3] == [str(lucky), "of", "12"]
    assert lines[2].split()[:3] == ["0", "of", "12"]


def test_it_trains_a_classs_own_variants_with_the_setting_that_students_are_to_find(folder):
    (names := folder / "class.txt").write_text("Ann\n\nBo\n")
    words = folder / "xor.toml", "--identifiers", names, "--epochs", 1000
    assert "0 of 2    0%  All goals" in report(*words)  # No line parts XOR.
    assert "2 of 2  100%  All goals" in report(*words, "--set", "hidden=8")


def test_the_shipped_exercises_can_be_left_out_and_a_site_knows_the_assignment(folder):
    course = PackedCourse(pack_course(load_course(folder, only_own=True)))
    assert {name: each.is_assigned for name, each in course.items()} == {"xor": True}
    with pytest.raises(InputError, match="--exercises names no folder"):
        load_course(only_own=True)
