"""Work and its marks, after the instructor has edited the exercise."""

import json
import tomllib
from pathlib import Path

import pytest

from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import build_exercise
from geoapp.course.revisions.pairing import choice_now
from geoapp.course.revisions.terms import terms_of
from geoapp.course.variants import variant
from geoapp.grading.assignment import Assignment
from geoapp.grading.marking import Marker
from geoapp.grading.submissions.search import Found
from geoapp.grading.submissions.students import Student
from geoapp.model.folders import lesson_named
from geoapp.shell.host import Host
from tests.support.assignment import FENCE, NAMES, SAMPLE, work
from tests.support.sample_questions import QUIZ
from tests.support.sample_tour import SAMPLE as TOUR
from tests.support.visitors import Visitor

# The release 93f4feb wrote this: two exercises, with their kept work, hand-ins and marks.
OLD = json.loads(Path(__file__).with_name("version-2-work.json").read_text())
TABLE = "version = 3\ntitle = 'T'\nlesson = 'lab'\nprompt = 'Train.'\nvary = ['seed']\n" + (
    "goals = [{ measure = 'loss', at_most = 0.1 }]\ntable = '''x,y,kind\n"
    + "".join(f"{k / 7},{k % 5},{'ab'[k % 7 > 3]}\n" for k in range(40))
    + "'''"
)


def text_of(name, old="", new=""):
    text = (SAMPLE / f"{name}.toml").read_text()
    assert old in text
    return text.replace(old, new, 1)


def built(text):
    return build_exercise("quiz", tomllib.loads(text), Path())


def arrive(text, kept=None):
    course = {"quiz": (exercise := built(text))}
    host, kept = Host(course=lambda: course), json.loads(json.dumps(kept))
    return Visitor(lesson_named(exercise.lesson)(), host, address="/?exercise=quiz", kept=kept)


def handed_in(visitor):
    if visitor.view.tour:
        visitor.do("go", value="end")
    visitor.do("hand_in", value="Student A", sure=True)
    return json.loads(visitor.shown["download"].tobytes())


def marks_for(folder, files, *hand_ins):
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text)
    found = [Found("a.json", json.dumps(each).encode()) for each in hand_ins]
    assignment = Assignment(folder)
    [marks] = assignment.mark_class([Student("A", "A", files=found)])
    return marks, assignment.feedback(marks)


@pytest.mark.parametrize("name", OLD)
def test_work_from_before_there_were_records_keeps_its_marks(name, clock):
    old = OLD[name]
    marker, visitor = Marker(built(old["exercise"])), arrive(old["exercise"], old["kept"])
    for fields in old["hand_in"], handed_in(visitor):
        result = marker.mark("a.json", fields)
        assert (result.points, result.changes) == (old["points"], "") == (4, "")
    # One visit has given it a record, so that it now outlasts an edit.
    new = (
        '[[steps]]\ntext = "Welcome."\n'
        if "fence" in name
        else '[[questions]]\nask = "Two?"\nanswer = 2\npractice = true\n'
    )
    heading = new.partition("\n")[0]
    edited = old["exercise"].replace(heading, new + heading, 1)
    again = handed_in(arrive(edited, visitor.works[-1]))
    assert Marker(built(edited)).mark("a.json", again).points == 4


@pytest.mark.parametrize(
    ("name", "old", "new", "points", "named"),
    [
        ("1-flip", "at_most = -0.5", "at_most = -3", 3, "the goal “The determinant is"),
        ("1-flip", "W = [[1, 0], [0, 1]]", "W = [[2, 0], [0, 1]]", 4, "the starting weights"),
        ("1-flip", "areas?", "every area?", 4, "question 1"),
        ("2-and", 'locked = ["hidden"', 'locked = ["loss", "hidden"', 4, "the locks"),
        ("2-and", "hidden = []", "hidden = [2]", 0, "the starting weights or settings"),
        (
            "3-fence",
            "answer = 3",
            "answer = 3\n[[questions]]\nask = 'Two?'\nanswer = 2",
            4,
            "question 1.",
        ),
    ],
)
def test_the_marks_name_what_has_changed(tmp_path, name, old, new, points, named):
    marks, feedback = marks_for(tmp_path, {name: text_of(name, old, new)}, work(name, "A"))
    assert marks.total == points
    assert named in feedback.partition("older version")[2]


def test_files_that_trade_names_keep_their_hand_ins(tmp_path):
    """Two of the exercises are on the same lesson."""
    files = {new: text_of(old) for old, new in zip(NAMES, reversed(NAMES), strict=True)}
    marks, _ = marks_for(tmp_path, files, *(work(name, "A") for name in NAMES))
    assert (marks.total, marks.faults) == (20, [])


