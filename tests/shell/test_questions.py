import base64
import json
import tomllib
import zlib
from pathlib import Path

import pytest

from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import build_exercise
from geoapp.hosts.courses import ServedCourse
from geoapp.hosts.site.archives import read_geoapp
from geoapp.hosts.snapshot import snapshot
from geoapp.model.folders import lesson_named
from geoapp.shell.host import Host
from tests.support.sample_questions import QUIZ, SECRETS, TOUR
from tests.support.visitors import Visitor

HIDDEN = (*SECRETS, "0.038098")  # The δ that the quiz asks for.


@pytest.fixture
def arrive(clock):
    def visitor(text=QUIZ, kept=None, is_packed=False):
        exercise = build_exercise("quiz", tomllib.loads(text), Path())
        course = PackedCourse(pack_course({"quiz": exercise})) if is_packed else {"quiz": exercise}
        lesson, host = lesson_named(exercise.lesson)(), Host(course=lambda: course)
        return Visitor(lesson, host, address="/?exercise=quiz", kept=kept)

    return visitor


def say(visitor, key, text, **more):
    visitor.do("reply", name=key, value=text, **more)
    return visitor.shown["reply_states"][key], visitor.shown["responses"][key]


def handed_in(visitor):
    visitor.do("hand_in", value="Student A", sure=True)
    return visitor.shown["download"].tobytes()


@pytest.mark.parametrize("is_packed", [False, True])
def test_only_a_practice_question_tells_right_from_wrong(arrive, is_packed):
    visitor = arrive(is_packed=is_packed)
    assert say(visitor, "1", "0,593", typing=True) == ("open", "")
    assert say(visitor, "1", "0,593") == ("right", "Right.")
    assert say(visitor, "1", "1/2") == ("wrong", "Not quite: it is 0.593269992.")
    assert say(visitor, "2", "-0,038") == ("noted", "Noted as −0.038.")
    assert say(visitor, "2", "1,000") == (
        "faulty",
        "Does “1,000” mean 1000 or 1? Write it in one of those two ways.",
    )
    assert say(visitor, "2", "small")[1].startswith("“small” is not a number.")
    assert say(visitor, "3", "It grows") == say(visitor, "3", "It shrinks")
    assert not visitor.shown["passed"]


def test_handing_in_names_what_is_unanswered_and_the_file_opens_again(arrive):
    visitor, replies = arrive(), {"2": "small", "3": "Nothing"}
    for key, text in replies.items():
        say(visitor, key, text)
    visitor.do("hand_in", value="Student A")
    assert visitor.shown["notice"].startswith("Not answered yet: question 2; question 4.\n")
    file, other = handed_in(visitor), arrive()
    assert json.loads(file)["replies"] == replies
    other.do("open", name="quiz.json", size=len(file), content=base64.b64encode(file).decode())
    assert other.works[-1]["replies"] == replies


def test_replies_outlast_steps_and_reloads_and_marked_ones_starting_over(arrive):
    visitor, replies = arrive(TOUR), {"step 1.1": "No", "step 1.2": "1/4"}
    for key, text in replies.items():
        say(visitor, key, text, typing=True)
    visitor.do("go", value="next")
    again = arrive(TOUR, visitor.works[-1])
    again.do("go", value="back")
    assert again.shown["replies"] == replies
    again.do("start_over")
    assert again.works[-1]["replies"] == {"step 1.2": "1/4"}


def test_the_page_shows_points_only_if_the_file_gives_some(arrive):
    markup = arrive().shown["exercise"]
    assert all(text in markup for text in ("10 points", "2 of 4 · 5 points", "4 of 4 · 2.5 points"))
    assert "2 of 2 · Marked" in arrive(TOUR).shown["step_text"]


@pytest.mark.parametrize(("text", "asked"), [(QUIZ, "4"), (TOUR, "step 1.2")], ids=["quiz", "tour"])
def test_nothing_that_leaves_a_page_holds_a_marked_answer(arrive, text, asked):
    visitor = arrive(text)
    say(visitor, asked, "12")
    page = snapshot(visitor.lesson, visitor.view).decode()
    recording, _ = json.JSONDecoder().raw_decode(page, page.rindex('{"packed"'))
    recorded = zlib.decompress(base64.b64decode(recording["packed"])).decode("latin-1")
    visitor.do("make_exercise")
    draft = visitor.shown["download"].tobytes()
    for _ in visitor.view.whole_exercise.steps:
        visitor.do("go", value="next")
    file = handed_in(visitor)
    assert "am I thinking of" in recorded
    for output in page, recorded, draft, file, visitor.frames, visitor.works:
        assert [secret for secret in HIDDEN if secret in str(output)] == []


def test_a_site_has_no_lessons_exercise_files():
    files = read_geoapp()
    assert "geoapp/lessons/rows/lesson.py" in files
    assert [name for name in files if name.endswith(".toml")] == []


def test_visitors_are_not_shown_a_mistyped_answer(tmp_path, caplog):
    (file := tmp_path / "quiz.toml").write_text(QUIZ)
    served = ServedCourse(tmp_path)
    file.write_text(QUIZ.replace("7319.4628", "7319,4628 "))
    served.exercises()
    assert served.mistake_in("quiz").startswith("quiz.toml: The server's log")
    assert "7319" not in served.mistake_in("quiz")
    assert "7319,4628" in caplog.text
