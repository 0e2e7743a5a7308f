"""A file cannot undo its own locks in silence, and a page does not answer a marked question."""

import numpy as np
import pytest

from geoapp.course.catalogue import review
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.tour import Tour
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named
from geoapp.shell.host import Host
from tests.support.visitors import Visitor, whole_frame

LOCKED = """
title = "T"
lesson = "rows"
locked = ["learning_rate"]
vary = ["seed"]
[[steps]]
text = "One."
[[steps]]
text = "Two."
"""


@pytest.mark.parametrize(
    "line",
    [
        'controls = ["learning_rate"]',
        'controls = ["seed"]',
        "settings = { learning_rate = 1 }",
        "solution = { settings = { learning_rate = 1 } }",
    ],
)
def test_a_step_that_lifts_a_lock_is_refused_or_in_an_older_file_noted(read, line):
    with pytest.raises(InputError, match=r"number 2: \w+ is under locked or vary"):
        read("version = 3" + LOCKED + line)
    older, notes = read("version = 2" + LOCKED + line), []
    review([older], notes.append)
    assert "is under locked or vary" in notes[0]
    assert PackedCourse(pack_course({"older": older}))["older"].steps


def asking(slug, quantity, more=""):
    question = f'{{ ask = "?", quantity = "{quantity}", example = 1, tolerance = 0.001 }}'
    return f'version=3\ntitle="T"\nprompt="P"\nlesson="{slug}"\nquestions=[{question}]\n{more}'


def arrive(exercise):
    """On an exported site, which knows the least about the question."""
    course = PackedCourse(pack_course({"quiz": exercise}))
    address = f"/{exercise.lesson}?exercise=quiz"
    return Visitor(lesson_named(exercise.lesson)(), Host(course=lambda: course), address=address)


@pytest.mark.parametrize("slug", ["backprop", "logic", "rows", "mixed", "lab", "columns", "matrix"])
def test_a_marked_activation_is_printed_nowhere(clock, read, slug):
    plain = lesson_named(slug)()
    output = next(
        n for n, part in plain.notation.parts.items() if part[:3] == (len(plain.layers), 0, None)
    )
    visitor = arrive(read(asking(slug, output)))
    lesson = visitor.lesson
    lesson.test(0)
    answer = lesson.network(lesson.data.X[:1])[0, 0]
    frame = whole_frame(lesson, visitor.view)
    arrays = {key: v for key, v in frame.items() if isinstance(v, np.ndarray) and v.size < 40}
    assert np.isnan(arrays[f"a{len(lesson.layers)}"]).all()
    holders = {key for key, v in arrays.items() if np.isclose(v, answer, 1e-6, 0).any()}
    assert {key.split("/")[-1] for key in holders} <= {"xs", "x1"}  # Lines, which have no digits.


def test_step_and_train_do_not_take_the_step_that_is_asked_for(clock, read):
    visitor = arrive(read(asking("backprop", "h1-o1 after one step")))
    for action in "step", "toggle", "take_update":
        visitor.do(action)
        assert "leaves that control out" in visitor.shown["notice"]
    assert (visitor.lesson.epoch, visitor.lesson.running) == (0, False)


@pytest.mark.parametrize(
    ("quantity", "more", "reason"),
    [
        ("h1-o1 after one step", 'goals = [{ measure = "loss", at_most = 0.1 }]', "One epoch"),
        ("mean loss", "", "prints the answer to question 1 as its Loss"),
    ],
)
def test_a_giveaway_that_cannot_be_hidden_is_refused(read, quantity, more, reason):
    with pytest.raises(InputError, match=reason):
        read(asking("backprop", quantity, more))


def test_a_tour_hides_values_at_each_step_with_the_questions_weights(read):
    tour = read("""
        version = 3
        title = "T"
        lesson = "backprop"
        steps = [
            { text = "Before." },
            { text = "Ask.", questions = [{ ask = "?", quantity = "h1", tolerance = 0.001 }] },
            { text = "Other weights.", epochs = 50 },
        ]
    """)
    for each in tour, PackedCourse(pack_course({"tour": tour}))["tour"]:
        assert ["values" in Tour(each).task(k).hide for k in range(3)] == [True, True, False]


def test_the_results_of_a_table_can_be_hidden(clock, read):
    rows = "".join(f"{k},{k * k % 7},{'ab'[k % 2]}\n" for k in range(30))
    text = f"""version=3\ntitle="T"\nprompt="P"\nlesson="lab"\ntable='''u,v,kind\n{rows}'''\n"""
    text += 'goals = [{ measure = "accuracy", at_least = 1 }]\n'
    assert arrive(read(text)).shown["control/results"]
    visitor = arrive(read(text + 'hide = ["results"]'))
    assert not visitor.shown["control/results"]
    for action, fields in ("tab", {"value": "results"}), ("predictions", {}):
        visitor.do(action, **fields)
        assert "leaves that control out" in visitor.shown["notice"]