def test_an_unrelated_hand_in_is_not_taken_for_a_renamed_one(tmp_path):
    marks, feedback = marks_for(tmp_path, {"other": text_of("4-chain-rule")}, work("2-and", "A"))
    assert not marks.results
    assert "not in this assignment" in feedback


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("It grows|It shrinks", "The weight shrinks|The weight grows", "The weight grows"),
        ("It stays|It turns", "It turns|Nothing happens", "Nothing happens"),
        ("It does|It does not", "It does not grow|It does grow", "It does grow"),
        ("It grows a lot|It shrinks", "It gets much smaller|It increases", "It grows a lot"),
        ("4 lines|3 lines", "5 lines|3 lines", "4 lines"),
        ("It grows|It shrinks|It stays", "It shrinks|It stays", "It grows"),
    ],
)
def test_a_choice_follows_its_rewording_and_is_never_guessed(old, new, expected):
    assert choice_now(old.split("|")[0], old.split("|"), new.split("|")) == expected


def test_a_reply_does_not_pass_to_a_question_with_other_numbers(clock):
    visitor = arrive(QUIZ)
    visitor.do("reply", name="2", value="0.1")
    changed = arrive(QUIZ.replace("$o_2$", "$o_1$"), visitor.works[-1])
    assert changed.shown["replies"]["2"] == ""
    assert "question 2" in changed.shown["notice"]
    assert arrive(QUIZ, changed.works[-1]).shown["replies"]["2"] == "0.1"


def test_a_run_that_a_new_lock_forbids_waits_until_that_is_lifted(clock):
    visitor = arrive(text := text_of("3-fence"))
    visitor.do("go", value="2")
    visitor.lesson.change(learning_rate=0.123, layers=FENCE)
    visitor.do("keep")
    locked = arrive(text_of("3-fence", '["seed"]', '["seed", "learning_rate"]'), visitor.works[-1])
    assert locked.shown["goals_met"] == [False]
    assert "the locks" in locked.shown["notice"]
    locked.do("go", value="1")
    lifted = arrive(text, locked.works[-1])
    lifted.do("go", value="2")
    assert lifted.shown["goals_met"] == [True]


def test_a_prediction_follows_its_step_and_its_choice(clock):
    step = (
        "[[steps]]\ntext = 'Watch.'\nprediction = {{ ask = 'So?', choices = {}, correct = 'Up' }}\n"
    )
    head, other = "title = 'T'\nlesson = 'logic'\n", "[[steps]]\ntext = 'Hello.'\n"
    visitor = arrive(head + step.format(["Up", "Down"]))
    visitor.do("predict", value=1)
    without = arrive(head + other, visitor.works[-1])
    back = arrive(head + other + step.format(["Down it goes", "Up"]), without.works[-1])
    assert handed_in(back)["predictions"] == {"2": 1}


def test_a_forged_record_cannot_try_more_than_one_choice():
    marker, choices = Marker(built(text_of("2-and"))), ["It turns", "It stays where it is"]
    fields = work("2-and", "A", solved=False)
    question = fields["asked"]["questions"]["2"]
    fields["asked"]["questions"] |= {"3": question | {"reply": choices[1], "correct": choices[0]}}
    fields["replies"] = {"2": choices[0], "3": choices[1]}
    assert marker.mark("a.json", fields).points == 0


@pytest.mark.parametrize(
    "junk", [None, 7, "x", [[]], {"1": 7, "end": {"choices": [7], "step": []}}]
)
@pytest.mark.parametrize("key", ["title", "edition", "terms", "steps", "questions"])
def test_a_damaged_record_earns_nothing_and_stops_nothing(key, junk):
    fields = work("3-fence", "A", solved=False)
    fields["asked"][key] = junk
    result = Marker(built(text_of("3-fence"))).mark("a.json", fields)
    assert (result.points, result.fault) == (0, "")


@pytest.mark.parametrize("text", [*map(text_of, NAMES), QUIZ, TOUR, TABLE], ids=range(8))
def test_terms_are_the_same_on_a_site_and_for_every_student(text):
    exercise = built(text)
    on_site = PackedCourse(pack_course({"quiz": exercise}))["quiz"]
    assert terms_of(variant(on_site, "s1")) == terms_of(exercise)


def test_a_record_is_the_same_whichever_answers_are_right():
    other = QUIZ.replace('correct = "It shrinks"', 'correct = "It grows"').replace("7319", "1")
    one, two = (
        handed_in(arrive(text))["asked"] for text in (QUIZ, other.replace("delta o2", "h2"))
    )
    assert one == two


def test_an_old_hand_in_whose_choice_has_gone_is_noted():
    old = OLD["2-and"]
    reworded = built(old["exercise"].replace("It stays where it is", "It stays put"))
    assert "fits no step, question or choice" in Marker(reworded).mark("a", old["hand_in"]).changes
