"""An added lesson's folder is published with the site, and the answers in it must not be."""

import pytest

from geoapp.hosts.site import archives
from tests.support.folders import NAME, copy_example
from tests.support.sample_questions import QUIZ


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = copy_example(tmp_path / "lessons") / NAME
    monkeypatch.setattr(archives, "folders", lambda: {NAME: home})
    monkeypatch.setattr(archives, "added", lambda: [NAME])
    return home


def published(*private):
    start = f"geoapp/lessons/{NAME}/"
    return {name.removeprefix(start) for name in archives.read_geoapp(*private) if start in name}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_no_exercise_is_published_wherever_it_lies(home, encoding):
    before = published()
    (home / "week2").mkdir()
    for name in ("quiz.toml", "week2/quiz.TOML", "week2/quiz.toml~", "week2/quiz.toml.bak"):
        (home / name).write_text(QUIZ, encoding=encoding)
    (home / "week2/own.toml").write_text(QUIZ.replace('lesson = "backprop"', ""), encoding=encoding)
    (home / "colours.toml").write_text("steps = 3", encoding=encoding)
    assert published() == before | {"colours.toml"}


def test_the_named_folder_is_left_out_whole_unless_it_holds_the_lesson(home):
    before = published()
    assert "lesson.py" in before
    (home / "week1").mkdir()
    (home / "week1/solutions.md").write_text("It shrinks.")
    assert published(home / "week1/../week1", home, home.parent) == before
